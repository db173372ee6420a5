/* The result of a sweep: as a table, as JSON and as a plot. */
#ifndef ELECT_SWEEP_REPORT_H
#define ELECT_SWEEP_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "run/survey.h"

struct sweep {
	struct survey *surveys; /* for each algorithm, size_count of them by ascending size */
	size_t count, size_count;
	const char *shape;
};

void sweep_print(FILE *stream, const struct sweep *sweep);
void sweep_plot(FILE *svg, const struct sweep *sweep);

/* The caller owns the object. */
json_t *sweep_json(const struct sweep *sweep);

#endif
