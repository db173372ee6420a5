/* A result, as text, as JSON and as a table of distances. */
#ifndef MOORE_REPORT_H
#define MOORE_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "moore/solve/solve.h"

struct result {
	const struct graph *graph;
	struct solution solution;
	uint32_t *parents; /* derived if there is a target, and no cycle */
	uint32_t target;   /* or NO_VERTEX */
	double load_seconds;
	bool verified;
};

void report_text(FILE *stream, const struct result *result);

/* One object, which includes the members of `extra` and releases it. */
void report_json(FILE *stream, const struct result *result, json_t *extra);

/* CSV with a row for each reached vertex. Needs the parents. */
void report_distances(FILE *stream, const struct result *result);

#endif
