/* Shortest distances from one source, or a negative cycle. */
#ifndef MOORE_SOLVE_H
#define MOORE_SOLVE_H

#include <workpool/workpool.h>

#include "common/error.h"
#include "moore/solve/cycle.h"
#include "moore/solve/distances.h"

enum algorithm {
	ALGORITHM_AUTO,
	ALGORITHM_FIFO,
	ALGORITHM_BUCKETS,
	ALGORITHM_OWNER,
	ALGORITHM_DIJKSTRA,
	ALGORITHM_TARJAN,
	ALGORITHM_COUNT
};

/* Indexed by enum algorithm; ends with NULL. */
extern const char *const algorithm_names[];

struct solve_options {
	enum algorithm algorithm;
	uint32_t source;
	double delta; /* in the unit of the file; 0: chosen from the graph */
	wpool *pool;
};

/* What solving took. */
struct effort {
	enum algorithm algorithm; /* never auto: what that chose */
	double delta;             /* 0 if no buckets were used */
	uint64_t relaxations;     /* arcs looked at */
	uint64_t offers_sent;     /* from one owner to another, in one process */
	double seconds;
};

struct solution {
	uint32_t source;
	struct effort effort;
	struct cycle cycle;         /* if there is one, the distances mean nothing */
	struct distances distances; /* refers to the graph */
};

#define DISTANCE_TOO_GREAT "a distance is too great for a double; scale the weights down"

/*
 * Solve, and wait. Call it from outside the pool. If sums outgrow 63 bits, the graph's weights
 * become doubles, which spoils its earlier solutions. The caller releases the solution.
 *
 * Returns false if the algorithm cannot take these weights, or if sums outgrow doubles too. Fails
 * the program when memory runs out.
 */
bool solve(struct graph *graph, const struct solve_options *options, struct solution *solution,
	   struct problem *problem);

void solution_free(struct solution *solution);

#endif
