/* A worklist's life, and how items enter it from outside. */
#include "patterns/worklist/list.h"

#include "patterns/wait.h"
#include "patterns/worklist/local.h"
#include "util/sized.h"

#include <string.h>

WP_ASSERT_NO_END_PADDING(wpool_worklist_options, label);

enum {
	USUAL_CHUNK_ITEMS = 64,
	WORKERS_AN_ARENA = 8,
	BYTES_KEPT = 3 << 20 /* by an arena, of each kind of chunk, for the next run */
};

static unsigned arena_count(const wpool_worklist *list)
{
	return (list->worker_count + WORKERS_AN_ARENA - 1) / WORKERS_AN_ARENA;
}

struct wp_cell *wp_list_take_cells(wpool_worklist *list, unsigned worker, enum wp_chunk_kind kind,
				   unsigned *count)
{
	struct wp_slabs *slabs = &list->arenas[worker / WORKERS_AN_ARENA].of_kind[kind];
	struct wp_cell *cells = wp_slabs_take(slabs, count);
	if (wp_slabs_are_oversized(slabs) &&
	    !atomic_load_explicit(&list->has_burst, memory_order_relaxed))
		atomic_store_explicit(&list->has_burst, true, memory_order_relaxed);
	return cells;
}

static void release_list(const struct wp_memory *memory, wpool_worklist *list)
{
	wp_release_lines(memory, list->arenas, arena_count(list), sizeof *list->arenas);
	wp_release_lines(memory, list->published, list->worker_count, sizeof *list->published);
	wp_release_lines(memory, list, 1, sizeof *list);
}

/* A callback may have spawned tasks of its own into the group. */
static void discard(wpool_task_fn *fn, void *chunks, void *unused)
{
	(void)unused;
	if (fn == wp_local_receive)
		wp_chunks_free(chunks);
}

int wpool_worklist_create(wpool_worklist **list, wpool *pool, size_t item_size, wpool_chunk_fn *fn,
			  void *arg, const wpool_worklist_options *options)
{
	wpool_worklist_options chosen = WPOOL_WORKLIST_OPTIONS_INIT;
	if (!list || !fn || item_size == 0 || item_size > WPOOL_MAX_ITEM_SIZE ||
	    !wp_sized_read(&chosen, sizeof chosen, options,
			   WP_SIZE_THROUGH(wpool_worklist_options, label)) ||
	    chosen.chunk_items > WPOOL_MAX_CHUNK_ITEMS)
		return -EINVAL;
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wpool_worklist *made = wp_allocate_lines(&pool->core.memory, 1, sizeof *made);
	if (!made)
		return -ENOMEM;
	made->worker_count = wpool_max_workers(pool);
	made->published =
		wp_allocate_lines(&pool->core.memory, made->worker_count, sizeof *made->published);
	made->arenas =
		wp_allocate_lines(&pool->core.memory, arena_count(made), sizeof *made->arenas);
	if (!made->published || !made->arenas) {
		release_list(&pool->core.memory, made);
		return -ENOMEM;
	}
	for (unsigned i = 0; i < made->worker_count; i++)
		atomic_init(&made->published[i].priority, WP_NO_PRIORITY);
	wp_group_init(&made->group, pool, chosen.label ? chosen.label : "chunk");
	made->group.on_discard = discard;
	made->fn = fn;
	made->arg = arg;
	made->item_size = item_size;
	made->window = chosen.window;
	made->oldest_first = chosen.oldest_first;
	made->memory = &pool->core.memory;
	made->owners = made->local_owners = wpool_workers(pool);
	unsigned chunk_items = chosen.chunk_items ? chosen.chunk_items : USUAL_CHUNK_ITEMS;
	for (int kind = 0; kind < WP_CHUNK_KINDS; kind++) {
		made->shapes[kind] = wp_chunk_shape(kind, item_size, chunk_items);
		for (unsigned i = 0; i < arena_count(made); i++)
			wp_slabs_init(&made->arenas[i].of_kind[kind], made->memory,
				      made->shapes[kind].bytes, BYTES_KEPT);
	}
	atomic_store_explicit(&pool->had_worklist, true, memory_order_relaxed);
	wp_pool_retain(pool);
	*list = made;
	return 0;
}

int wpool_worklist_destroy(wpool_worklist *list)
{
	if (!list)
		return 0;
	int error = list->bridge ? wp_bridge_detach(list) : wp_group_drain(&list->group);
	if (error)
		return error;
	wpool *pool = list->group.pool;
	for (unsigned i = 0; i < list->worker_count; i++)
		wp_local_free(list->published[i].local);
	for (int kind = 0; kind < WP_CHUNK_KINDS; kind++)
		for (unsigned i = 0; i < arena_count(list); i++)
			wp_slabs_close(&list->arenas[i].of_kind[kind]);
	release_list(&pool->core.memory, list);
	wp_pool_release(pool);
	return 0;
}

unsigned wpool_worklist_owners(const wpool_worklist *list)
{
	return list->owners;
}

/* A chain of children, in the order of the items. NULL without memory. */
static struct wp_chunk *pack(wpool_worklist *list, const struct wpool_batch *batch)
{
	struct wp_chunk *first = NULL, **link = &first;
	for (size_t done = 0; done < batch->count;) {
		size_t count = batch->count - done;
		enum wp_chunk_kind kind = batch->priorities                          ? WP_MAIL
					  : count <= list->shapes[WP_SMALL].capacity ? WP_SMALL
										     : WP_FULL_SIZE;
		struct wp_cell *cell = wp_list_take_cells(list, 0, kind, &(unsigned){1});
		if (!cell) {
			wp_chunks_free(first);
			return NULL;
		}
		if (count > list->shapes[kind].capacity)
			count = list->shapes[kind].capacity;
		struct wp_chunk *chunk =
			wp_chunk_init(cell, list, kind, batch->priority, batch->owner);
		chunk->count = (uint32_t)count;
		chunk->unordered = true;
		memcpy(chunk->items, (const char *)batch->items + done * list->item_size,
		       count * list->item_size);
		if (batch->priorities)
			memcpy(wp_mail_priorities(chunk), batch->priorities + done,
			       count * sizeof(int64_t));
		*link = chunk;
		link = &chunk->child;
		done += count;
	}
	return first;
}

int wp_list_add(wpool_worklist *list, const struct wpool_batch *batch)
{
	/* One task for all, so that either all are added or none. */
	struct wp_chunk *chunks = pack(list, batch);
	if (!chunks)
		return -ENOMEM;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = wp_list_worker(list, batch->owner);
	int error = wpool_submit_with(&list->group, wp_local_receive, chunks, &options);
	if (error)
		wp_chunks_free(chunks);
	return error;
}

int wpool_worklist_add(wpool_worklist *list, const void *items, size_t count, int64_t priority,
		       int owner)
{
	if (!list || (!items && count > 0) || count > PTRDIFF_MAX / list->item_size ||
	    (owner != WPOOL_ANY_WORKER && (unsigned)owner >= list->owners))
		return -EINVAL;
	int error = wp_pool_check(list->group.pool);
	if (!error && wp_group_is_stopped(&list->group))
		error = -ECANCELED;
	if (error || count == 0)
		return error;
	struct wpool_batch batch = {items, count, NULL, priority, owner};
	if (owner == WPOOL_ANY_WORKER || wp_list_is_local(list, owner))
		return wp_list_add(list, &batch);
	return list->bridge->carry(list->bridge, &batch);
}

int wpool_worklist_wait(wpool_worklist *list)
{
	int status = 0, error = wpool_worklist_wait_for(list, WPOOL_FOREVER, &status);
	return error ? error : status;
}

int wpool_worklist_wait_for(wpool_worklist *list, int64_t timeout_ns, int *status)
{
	if (!list)
		return -EINVAL;
	int error = list->bridge ? wp_bridge_wait(list, timeout_ns, status)
				 : wpool_group_wait_for(&list->group, timeout_ns, status);
	if (!error)
		atomic_store_explicit(&list->has_burst, false, memory_order_relaxed);
	return error;
}

void wpool_worklist_cancel(wpool_worklist *list)
{
	if (list)
		wpool_group_cancel(&list->group);
}
