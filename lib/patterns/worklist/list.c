/* A worklist's life, and how items enter it from outside. */
#include "patterns/worklist/list.h"

#include "patterns/worklist/lane.h"
#include "pool/sized.h"

#include <string.h>

enum {
	USUAL_CHUNK_ITEMS = 64
};

/* A callback may have spawned tasks of its own into the group. */
static void discard(wpool_task_fn *fn, void *parcels, void *unused)
{
	(void)unused;
	if (fn == wp_lane_receive)
		wp_heap_free(parcels);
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
	wpool_worklist *made = wp_allocate_lines(&pool->memory, 1, sizeof *made);
	if (!made)
		return -ENOMEM;
	made->post_count = wpool_max_workers(pool);
	made->posts = wp_allocate_lines(&pool->memory, made->post_count, sizeof *made->posts);
	if (!made->posts) {
		wp_release_lines(&pool->memory, made, 1, sizeof *made);
		return -ENOMEM;
	}
	for (unsigned i = 0; i < made->post_count; i++)
		atomic_init(&made->posts[i].level, WP_NO_LEVEL);
	wp_group_init(&made->group, pool, chosen.label ? chosen.label : "chunk");
	made->group.on_discard = discard;
	made->fn = fn;
	made->arg = arg;
	made->item_size = item_size;
	made->window = chosen.window;
	made->oldest_first = chosen.oldest_first;
	made->memory = &pool->memory;
	made->owners = made->local_owners = wpool_workers(pool);
	unsigned chunk_items = chosen.chunk_items ? chosen.chunk_items : USUAL_CHUNK_ITEMS;
	for (int kind = 0; kind < WP_PARCEL_KINDS; kind++)
		made->shapes[kind] = wp_parcel_shape(kind, item_size, chunk_items);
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
	for (unsigned i = 0; i < list->post_count; i++)
		wp_lane_free(list->posts[i].lane);
	wp_release_lines(&pool->memory, list->posts, list->post_count, sizeof *list->posts);
	wp_release_lines(&pool->memory, list, 1, sizeof *list);
	wp_pool_release(pool);
	return 0;
}

unsigned wpool_worklist_owners(const wpool_worklist *list)
{
	return list->owners;
}

/* A chain of children, in the order of the items. NULL without memory. */
static struct wp_parcel *pack(wpool_worklist *list, const struct wpool_batch *batch)
{
	struct wp_parcel *first = NULL, **link = &first;
	for (size_t done = 0; done < batch->count;) {
		size_t count = batch->count - done;
		enum wp_parcel_kind kind = batch->priorities ? WP_MAIL
					   : count <= list->shapes[WP_SMALL].capacity
						   ? WP_SMALL
						   : WP_FULL_SIZE;
		struct wp_parcel *parcel = wp_parcel_make(list, kind);
		if (!parcel) {
			wp_heap_free(first);
			return NULL;
		}
		if (count > list->shapes[kind].capacity)
			count = list->shapes[kind].capacity;
		parcel->count = (uint32_t)count;
		parcel->priority = batch->priority;
		parcel->owner = batch->owner;
		parcel->unordered = true;
		memcpy(parcel->items, (const char *)batch->items + done * list->item_size,
		       count * list->item_size);
		if (batch->priorities)
			memcpy(wp_mail_priorities(parcel), batch->priorities + done,
			       count * sizeof(int64_t));
		*link = parcel;
		link = &parcel->child;
		done += count;
	}
	return first;
}

int wp_list_add(wpool_worklist *list, const struct wpool_batch *batch)
{
	/* One task for all, so that either all are added or none. */
	struct wp_parcel *parcels = pack(list, batch);
	if (!parcels)
		return -ENOMEM;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = wp_list_worker(list, batch->owner);
	int error = wpool_submit_with(&list->group, wp_lane_receive, parcels, &options);
	if (error)
		wp_heap_free(parcels);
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

int64_t wp_list_level(const wpool_worklist *list, int except)
{
	int64_t lowest = WP_NO_LEVEL;
	for (unsigned i = 0; i < list->post_count; i++) {
		int64_t level = atomic_load_explicit(&list->posts[i].level, memory_order_relaxed);
		if (level < lowest && (int)i != except)
			lowest = level;
	}
	return lowest;
}

int wpool_worklist_wait(wpool_worklist *list)
{
	int status = 0, error = wpool_worklist_wait_for(list, WPOOL_FOREVER, &status);
	return error ? error : status;
}

int wpool_worklist_wait_for(wpool_worklist *list, int64_t timeout_ns, int *status)
{
	if (list && list->bridge)
		return wp_bridge_wait(list, timeout_ns, status);
	return list ? wpool_group_wait_for(&list->group, timeout_ns, status) : -EINVAL;
}

void wpool_worklist_cancel(wpool_worklist *list)
{
	if (list)
		wpool_group_cancel(&list->group);
}
