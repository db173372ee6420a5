#include "patterns/worklist/bridge.h"

#include "patterns/worklist/lane.h"

enum {
	MOST_PARCELS_AN_ASKER = 64
};

struct wpool_bridge_facts wpool_bridge_facts(const wpool_worklist *list)
{
	return (struct wpool_bridge_facts){list->item_size, list->local_owners, list->memory,
					   list->bridge};
}

struct wpool_bridge_view wpool_bridge_view(wpool_worklist *list)
{
	wpool_group *group = &list->group;
	struct wpool_bridge_view view = {.empty = wp_tally_is_zero(&group->tally)};
	view.has_idle_workers = wp_sleep_idle(&group->pool->sleep) > 0;
	view.level = wp_list_level(list, WPOOL_ANY_WORKER);
	/* Relaxed: `stopped` carries it. */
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
	/* Lanes from an earlier run know their owners by the old numbers. */
	for (unsigned i = 0; i < list->post_count; i++) {
		wp_lane_free(list->posts[i].lane);
		list->posts[i].lane = NULL;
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
	atomic_fetch_add_explicit(&list->bridge->backlog, (int64_t)batch->count,
				  memory_order_relaxed);
	int error = wp_list_add(list, batch);
	if (error)
		wp_group_fail(&list->group, error);
}

void wpool_bridge_nap(wpool_worklist *list, int64_t deadline)
{
	wp_tally_wait(&list->group.tally, list->group.event, deadline);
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

/* Gives away the parcel's last items. */
static void give(struct wp_lane *lane, struct wp_parcel *parcel, uint32_t count)
{
	struct wpool_bridge *bridge = lane->list->bridge;
	parcel->count -= count;
	struct wpool_batch batch = {parcel->items + parcel->count * lane->item_size, count, NULL,
				    parcel->priority, WPOOL_ANY_WORKER};
	int error = bridge->carry(bridge, &batch);
	if (error)
		wp_group_fail(&lane->list->group, error);
	atomic_store_explicit(&bridge->askers, 0, memory_order_relaxed);
}

/* The oldest task in the worker's deque, if it is a single parcel of this list. */
static struct wp_parcel *take_oldest_shared(struct wp_lane *lane)
{
	struct wp_worker *worker = lane->worker;
	struct wp_task task;
	if (!worker->port.deque || !wp_port_take_oldest(&worker->port, &task))
		return NULL;
	struct wp_parcel *parcel = (struct wp_parcel *)task.words[WP_TASK_ARG];
	if (task.words[WP_TASK_GROUP] == (uintptr_t)worker->group &&
	    task.words[WP_TASK_FN] == (uintptr_t)wp_lane_receive && !parcel->child) {
		worker->credits++;
		return parcel;
	}
	/* This cannot fail: it takes the room that was just freed. */
	wp_deque_push(worker->port.deque, task.words, WP_TASK_WORDS);
	wp_sleep_notify(&worker->runner.pool->sleep);
	return NULL;
}

/* The oldest go first: in a tree they lie nearest the root. Returns whether there was any. */
static bool give_spare_parcels(struct wp_lane *lane, int64_t most)
{
	int64_t given = 0;
	for (; given < most; given++) {
		struct wp_parcel *spare = take_oldest_shared(lane);
		if (!spare && lane->unowned.heap)
			spare = wp_shelf_take(lane, &lane->unowned);
		if (!spare)
			break;
		give(lane, spare, spare->count);
		wp_lane_recycle(lane, spare);
	}
	return given > 0;
}

/* A hint: the tasks where this worker's go, and at the masters above. */
static int64_t tasks_in_line(const struct wp_port *port)
{
	struct wp_station *station = port->home ? port->home : port->own;
	int64_t tasks = wp_deque_size(&station->deque);
	for (; station; station = station->upstream)
		tasks += wp_queue_size(&station->inbox[WP_ORDINARY]);
	return tasks;
}

/* Each asker gets as much as this worker keeps, so that few gifts are needed. */
static void share_with(struct wp_lane *lane, struct wp_parcel *parcel, int64_t askers)
{
	int64_t in_line = tasks_in_line(&lane->worker->port);
	int64_t share = (in_line + 1) / (askers + 1);
	share = share < 1 ? 1 : share > MOST_PARCELS_AN_ASKER ? MOST_PARCELS_AN_ASKER : share;
	if (give_spare_parcels(lane, share * askers) || parcel->owner != WPOOL_ANY_WORKER)
		return;
	/* Parcels in a queue are out of reach until they come up. This one runs, so some do. */
	if (in_line > 0)
		lane->notes.owed = share * askers;
	for (; askers > 0 && parcel->count > 1; askers--)
		give(lane, parcel, parcel->count > askers ? parcel->count / (askers + 1) : 1);
}

void wp_bridge_serve(struct wp_lane *lane, struct wp_parcel *parcel)
{
	struct wpool_bridge *bridge = lane->list->bridge;
	struct wp_bridge_notes *notes = &lane->notes;
	unsigned turn = atomic_load_explicit(&bridge->turn, memory_order_relaxed);
	if (turn != notes->turn)
		wp_outbox_flush(lane, true);
	notes->turn = turn;
	if (atomic_load_explicit(&bridge->backlog, memory_order_relaxed) > 0)
		atomic_fetch_sub_explicit(&bridge->backlog, parcel->count, memory_order_relaxed);

	if (notes->owed > 0 && tasks_in_line(&lane->worker->port) <= 0)
		notes->owed = 0;
	if (notes->owed > 0 && parcel->owner == WPOOL_ANY_WORKER) {
		notes->owed--;
		give(lane, parcel, parcel->count);
		return;
	}
	int askers = atomic_load_explicit(&bridge->askers, memory_order_relaxed);
	if (askers > 0)
		share_with(lane, parcel, askers);
}
