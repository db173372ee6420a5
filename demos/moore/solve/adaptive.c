/*
 * The algorithm `auto`.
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

/*
 * While negative arcs are few and mild, distance is still a good order to
 * scan in. Should the pool fare badly all the same, Tarjan's algorithm starts afresh.
 */
static enum outcome search_with_negative_arcs(struct search *search, enum algorithm *chosen)
{
	const struct graph *graph = search->graph;
	struct offer source = search->frontier.entries[0];

	if (search->pool && graph->first[graph->rows] >= LEAST_PARALLEL_ARCS &&
	    buckets_keep_order(graph)) {
		*chosen = wpool_workers(search->pool) == 1 ? ALGORITHM_OWNER : ALGORITHM_BUCKETS;
		search->delta = search->delta ? search->delta : choose_delta(graph);
		search->may_stop_early = true;

		enum outcome outcome =
			*chosen == ALGORITHM_OWNER ? search_owner(search) : search_buckets(search);

		if (outcome != SEARCH_STARVED && outcome != SEARCH_WASTEFUL)
			return outcome;
		distances_clear(&search->distances, graph->rows);
		set_key(search->distances.sums, &search->distances, source.vertex, source.key);
		search->frontier.entries[0] = source;
	}
	*chosen = ALGORITHM_TARJAN;
	return search_tarjan(search);
}

enum outcome search_adaptively(struct search *search, enum algorithm *chosen)
{
	const struct graph *graph = search->graph;

	if (graph->lightest < 0)
		return search_with_negative_arcs(search, chosen);

	size_t widest =
		graph->first[graph->rows] < LEAST_PARALLEL_ARCS ? SIZE_MAX : SERIAL_FRONTIER;
	enum outcome outcome = search_dijkstra(search, widest);
	bool delta_is_given = search->delta > 0;

	if (outcome != SEARCH_WIDE) {
		*chosen = ALGORITHM_DIJKSTRA;
		return outcome;
	}
	bool is_packed = search->distances.sums == SUMS_32;

	/*
	 * A lone owner needs no atomics, but packed buckets are faster still. Several owners gain
	 * little, and stall if one loses its CPU.
	 */
	*chosen = wpool_workers(search->pool) == 1 && !is_packed ? ALGORITHM_OWNER
								 : ALGORITHM_BUCKETS;
	search->horizon_ahead = is_packed ? choose_horizon(graph) : 0;
	search->delta = delta_is_given ? search->delta : choose_delta(graph);
	search->may_stop_early = true;
	while (outcome == SEARCH_WIDE) {
		outcome =
			*chosen == ALGORITHM_OWNER ? search_owner(search) : search_buckets(search);
		if (outcome != SEARCH_OVERFLOW && search_past_horizon(search)) {
			outcome = search->frontier.count ? SEARCH_WIDE : SEARCH_DONE;
			continue;
		}
		if (outcome != SEARCH_STARVED && outcome != SEARCH_WASTEFUL)
			break;
		if (!delta_is_given)
			search->delta = better_delta(search, outcome, widest);
		widest *= FRONTIER_GROWTH;
		outcome = search_dijkstra(search, widest);
	}
	return outcome;
}
