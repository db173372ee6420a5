/*
 * In a graph with hubs, nearly all arcs leave vertices that are settled within a short range of
 * distances, and nearly all of their offers are in vain. So the search drops each offer past a
 * *horizon* without looking its vertex up. Afterwards the few vertices past the horizon pull those
 * offers in over their own arcs, which in a symmetric graph are the same ones.
 */
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"
#include "moore/solve/search.h"

enum {
	BLOCK_VERTICES = 4096,
	VERTICES_AHEAD = 8 /* whose arcs are prefetched */
};

struct pull {
	const struct search *search;
	int64_t horizon;
	bool *needs_scan;
};

/*
 * Only this thread writes these keys. Any key that it reads elsewhere belongs to a real path, and
 * those within the horizon do not change. A sum from an unreached vertex improves nothing.
 */
static void pull_block(void *arg, size_t block)
{
	const struct pull *pull = arg;
	uint32_t begin = (uint32_t)block * BLOCK_VERTICES,
		 left = pull->search->graph->vertices - begin;
	uint32_t end = begin + (left < BLOCK_VERTICES ? left : BLOCK_VERTICES);
	const struct distances distances = pull->search->distances;
	const struct narrow_arc *arcs = distances.arcs;
	uint32_t outside[BLOCK_VERTICES] = {0};
	size_t count = 0;

	for (uint32_t vertex = begin; vertex < end; vertex++) {
		outside[count] = vertex;
		count += (key_at(SUMS_32, &distances, vertex) >= pull->horizon) &
			 (distances.first[vertex] < distances.first[vertex + 1]);
	}
	for (size_t i = 0; i < count; i++) {
		uint32_t vertex = outside[i];
		int64_t best = key_at(SUMS_32, &distances, vertex);
		int64_t farthest = 0;

		prefetch_arcs(SUMS_32, &distances,
			      outside[i + VERTICES_AHEAD < count ? i + VERTICES_AHEAD : i]);
		for (uint32_t arc = distances.first[vertex], last = distances.first[vertex + 1];
		     arc < last; arc++) {
			int64_t key = key_at(SUMS_32, &distances, arcs[arc].head);
			int64_t offered = key + arcs[arc].weight;

			best = offered < best ? offered : best;
			farthest = key > farthest ? key : farthest;
		}
		set_key(SUMS_32, &distances, vertex, best);
		/* From past the horizon, a vertex improves no neighbour within it. */
		pull->needs_scan[vertex] = best != unreached(SUMS_32) &&
					   (farthest >= pull->horizon || best < pull->horizon);
	}
}

static uint64_t arcs_past_horizon(const struct search *search, int64_t horizon)
{
	const struct distances distances = search->distances;
	uint64_t arcs = 0;

	for (uint32_t vertex = 0; vertex < search->graph->vertices; vertex++)
		arcs += (uint64_t)(distances.first[vertex + 1] - distances.first[vertex]) *
			(key_at(SUMS_32, &distances, vertex) >= horizon);
	return arcs;
}

bool search_past_horizon(struct search *search)
{
	const struct graph *graph = search->graph;
	const struct distances *distances = &search->distances;
	struct frontier *frontier = &search->frontier;
	/* Relaxed, here and below: no worker is running. */
	struct pull pull = {search, atomic_load_explicit(&search->horizon, memory_order_relaxed),
			    NULL};

	if (pull.horizon == NO_HORIZON)
		return false;
	pull.needs_scan = xcalloc(graph->vertices, sizeof *pull.needs_scan);

	uint64_t arcs = arcs_past_horizon(search, pull.horizon);

	if (arcs <= graph->first[graph->rows] / 2) {
		bulk_for(search->pool, (graph->vertices - 1) / BLOCK_VERTICES + 1, pull_block,
			 &pull);
		search->relaxations += arcs;
	} else {
		/* Less lies within the horizon than past it, so it is cheaper to offer again. */
		for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
			pull.needs_scan[vertex] = is_reached(distances, vertex);
	}
	frontier->entries = xgrow(frontier->entries, &frontier->capacity,
				  frontier->count + graph->vertices + 1, sizeof *frontier->entries);
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
		frontier->entries[frontier->count] =
			(struct offer){vertex, NO_VERTEX, key_at(SUMS_32, distances, vertex)};
		frontier->count += pull.needs_scan[vertex];
	}
	free(pull.needs_scan);
	search->horizon_ahead = 0;
	atomic_store_explicit(&search->horizon, NO_HORIZON, memory_order_relaxed);
	return true;
}
