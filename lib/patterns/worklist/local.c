/* Which of a worker's chunks runs next, and when. */
#include "patterns/worklist/local.h"

#include "pool/search.h"
#include "pool/traced.h"

#include <string.h>

/* Mail that nobody seems to be waiting for still leaves after this many chunks. */
enum {
	CHUNKS_A_FLUSH = 64
};

static void publish_priority(struct wp_local_list *local, int64_t priority)
{
	if (atomic_load_explicit(&local->published->priority, memory_order_relaxed) != priority)
		atomic_store_explicit(&local->published->priority, priority, memory_order_relaxed);
}

/* The heap with the most urgent chunk, or NULL. If they tie, they alternate. */
static struct wp_priority_heap *next_heap(struct wp_local_list *local)
{
	const struct wp_chunk *unowned = local->unowned.top, *owned = local->owned.top;
	if (!unowned || !owned)
		return unowned ? &local->unowned : owned ? &local->owned : NULL;
	if (unowned->priority == owned->priority)
		return local->chunks % 2 ? &local->owned : &local->unowned;
	return unowned->priority < owned->priority ? &local->unowned : &local->owned;
}

static int run_next(wpool_context *context, void *arg)
{
	struct wp_local_list *local = arg;
	struct wp_chunk *chunk = wp_heap_take(local, next_heap(local));
	if (chunk->priority != local->running.priority || ++local->chunks % CHUNKS_A_FLUSH == 0)
		wp_outbox_flush(local, true);
	publish_priority(local, chunk->priority);
	wp_local_share(local, chunk->priority);
	wp_local_donate(local, chunk);

	local->running = (wpool_chunk){chunk->items, chunk->count, chunk->priority, chunk->owner};
	struct wpool_bridge *bridge = local->list->bridge;
	if (wp_unlikely(bridge != NULL))
		bridge->before_chunk(bridge, &local->running, local->worker->runner.id);
	wp_slice_may_divide(&local->worker->runner.trace);
	int status = local->running.count > 0
			     ? local->list->fn(context, &local->running, local->list->arg)
			     : 0;
	wp_local_recycle(local, chunk);
	wp_outbox_flush(local, false);
	return status;
}

static void hand_over(struct wp_local_list *local, struct wp_priority_heap *heap)
{
	struct wp_chunk *chunks = wp_heap_take_all(local, heap);
	if (chunks)
		wp_local_send(local, chunks);
}

/* After a failure or a cancel too: the tasks are then discarded, which frees them. */
static void publish(struct wp_local_buffer *local_buffer)
{
	struct wp_local_list *local =
		wp_container_of(local_buffer, struct wp_local_list, local_buffer);
	wp_outbox_flush(local, true);
	hand_over(local, &local->unowned);
	hand_over(local, &local->owned);
	publish_priority(local, WP_NO_PRIORITY);
	wp_local_give_back(local, false);
	local->roomy_bytes = 0;
	local->paused_at = 0;
	wp_worker_detach_buffer(local->worker);
}

static void advance(struct wp_local_buffer *local_buffer)
{
	struct wp_local_list *local =
		wp_container_of(local_buffer, struct wp_local_list, local_buffer);
	if (wp_unlikely(!wp_worker_takes_any_work(local->worker)))
		hand_over(local, &local->unowned);
	struct wp_priority_heap *heap = next_heap(local);
	if (!heap || wp_group_is_stopped(&local->list->group)) {
		publish(local_buffer);
	} else if (wp_local_should_pause(local, heap->top->priority)) {
		wp_outbox_flush(local, true);
		publish_priority(local, heap->top->priority);
		wp_search_briefly(local->worker);
	} else {
		local->paused_at = 0;
		wp_worker_call(local->worker, run_next, local);
	}
}

static size_t local_bytes(const wpool_worklist *list)
{
	return sizeof(struct wp_local_list) + list->item_size;
}

static struct wp_local_list *make_local(wpool_worklist *list, struct wp_worker *worker)
{
	struct wp_local_list *local = wp_allocate_lines(list->memory, 1, local_bytes(list));
	if (!local)
		return NULL;
	int index = worker->runner.index;
	local->item_size = list->item_size;
	local->self = (unsigned)index < list->local_owners ? (int)list->first_owner + index
							   : WPOOL_ANY_WORKER;
	local->local_buffer = (struct wp_local_buffer){advance, publish};
	local->list = list;
	local->worker = worker;
	local->published = &list->published[index];
	local->given_up_on = WP_NO_PRIORITY;
	local->laggard = local->last_compared = (unsigned)index;
	return local;
}

void wp_local_free(struct wp_local_list *local)
{
	if (!local)
		return;
	wp_local_give_back(local, true);
	wp_release_lines(local->list->memory, local, 1, local_bytes(local->list));
}

static inline void sort_items(struct wp_local_list *local, struct wp_chunk *mail, size_t item_size)
{
	const int64_t *priorities = wp_mail_priorities(mail);
	for (size_t i = 0; i < mail->count; i++)
		memcpy(wpool_emit(&local->running, priorities[i], mail->owner),
		       mail->items + i * item_size, item_size);
}

static void open_mail(struct wp_local_list *local, struct wp_chunk *mail)
{
	/* A size that the compiler knows makes each copy one instruction. */
	if (local->item_size == 8)
		sort_items(local, mail, 8);
	else if (local->item_size == 16)
		sort_items(local, mail, 16);
	else
		sort_items(local, mail, local->item_size);
	wp_local_recycle(local, mail);
}

static void unpack_chain(struct wp_local_list *local, struct wp_chunk *chunk)
{
	for (struct wp_chunk *next; chunk; chunk = next) {
		next = chunk->child;
		chunk->child = NULL;
		chunk->unordered = false;
		if (chunk->kind == WP_MAIL)
			open_mail(local, chunk);
		else
			wp_heap_put(local, chunk);
	}
}

static void adopt_heap(struct wp_local_list *local, struct wp_chunk *chunks)
{
	struct wp_priority_heap *heap = wp_local_heap(local, chunks->owner);
	/* The run queues have chosen it, so it goes before its equals here. */
	chunks->order = INT64_MIN;
	heap->top = wp_chunks_meld(chunks, heap->top);
}

int wp_local_receive(wpool_context *context, void *chunks)
{
	struct wp_worker *worker = wp_worker_of(context);
	struct wp_chunk *first = chunks;
	struct wp_published *published = &first->list->published[worker->runner.index];
	if (!published->local && !(published->local = make_local(first->list, worker))) {
		wp_chunks_free(first);
		return -ENOMEM;
	}
	struct wp_local_list *local = published->local;
	if (!worker->present.buffer)
		wp_worker_attach_buffer(worker, &local->local_buffer);
	bool is_mail = first->kind == WP_MAIL;
	if (is_mail || first->unordered)
		unpack_chain(local, first);
	else
		adopt_heap(local, first);
	/* More mail may follow, and it is cheaper to run in full chunks. */
	return is_mail ? 0 : run_next(context, local);
}
