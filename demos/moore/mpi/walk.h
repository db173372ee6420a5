/* Walks through a graph whose rows lie on many ranks. Both calls are collective. */
#ifndef MOORE_MPI_WALK_H
#define MOORE_MPI_WALK_H

#include "moore/solve/search.h"

/* One rank's part of a graph and of its distances. */
struct part {
	const struct graph *graph;
	wpool *pool;
	uint32_t source;
	struct distances distances;
};

/*
 * Called on its owner for each arrival at a row, `hops` arcs from the source. The offer's key is
 * the distance of `from` plus the arc; at the start, `from` is NO_VERTEX. Returns whether to go on
 * along the row's arcs.
 */
typedef bool arrive_fn(void *arg, struct offer arrival, uint32_t hops);

/* From the source outwards, roughly breadth first. */
void walk_down(const struct part *part, arrive_fn *arrive, void *arg);

struct ancestors {
	uint32_t *vertices; /* the holder frees them */
	uint32_t length;
	uint32_t next; /* the parent of the last: NO_VERTEX, or one of them */
};

/* From a vertex to its parent and so on, until there is none or one repeats. All ranks get it. */
struct ancestors walk_up(const struct graph *graph, const uint32_t *parents, uint32_t start);

#endif
