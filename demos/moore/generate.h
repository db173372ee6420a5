/* Graphs made from a seed. The same recipe gives the same graph on any pool. */
#ifndef MOORE_GENERATE_H
#define MOORE_GENERATE_H

#include "common/graph/read.h"

struct recipe {
	const char *shape;   /* "grid:ROWSxCOLUMNS", "kron:SCALE", "path:N" or "star:N" */
	const char *weights; /* "LEAST..GREATEST", drawn evenly; NULL: the shape's own */
	/*
	 * Give each vertex a potential up to this, and add to each arc its tail's less its head's.
	 * That makes arcs negative, but no cycle.
	 */
	uint32_t potential;
	uint64_t seed;
};

/*
 * As graph_read(), of whose options it heeds `share` and `pool`. Each edge of a shape becomes two
 * arcs. Returns false if the recipe is malformed or too large.
 */
bool graph_generate(struct graph *graph, const struct recipe *recipe,
		    const struct graph_options *options, struct problem *problem);

#endif
