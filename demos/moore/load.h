/* The graph that a request names, and its source and target. */
#ifndef MOORE_LOAD_H
#define MOORE_LOAD_H

#include "moore/request.h"

struct loaded {
	struct graph graph;
	const char *name; /* for messages */
	uint32_t source;
	uint32_t target; /* or NO_VERTEX */
	bool reversed;   /* the graph's arcs are turned round, so paths are read backwards */
	double seconds;
};

/*
 * Read or generate the share of the graph that request->reading asks for, on the pool. The caller
 * frees the graph. Returns false on bad input, with nothing to free.
 */
bool load(struct loaded *loaded, const struct request *request, wpool *pool,
	  struct problem *problem);

#endif
