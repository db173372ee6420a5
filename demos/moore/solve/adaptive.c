/*
 * The algorithm `auto`, for weights of which none is negative.
 *
 * No look at a graph tells how wide its frontier will be, or whether one delta suits all of it. So
 * Dijkstra's algorithm runs while the frontier is narrow, as on a path, and the pool while it is
 * wide. A pool that fares badly hands the frontier back, and tries again with another delta. Each
 * return makes the next departure from the heap harder, so the two cannot take turns for long.
 */
#include "moore/solve/search.h"

enum {
	LEAST_PARALLEL_ARCS = 1 << 15,
	SERIAL_FRONTIER = 128,
	FRONTIER_GROWTH = 4,
	/* Buckets that are too wide cost far more than those that are too narrow. */
	WIDENING = 8,
	NARROWING = 64
};

static double better_delta(const struct search *search, enum outcome outcome, size_t widest)
{
	double least = search->graph->kind == WEIGHTS_REAL ? 0 : 1;

	if (outcome == SEARCH_WASTEFUL)
		return fmax(least, search->delta / NARROWING);
	/* Many vertices wait, yet chunks are empty: they are spread over too many buckets. */
	if (search->frontier.count > widest)
		return fmin(search->delta * WIDENING, search->graph->heaviest);
	return search->delta;
}

enum outcome search_adaptively(struct search *search, enum algorithm *chosen)
{
	const struct graph *graph = search->graph;
	size_t widest =
		graph->first[graph->rows] < LEAST_PARALLEL_ARCS ? SIZE_MAX : SERIAL_FRONTIER;
	enum outcome outcome = search_dijkstra(search, widest);
	bool delta_is_given = search->delta > 0;

	if (outcome != SEARCH_WIDE) {
		*chosen = ALGORITHM_DIJKSTRA;
		return outcome;
	}
	/* A lone owner needs no atomics. Several gain little, and stall if one loses its CPU. */
	*chosen = wpool_workers(search->pool) == 1 ? ALGORITHM_OWNER : ALGORITHM_BUCKETS;
	search->delta = delta_is_given ? search->delta : choose_delta(graph);
	search->may_stop_early = true;
	while (outcome == SEARCH_WIDE) {
		outcome =
			*chosen == ALGORITHM_OWNER ? search_owner(search) : search_buckets(search);
		if (outcome != SEARCH_STARVED && outcome != SEARCH_WASTEFUL)
			break;
		if (!delta_is_given)
			search->delta = better_delta(search, outcome, widest);
		widest *= FRONTIER_GROWTH;
		outcome = search_dijkstra(search, widest);
	}
	return outcome;
}
