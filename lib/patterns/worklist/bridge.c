#include "patterns/worklist/bridge.h"

#include "patterns/worklist/local.h"

enum {
	MOST_CHUNKS_AN_ASKER = 64
};

struct wpool_bridge_facts wpool_bridge_facts(const wpool_worklist *list)
{
	return (struct wpool_bridge_facts){list->item_size, list->local_owners, list->memory,
					   list->bridge};
}

struct wpool_bridge_view wpool_bridge_view(wpool_worklist *list)
{
	wpool_group *group = &list->group;
	struct wpool_bridge_view view = {.empty = wp_pending_is_zero(&group->pending)};
	view.has_idle_workers = wp_sleep_idle(&group->pool->sleep) > 0;
	view.priority = wp_list_lowest_priority(list, WPOOL_ANY_WORKER);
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
	/* Locals from an earlier run know their owners by the old numbers. */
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
	atomic_fetch_add_explicit(&list->bridge->backlog, (int64_t)batch->count,
				  memory_order_relaxed);
	int error = wp_list_add(list, batch);
	if (error)
		wp_group_fail(&list->group, error);
}

void wpool_bridge_nap(wpool_worklist *list, int64_t deadline)
{
	wp_pending_wait(&list->group.pending, list->group.event, deadline);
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

/* Gives away the chunk's last items. */
static void give(struct wp_local_list *local, struct wp_chunk *chunk, uint32_t count)
{
	struct wpool_bridge *bridge = local->list->bridge;
	chunk->count -= count;
	struct wpool_batch batch = {chunk->items + chunk->count * local->item_size, count, NULL,
				    chunk->priority, WPOOL_ANY_WORKER};
	int error = bridge->carry(bridge, &batch);
	if (error)
		wp_group_fail(&local->list->group, error);
	atomic_store_explicit(&bridge->askers, 0, memory_order_relaxed);
}

/* The oldest task in the worker's deque, if it is a single chunk of this list. */
static struct wp_chunk *take_oldest_shared(struct wp_local_list *local)
{
	struct wp_worker *worker = local->worker;
	struct wp_task task;
	if (!worker->handle.deque || !wp_handle_take_oldest(&worker->handle, &task))
		return NULL;
	struct wp_chunk *chunk = (struct wp_chunk *)task.words[WP_TASK_ARG];
	if (task.words[WP_TASK_GROUP] == (uintptr_t)worker->group &&
	    task.words[WP_TASK_FN] == (uintptr_t)wp_local_receive && !chunk->child) {
		worker->credits++;
		return chunk;
	}
	/* This cannot fail: it takes the room that was just freed. */
	wp_deque_push(worker->handle.deque, task.words, WP_TASK_WORDS);
	wp_sleep_notify(&worker->runner.pool->sleep);
	return NULL;
}

/* The oldest go first: in a tree they lie nearest the root. Returns whether there was any. */
static bool give_spare_chunks(struct wp_local_list *local, int64_t most)
{
	int64_t given = 0;
	for (; given < most; given++) {
		struct wp_chunk *spare = take_oldest_shared(local);
		if (!spare && local->unowned.top)
			spare = wp_heap_take(local, &local->unowned);
		if (!spare)
			break;
		give(local, spare, spare->count);
		wp_local_recycle(local, spare);
	}
	return given > 0;
}

/* A hint: the tasks where this worker's go, and at the masters above. */
static int64_t tasks_in_line(const struct wp_handle *handle)
{
	struct wp_run_queue *run_queue = handle->home ? handle->home : handle->own;
	int64_t tasks = wp_deque_size(&run_queue->deque);
	for (; run_queue; run_queue = run_queue->upstream)
		tasks += wp_fifo_size(&run_queue->inbox[WP_NORMAL]);
	return tasks;
}

/* Each asker gets as much as this worker keeps, so that few donations are needed. */
static void share_with(struct wp_local_list *local, struct wp_chunk *chunk, int64_t askers)
{
	int64_t in_line = tasks_in_line(&local->worker->handle);
	int64_t share = (in_line + 1) / (askers + 1);
	share = share < 1 ? 1 : share > MOST_CHUNKS_AN_ASKER ? MOST_CHUNKS_AN_ASKER : share;
	if (give_spare_chunks(local, share * askers) || chunk->owner != WPOOL_ANY_WORKER)
		return;
	/* Chunks in a queue are out of reach until they come up. This one runs, so some do. */
	if (in_line > 0)
		local->notes.owed = share * askers;
	for (; askers > 0 && chunk->count > 1; askers--)
		give(local, chunk, chunk->count > askers ? chunk->count / (askers + 1) : 1);
}

void wp_bridge_serve(struct wp_local_list *local, struct wp_chunk *chunk)
{
	struct wpool_bridge *bridge = local->list->bridge;
	struct wp_bridge_notes *notes = &local->notes;
	unsigned flushes = atomic_load_explicit(&bridge->flushes, memory_order_relaxed);
	if (flushes != notes->flushes)
		wp_outbox_flush(local, true);
	notes->flushes = flushes;
	if (atomic_load_explicit(&bridge->backlog, memory_order_relaxed) > 0)
		atomic_fetch_sub_explicit(&bridge->backlog, chunk->count, memory_order_relaxed);

	if (notes->owed > 0 && tasks_in_line(&local->worker->handle) <= 0)
		notes->owed = 0;
	if (notes->owed > 0 && chunk->owner == WPOOL_ANY_WORKER) {
		notes->owed--;
		give(local, chunk, chunk->count);
		return;
	}
	int askers = atomic_load_explicit(&bridge->askers, memory_order_relaxed);
	if (askers > 0)
		share_with(local, chunk, askers);
}
