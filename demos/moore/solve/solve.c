/* Chooses the algorithm, and the narrowest arithmetic in which the sums turn out to fit. */
#include "moore/solve/solve.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "moore/solve/search.h"

const char *const algorithm_names[] = {
	[ALGORITHM_AUTO] = "auto",
	[ALGORITHM_FIFO] = "fifo",
	[ALGORITHM_BUCKETS] = "buckets",
	[ALGORITHM_OWNER] = "owner",
	[ALGORITHM_DIJKSTRA] = "dijkstra",
	[ALGORITHM_TARJAN] = "tarjan",
	NULL,
};

static bool uses_buckets(enum algorithm algorithm)
{
	return algorithm == ALGORITHM_BUCKETS || algorithm == ALGORITHM_OWNER;
}

static enum outcome run_algorithm(struct search *search, enum algorithm *algorithm)
{
	if (uses_buckets(*algorithm) && !search->delta)
		search->delta = choose_delta(search->graph);
	switch (*algorithm) {
	case ALGORITHM_FIFO:
		return search_fifo(search);
	case ALGORITHM_BUCKETS:
		return search_buckets(search);
	case ALGORITHM_OWNER:
		return search_owner(search);
	case ALGORITHM_DIJKSTRA:
		return search_dijkstra(search, SIZE_MAX);
	case ALGORITHM_TARJAN:
		return search_tarjan(search);
	default:
		return search_adaptively(search, algorithm);
	}
}

/* Fill the solution, but only add to its relaxations. Returns false if the sums do not fit. */
static bool attempt(const struct graph *graph, const struct solve_options *options, enum sums sums,
		    struct solution *solution)
{
	struct search search = {
		.graph = graph,
		.pool = options->pool,
		.distances = distances_create(graph, sums),
		.frontier = {xmalloc(1, sizeof(struct offer)), 1, 1},
		.delta = scale_delta(graph, options->delta),
	};

	*search.frontier.entries = (struct offer){options->source, NO_VERTEX, origin(sums)};
	set_key(sums, &search.distances, options->source, origin(sums));
	solution->effort.algorithm = options->algorithm;

	enum outcome outcome = run_algorithm(&search, &solution->effort.algorithm);

	free(search.frontier.entries);
	solution->effort.relaxations += search.relaxations;
	solution->effort.offers_sent += search.offers_sent;
	if (outcome == SEARCH_OVERFLOW ||
	    (outcome == SEARCH_DONE &&
	     distances_lack_a_vertex(graph, &search.distances, options->source))) {
		free(search.distances.keys);
		return false;
	}
	if (uses_buckets(solution->effort.algorithm))
		solution->effort.delta = search.delta * weight_to_real(1, graph->places);
	solution->cycle = search.cycle;
	solution->distances = search.distances;
	return true;
}

static bool attempt_in_turn(struct graph *graph, const struct solve_options *options,
			    struct solution *solution)
{
	enum sums sums = sums_to_try_first(graph);

	while (!attempt(graph, options, sums, solution))
		if (!sums_widen(graph, &sums))
			return false;
	return true;
}

/* Which cycle the workers meet first depends on their timing; the one reported must not. */
static void make_cycle_repeatable(const struct graph *graph, struct solution *solution)
{
	struct solve_options serial = {.algorithm = ALGORITHM_TARJAN, .source = solution->source};
	struct solution repeatable = {0};

	if (solution->effort.algorithm != ALGORITHM_TARJAN &&
	    attempt(graph, &serial, solution->distances.sums, &repeatable) &&
	    repeatable.cycle.vertices) {
		struct cycle met = solution->cycle;

		solution->cycle = repeatable.cycle;
		repeatable.cycle = met;
	}
	solution_free(&repeatable);
	cycle_rotate(&solution->cycle);
}

bool solve(struct graph *graph, const struct solve_options *options, struct solution *solution,
	   struct problem *problem)
{
	double start = clock_seconds();

	*solution = (struct solution){.source = options->source};
	if (options->algorithm == ALGORITHM_DIJKSTRA && graph->lightest < 0)
		return problem_at(problem, NULL, 0,
				  "dijkstra cannot take negative weights; use --algorithm auto");
	if (!attempt_in_turn(graph, options, solution))
		return problem_at(problem, NULL, 0, DISTANCE_TOO_GREAT);
	if (solution->cycle.vertices)
		make_cycle_repeatable(graph, solution);
	solution->effort.seconds = clock_seconds() - start;
	return true;
}

void solution_free(struct solution *solution)
{
	free(solution->distances.keys);
	free(solution->cycle.vertices);
	*solution = (struct solution){0};
}
