/* Each algorithm on each topology, side by side. */
#ifndef MOORE_COMPARE_H
#define MOORE_COMPARE_H

#include "moore/request.h"

enum {
	COMPARED_POOLS = 6,
	COMPARED_ALGORITHMS = 3, /* those that use a pool */
};

struct trial {
	enum algorithm algorithm;
	int pool; /* which of the compared ones; -1 for a serial algorithm */
	double seconds;
	uint64_t relaxations, transfers;
};

struct comparison {
	unsigned workers;
	size_t count;
	struct trial trials[COMPARED_POOLS * COMPARED_ALGORITHMS + 1];
};

/*
 * Run the trials, on pools of their own. Fails the program if one disagrees with `reference`,
 * a solution of this graph.
 */
void compare(struct graph *graph, const struct request *request, const struct solution *reference,
	     struct comparison *comparison);

void comparison_print(FILE *stream, const struct comparison *comparison);
json_t *comparison_json(const struct comparison *comparison);
void comparison_draw(const char *path, const struct comparison *comparison, const char *graph_name);

#endif
