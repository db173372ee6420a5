/* Pools, graphs and solutions for the tests. Anything that goes wrong fails the test. */
#ifndef TESTS_MOORE_FIXTURES_H
#define TESTS_MOORE_FIXTURES_H

#include "common/graph/arcs.h"
#include "moore/generate.h"
#include "moore/solve/solve.h"

enum {
	POOL_KINDS = 6 /* the five topologies, then distributed with round-robin polling */
};

wpool *make_pool(int kind, unsigned workers);

/* Needs a scratch folder. */
struct graph graph_of_edges(const char *text);

struct graph graph_of_arcs(uint32_t vertices, struct listed_arc *arcs, size_t count);
struct graph graph_of_recipe(struct recipe recipe, wpool *pool);

/* The solution has passed verify(). */
struct solution solve_verified(struct graph *graph, struct solve_options options);

#endif
