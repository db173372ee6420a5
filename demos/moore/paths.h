/* What follows from the distances of a solution without a negative cycle. */
#ifndef MOORE_PATHS_H
#define MOORE_PATHS_H

#include "moore/solve/solve.h"

/* For a vertex that is reached. */
struct amount distance_of_key(const struct graph *graph, enum sums sums, int64_t key);
struct amount distance_to(const struct graph *graph, const struct solution *solution,
			  uint32_t vertex);

/* Over the reached vertices. */
struct summary {
	uint32_t reached;
	struct amount sum, greatest;
};

struct summary summarize(const struct graph *graph, const struct solution *solution);

/*
 * Each vertex's parent on a shortest path with the fewest arcs; NO_VERTEX for the source and for
 * those not reached. The caller frees the array.
 */
uint32_t *derive_parents(const struct graph *graph, const struct solution *solution);

/* The vertices from the source to a reached target. The caller frees them. */
uint32_t *trace_path(const uint32_t *parents, uint32_t target, uint32_t *length);

#endif
