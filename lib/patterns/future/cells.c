/* The memory of futures. It comes from their group, and a worker caches some for its present one.
 */
#include "patterns/future/future.h"

enum {
	CELLS_A_REFILL = 32,
	MOST_CACHED_CELLS = 128
};

static struct wp_present_group *cache_for(const wpool_group *group, struct wp_worker *worker)
{
	return worker && worker->present.group == group ? &worker->present : NULL;
}

wpool_future *wp_future_allocate(wpool_group *group, struct wp_worker *worker)
{
	struct wp_present_group *cache = cache_for(group, worker);
	if (!cache)
		return (wpool_future *)wp_slabs_take(&group->futures, &(unsigned){1});
	if (!cache->free_futures) {
		cache->free_future_count = CELLS_A_REFILL;
		cache->free_futures = wp_slabs_take(&group->futures, &cache->free_future_count);
	}
	struct wp_cell *cell = cache->free_futures;
	if (cell) {
		cache->free_futures = cell->next;
		cache->free_future_count--;
	}
	return (wpool_future *)cell;
}

void wp_future_free(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	if (future->edge_count > WP_INLINE_EDGES)
		wp_release(wp_group_memory(group), future->many,
			   future->edge_count * sizeof *future->many);
	struct wp_present_group *cache = cache_for(group, worker);
	future->cell.next = cache ? cache->free_futures : NULL;
	if (cache && ++cache->free_future_count <= MOST_CACHED_CELLS) {
		cache->free_futures = &future->cell;
		return;
	}
	if (cache) {
		cache->free_futures = NULL;
		cache->free_future_count = 0;
	}
	wp_group_give_cells(group, &future->cell);
}

void wp_future_unreference(wpool_future *future, struct wp_worker *worker)
{
	wp_tsan_release(future);
	/* Pairs with [state]: the last holder frees it after the others' last use. */
	uint64_t before =
		atomic_fetch_sub_explicit(&future->state, WP_REFERENCE, memory_order_acq_rel);
	if (before % WP_UNRESOLVED >= 2 * WP_REFERENCE)
		return;
	wp_tsan_acquire(future);
	wp_future_free(future, worker);
}

/* A free cell is never open, and an open future always has a reference already. */
static bool reference_if_open(struct wp_cell *cell)
{
	wpool_future *future = (wpool_future *)cell;
	for (uint64_t state = wp_future_state(future); state & WP_OPEN;)
		if (wp_future_change(future, &state, state + WP_REFERENCE)) {
			wp_tsan_acquire(future);
			return true;
		}
	return false;
}

wpool_future *wp_future_next_open(wpool_group *group, wpool_future *after)
{
	return (wpool_future *)wp_slabs_find(&group->futures, (struct wp_cell *)after,
					     reference_if_open);
}
