/* The memory of futures. It is their group's, and a worker caches some for its present group. */
#include "patterns/future/future.h"

enum {
	CELLS_A_REFILL = 32,
	MOST_CACHED_CELLS = 128,
	EDGES_A_CELL = 4
};

/* A few edges that do not fit in their future. To a search of the cells, this is no open future. */
struct edge_cell {
	struct wp_cell cell;
	_Atomic uint64_t state;
	struct wp_edge edges[EDGES_A_CELL];
};

_Static_assert(sizeof(struct edge_cell) <= WP_FUTURE_CELL, "the edges must fit a cell");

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

bool wp_future_allocate_edges(wpool_future *future, struct wp_worker *worker, size_t count)
{
	if (count > EDGES_A_CELL) {
		future->many =
			wp_allocate(wp_group_memory(future->group), count * sizeof *future->many);
	} else if (count > WP_INLINE_EDGES) {
		struct edge_cell *extra =
			(struct edge_cell *)wp_future_allocate(future->group, worker);
		future->many = extra ? extra->edges : NULL;
	}
	if (count > WP_INLINE_EDGES && !future->many)
		return false;
	future->edge_count = (uint32_t)count;
	return true;
}

void wp_future_free(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	struct wp_cell *last = &future->cell;
	if (future->edge_count > EDGES_A_CELL)
		wp_release(wp_group_memory(group), future->many,
			   future->edge_count * sizeof *future->many);
	else if (future->edge_count > WP_INLINE_EDGES)
		last = future->cell.next =
			&wp_container_of(future->many, struct edge_cell, edges)->cell;
	struct wp_present_group *cache = cache_for(group, worker);
	last->next = cache ? cache->free_futures : NULL;
	if (cache &&
	    (cache->free_future_count += 1 + (last != &future->cell)) <= MOST_CACHED_CELLS) {
		cache->free_futures = &future->cell;
		return;
	}
	if (cache) {
		cache->free_futures = NULL;
		cache->free_future_count = 0;
	}
	wp_group_give_cells(group, &future->cell);
}

static bool has_other_holders(uint64_t state)
{
	return state % WP_UNRESOLVED >= 2 * WP_REFERENCE;
}

void wp_future_unreference(wpool_future *future, struct wp_worker *worker)
{
	wp_tsan_release(future);
	/*
	 * Both pair with [state]: the last holder frees it after the others' last use. A sole
	 * holder need not count, since nobody can reach a future that is neither open nor running.
	 */
	if (has_other_holders(atomic_load_explicit(&future->state, memory_order_acquire)) &&
	    has_other_holders(
		    atomic_fetch_sub_explicit(&future->state, WP_REFERENCE, memory_order_acq_rel)))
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
