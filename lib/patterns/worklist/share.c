/* When items without an owner leave a worker. */
#include "patterns/worklist/local.h"

#include <string.h>

/* Moving a few quick items costs more than it gains, so donations are rationed by time. */
#define DONATION_INTERVAL (20 * WP_MICROSECOND)

void wp_local_send(struct wp_local_list *local, struct wp_chunk *chunks)
{
	wpool_worklist *list = local->list;
	int to = wp_list_worker(list, chunks->owner);
	bool sent = to == WPOOL_ANY_WORKER && !list->oldest_first
			    ? wp_worker_spawn(local->worker, wp_local_receive, chunks)
			    : wp_worker_send(local->worker, to, wp_local_receive, chunks);
	if (sent)
		return;
	wp_group_fail(&list->group, -ENOMEM);
	wp_chunks_free(chunks);
}

void wp_local_share(struct wp_local_list *local, int64_t priority)
{
	struct wp_priority_heap *heap = &local->unowned;
	while (heap->top && heap->top->priority <= priority && !wp_heap_is_filling(heap, heap->top))
		wp_local_send(local, wp_heap_take(local, heap));
}

static const char *cut_off(struct wp_local_list *local, struct wp_chunk *chunk, uint32_t count)
{
	chunk->count -= count;
	return chunk->items + chunk->count * local->item_size;
}

static void split(struct wp_local_list *local, struct wp_chunk *chunk, unsigned takers)
{
	for (; takers > 0 && chunk->count > 1; takers--) {
		struct wp_chunk *part =
			wp_local_chunk(local, chunk->kind, chunk->priority, WPOOL_ANY_WORKER);
		if (!part)
			return;
		part->count = chunk->count > takers ? chunk->count / (takers + 1) : 1;
		memcpy(part->items, cut_off(local, chunk, part->count),
		       part->count * local->item_size);
		wp_local_send(local, part);
	}
}

static bool can_split(const struct wp_chunk *chunk)
{
	return chunk->owner == WPOOL_ANY_WORKER && chunk->count > 1;
}

void wp_local_donate(struct wp_local_list *local, struct wp_chunk *chunk)
{
	struct wp_handle *handle = &local->worker->handle;
	if (!local->unowned.top && !can_split(chunk))
		return;
	int idle = wp_sleep_hungry(&local->worker->runner.pool->sleep);
	if (idle <= 0 || wp_handle_backlog(handle) > 0)
		return;
	int64_t now = wp_now();
	if (now - local->donated_at < DONATION_INTERVAL)
		return;
	local->donated_at = now;
	/* With a window, later priorities are not worth starting early. */
	bool ahead = local->list->window > 0 && can_split(chunk);
	for (; !ahead && idle > 0 && local->unowned.top; idle--)
		wp_local_send(local, wp_heap_take(local, &local->unowned));
	if (can_split(chunk))
		split(local, chunk, (unsigned)idle);
}

static bool is_single_chunk(const struct wp_task *task, void *list)
{
	const struct wp_chunk *chunk = (const struct wp_chunk *)task->words[WP_TASK_ARG];
	return task->words[WP_TASK_FN] == (uintptr_t)wp_local_receive && chunk->list == list &&
	       !chunk->child;
}

struct wp_chunk *wp_local_take_oldest(struct wp_local_list *local)
{
	struct wp_task task;
	if (wp_worker_take_back(local->worker, WP_OLDEST_FIRST, is_single_chunk, local->list,
				&task))
		return (struct wp_chunk *)task.words[WP_TASK_ARG];
	return local->unowned.top ? wp_heap_take(local, &local->unowned) : NULL;
}
