/* The heaps in which a worker keeps items by priority, in chunks, until it runs or shares them. */
#include "patterns/worklist/local.h"

enum {
	BYTES_A_REFILL = 8 * 1024,
	MOST_FREE_BYTES = 256 * 1024,
	/*
	 * Every item may have a priority of its own, and a full-size chunk for each would waste
	 * memory. So past this many bytes not yet run, a priority starts with a small chunk.
	 */
	MOST_ROOMY_BYTES = 256 * 1024,
};

struct wp_chunk *wp_local_chunk(struct wp_local_list *local, enum wp_chunk_kind kind,
				int64_t priority, int owner)
{
	struct wp_free_chunks *free = &local->free[kind];
	size_t bytes = local->list->shapes[kind].bytes;
	if (!free->first) {
		unsigned count = (unsigned)(BYTES_A_REFILL / bytes + 1);
		free->first =
			wp_list_take_cells(local->list, local->worker->runner.id, kind, &count);
		free->bytes = count * bytes;
	}
	struct wp_cell *cell = free->first;
	if (!cell)
		return NULL;
	free->first = cell->next;
	free->bytes -= bytes;
	return wp_chunk_init(cell, local->list, kind, priority, owner);
}

static void give_back(struct wp_local_list *local, int kind)
{
	wp_slabs_give_to_owners(local->free[kind].first);
	local->free[kind] = (struct wp_free_chunks){0};
}

void wp_local_give_back(struct wp_local_list *local, bool all)
{
	if (all || atomic_load_explicit(&local->list->has_burst, memory_order_relaxed))
		for (int kind = 0; kind < WP_CHUNK_KINDS; kind++)
			give_back(local, kind);
}

void wp_local_recycle(struct wp_local_list *local, struct wp_chunk *chunk)
{
	size_t bytes = local->list->shapes[chunk->kind].bytes;
	if (chunk->kind == WP_FULL_SIZE)
		local->roomy_bytes -= local->roomy_bytes < bytes ? local->roomy_bytes : bytes;
	struct wp_free_chunks *free = &local->free[chunk->kind];
	if (free->bytes + bytes > MOST_FREE_BYTES)
		give_back(local, chunk->kind);
	chunk->cell.next = free->first;
	free->first = &chunk->cell;
	free->bytes += bytes;
}

void *wp_local_refuse(struct wp_local_list *local, int error)
{
	wp_group_fail(&local->list->group, error);
	return local->scratch;
}

static void close_bin(struct wp_local_list *local, struct wp_priority_heap *heap,
		      struct wp_bin *bin)
{
	if (!bin->open)
		return;
	bin->open->count = local->list->shapes[bin->open->kind].capacity - (uint32_t)bin->left;
	bin->open = NULL;
	bin->left = 0;
	wp_bin_set_remove(&heap->open, (size_t)(bin - heap->bins));
}

void wp_heap_put(struct wp_local_list *local, struct wp_chunk *chunk)
{
	struct wp_priority_heap *heap = wp_local_heap(local, chunk->owner);
	close_bin(local, heap, wp_heap_bin(heap, chunk->priority));
	/* Chunks without an owner always leave oldest first, as the deque then reverses them. */
	bool newest_first = heap == &local->owned && !local->list->oldest_first;
	local->next_order++;
	chunk->order = newest_first ? -local->next_order : local->next_order;
	heap->top = wp_chunks_meld(heap->top, chunk);
}

struct wp_chunk *wp_heap_take(struct wp_local_list *local, struct wp_priority_heap *heap)
{
	struct wp_chunk *top = heap->top;
	struct wp_bin *bin = wp_heap_bin(heap, top->priority);
	if (bin->open == top)
		close_bin(local, heap, bin);
	heap->top = top->child ? wp_chunks_pop(top) : NULL;
	return top;
}

struct wp_chunk *wp_heap_take_all(struct wp_local_list *local, struct wp_priority_heap *heap)
{
	for (size_t i = 0; (i = wp_bin_set_next(&heap->open, i)) < WP_BINS; i++)
		close_bin(local, heap, &heap->bins[i]);
	struct wp_chunk *chunks = heap->top;
	heap->top = NULL;
	return chunks;
}

static enum wp_chunk_kind kind_to_open(struct wp_local_list *local, bool filled_one)
{
	size_t bytes = local->list->shapes[WP_FULL_SIZE].bytes;
	if (filled_one)
		return WP_FULL_SIZE;
	if (local->roomy_bytes + bytes > MOST_ROOMY_BYTES)
		return WP_SMALL;
	local->roomy_bytes += bytes;
	return WP_FULL_SIZE;
}

static __attribute__((noinline)) void *open_chunk(struct wp_local_list *local, int64_t priority,
						  int owner)
{
	struct wp_priority_heap *heap = wp_local_heap(local, owner);
	struct wp_bin *bin = wp_heap_bin(heap, priority);
	bool filled_one = bin->open && bin->priority == priority;
	enum wp_chunk_kind kind = kind_to_open(local, filled_one);
	struct wp_chunk *chunk = wp_local_chunk(local, kind, priority, owner);
	if (!chunk)
		return wp_local_refuse(local, -ENOMEM);
	wp_heap_put(local, chunk);
	*bin = (struct wp_bin){priority, chunk->items + local->item_size,
			       local->list->shapes[kind].capacity - 1, chunk};
	wp_bin_set_add(&heap->open, (size_t)(bin - heap->bins));
	return chunk->items;
}

static __attribute__((noinline)) void *share_and_open(struct wp_local_list *local, int64_t priority)
{
	/* A long callback must not keep full chunks from workers that have none. */
	bool wanted = wp_sleep_hungry(&local->worker->runner.pool->sleep) > 0;
	wp_local_share(local, wanted && local->unowned.top ? local->unowned.top->priority
							   : local->running.priority);
	return open_chunk(local, priority, WPOOL_ANY_WORKER);
}

void *wpool_emit(wpool_chunk *chunk, int64_t priority, int owner)
{
	struct wp_local_list *local = wp_container_of(chunk, struct wp_local_list, running);
	if (owner != WPOOL_ANY_WORKER && owner != local->self)
		return wp_outbox_room(local, priority, owner);
	struct wp_bin *bin = wp_heap_bin(wp_local_heap(local, owner), priority);
	if (wp_likely(bin->priority == priority && bin->left > 0)) {
		char *room = bin->room;
		bin->room += local->item_size;
		bin->left--;
		return room;
	}
	if (owner == WPOOL_ANY_WORKER && bin->open && bin->left == 0)
		return share_and_open(local, priority);
	return open_chunk(local, priority, owner);
}
