/* Many searches side by side, a searcher to each worker, and their rows of CSV in the order asked.
 */
#ifndef MOORE_QUERIES_ANSWER_H
#define MOORE_QUERIES_ANSWER_H

#include <stdio.h>

#include "moore/queries/searcher.h"

/* From each source to each target or, as pairs, from the i-th source to the i-th target. */
struct queries {
	struct vertex_list sources, targets;
	bool are_pairs;
};

struct totals {
	uint64_t searches, relaxations, rows, reached;
	struct amount sum, greatest; /* of the rows that have a distance */
};

struct answerer {
	/* Set by the caller, who zeroes the rest. */
	struct graph *graph;
	const struct queries *queries;
	wpool *pool;
	double delta; /* in the unit of the file; 0: chosen from the graph */

	uint32_t cycle_source; /* which reaches a negative cycle, or NO_VERTEX */

	struct search_plan plan;
	struct distances potentials;
	struct searcher *searchers;
	size_t searcher_count;
	struct pairs *pairs;
};

/*
 * Do all that can fail, so that no row is written in vain. The graph's weights may become doubles.
 * Call it from outside the pool. Returns false if a distance is too great even for those.
 */
bool answerer_prepare(struct answerer *answerer, struct problem *problem);

/* If there is no cycle. `table` may be NULL. */
struct totals answerer_run(struct answerer *answerer, FILE *table);

void answerer_free(struct answerer *answerer);

#endif
