/* All the algorithms on one matrix. */
#ifndef BROADCAST_COMPARISON_H
#define BROADCAST_COMPARISON_H

#include <jansson.h>
#include <stdio.h>

#include "broadcast/planner.h"

struct comparison {
	const struct network *network;
	struct {
		bool ran;
		int64_t completion;
		double seconds;
	} results[ALGORITHM_COUNT];
};

/* Run the other algorithms that are quick at this size. They may raise the plan's lower bound. */
struct comparison compare_with(struct plan *plan, const struct planning *planning);

void comparison_print(FILE *text, const struct comparison *comparison);
json_t *comparison_json(const struct comparison *comparison);

#endif
