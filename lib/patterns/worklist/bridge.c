#include "patterns/worklist/bridge.h"

#include "patterns/worklist/local.h"

struct wpool_bridge_facts wpool_bridge_facts(const wpool_worklist *list)
{
	return (struct wpool_bridge_facts){list->item_size, list->local_owners, list->worker_count,
					   list->memory, list->bridge};
}

struct wpool_bridge_view wpool_bridge_view(wpool_worklist *list)
{
	wpool_group *group = &list->group;
	struct wpool_bridge_view view = {.empty = wp_pending_is_zero(&group->pending)};
	view.has_idle_workers =
		wp_pool_check(group->pool) == 0 && wp_sleep_hungry(&group->pool->sleep) > 0;
	view.priority = WP_NO_PRIORITY;
	for (unsigned i = 0; i < list->worker_count; i++) {
		int64_t own =
			atomic_load_explicit(&list->published[i].priority, memory_order_relaxed);
		view.priority = own < view.priority ? own : view.priority;
	}
	/* Relaxed: the acquire of `stopped` orders the read of the failure. */
	if (wp_group_is_stopped(group))
		view.status = (int)atomic_load_explicit(&group->failure, memory_order_relaxed);
	return view;
}

bool wpool_bridge_called_by_worker(const wpool_worklist *list)
{
	return wp_runner_in(list->group.pool) != NULL;
}

void wpool_bridge_attach(wpool_worklist *list, struct wpool_bridge *bridge)
{
	/* Workers' state from an earlier run knows the owners by their old numbers. */
	for (unsigned i = 0; i < list->worker_count; i++) {
		wp_local_free(list->published[i].local);
		list->published[i].local = NULL;
	}
	list->bridge = bridge;
	list->owners = bridge->owners;
	list->first_owner = bridge->first_owner;
}

void wpool_bridge_fail(wpool_worklist *list, int status)
{
	wp_group_fail(&list->group, status);
}

void wpool_bridge_deliver(wpool_worklist *list, const struct wpool_batch *batch)
{

	int error = wp_list_add(list, batch);
	if (error)
		wp_group_fail(&list->group, error);
}

void wpool_bridge_nap(wpool_worklist *list, int64_t deadline)
{
	wp_pending_wait(&list->group.pending, wp_pool_waits(list->group.pool), deadline, false);
}

int wp_bridge_wait(wpool_worklist *list, int64_t timeout_ns, int *status)
{
	if (timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	if (wp_pool_is_inherited(list->group.pool))
		return -ECHILD;
	if (wpool_bridge_called_by_worker(list))
		return -EDEADLK;
	return list->bridge->wait(list->bridge, timeout_ns, status);
}

int wp_bridge_detach(wpool_worklist *list)
{
	int error = wp_bridge_wait(list, WPOOL_FOREVER, NULL);
	if (error)
		return error;
	list->bridge->destroy(list->bridge);
	list->bridge = NULL;
	return 0;
}

static struct wp_local_list *local_of(wpool_chunk *running)
{
	return wp_container_of(running, struct wp_local_list, running);
}

void wpool_bridge_send_mail(wpool_chunk *running)
{
	wp_outbox_flush(local_of(running), true);
}

int64_t wpool_bridge_queued(wpool_chunk *running)
{
	return wp_handle_backlog(&local_of(running)->worker->handle);
}

bool wpool_bridge_carry_oldest(wpool_chunk *running)
{
	struct wp_local_list *local = local_of(running);
	struct wp_chunk *chunk = wp_local_take_oldest(local);
	if (chunk)
		wp_local_carry_away(local, chunk);
	return chunk != NULL;
}
