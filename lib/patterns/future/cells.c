/* The memory of futures. It is their group's, and a worker caches some for its present group. */
#include "patterns/future/future.h"

enum {
	/* Each refill is larger than the last, so a worker that builds a large graph seldom locks.
	 */
	LEAST_REFILL = 8,
	SHARDING_REFILL = 32,
	MOST_REFILL = 256,
	MOST_CACHED_CELLS = 512,
	EDGES_A_CELL = 4
};

/* A few edges that do not fit in their future. To a search of the cells, this is no open future. */
struct edge_cell {
	struct wp_cell cell;
	wp_state state;
	struct wp_edge edges[EDGES_A_CELL];
};

_Static_assert(sizeof(struct edge_cell) <= WP_CELL_SIZE, "the edges must fit a cell");

static struct wp_present_group *cache_for(const wpool_group *group, struct wp_worker *worker)
{
	return worker && worker->present.group == group ? &worker->present : NULL;
}

wpool_future *wp_future_allocate_slowly(wpool_group *group, struct wp_worker *worker)
{
	struct wp_present_group *cache = cache_for(group, worker);
	if (cache && cache->refill < MOST_REFILL)
		cache->refill = cache->refill ? 2 * cache->refill : LEAST_REFILL;
	unsigned count = cache ? cache->refill : 1;
	if (count == SHARDING_REFILL)
		wp_cells_add_shards(group, wp_network_active(&group->pool->network));
	struct wp_cell *cell = wp_cells_take(group, cache ? worker->runner.index : -1, &count);
	if (cache && cell) {
		cache->free_cells = cell->next;
		cache->free_cell_count = count - 1;
	}
	return (wpool_future *)cell;
}

bool wp_future_allocate_edges(wpool_future *future, struct wp_worker *worker, size_t count)
{
	if (count > EDGES_A_CELL) {
		future->many =
			wp_allocate(wp_group_memory(future->group), count * sizeof *future->many);
	} else {
		struct edge_cell *extra =
			(struct edge_cell *)wp_future_allocate(future->group, worker);
		future->many = extra ? extra->edges : NULL;
	}
	future->edge_count = future->many ? (uint32_t)count : 0;
	return future->many != NULL;
}

void wp_future_free(wpool_future *future, struct wp_worker *worker)
{
	wp_tsan_acquire(future);
	wp_assert(!future->marks);
	wpool_group *group = future->group;
	struct wp_cell *last = &future->cell;
	if (future->edge_count > EDGES_A_CELL)
		wp_release(wp_group_memory(group), future->many,
			   future->edge_count * sizeof *future->many);
	else if (future->edge_count > WP_INLINE_EDGES)
		last = future->cell.next =
			&wp_container_of(future->many, struct edge_cell, edges)->cell;
	struct wp_present_group *cache = cache_for(group, worker);
	last->next = cache ? cache->free_cells : NULL;
	if (cache && (cache->free_cell_count += 1 + (last != &future->cell)) <= MOST_CACHED_CELLS) {
		cache->free_cells = &future->cell;
		return;
	}
	if (cache) {
		cache->free_cells = NULL;
		cache->free_cell_count = 0;
	}
	wp_cells_give(group, &future->cell);
}

static bool reference_if_open(struct wp_cell *cell)
{
	wpool_future *future = (wpool_future *)cell;
	if (!wp_state_reference_if_open(&future->state))
		return false;
	wp_tsan_acquire(future);
	return true;
}

wpool_future *wp_future_next_open(wpool_group *group, wpool_future *after, struct wp_worker *worker)
{
	struct wp_cell *next = wp_cells_find(group, (struct wp_cell *)after, reference_if_open);
	if (after)
		wp_future_unreference(after, worker);
	return (wpool_future *)next;
}
