/* The result of a sweep: as a table, as JSON and as a plot. */
#ifndef ELECT_SWEEP_REPORT_H
#define ELECT_SWEEP_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "run/survey.h"

/* Anonymous algorithms have no UIDs, so only their surveys at the first least UID are run. */
struct sweep {
	struct survey *surveys; /* by algorithm, then by least UID, then by size; both ascend */
	size_t count;
	size_t algorithm_count, least_count, size_count;
	const char *shape;
};

/* An algorithm's surveys of all sizes, at one least UID. */
static inline struct survey *sweep_sizes(const struct sweep *sweep, size_t algorithm, size_t least)
{
	return sweep->surveys + (algorithm * sweep->least_count + least) * sweep->size_count;
}

/* Anonymous algorithms compete on memory, so a sweep with one shows bits too. */
bool sweep_shows_bits(const struct sweep *sweep);

void sweep_print(FILE *stream, const struct sweep *sweep);
void sweep_plot(FILE *svg, const struct sweep *sweep);

/* The caller owns the object. */
json_t *sweep_json(const struct sweep *sweep);

#endif
