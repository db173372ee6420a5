/* The result of an election, for people and for programs. */
#ifndef ELECT_REPORT_H
#define ELECT_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "common/graph/graph.h"
#include "run/check.h"

/* All that it points to stays the caller's. */
struct report {
	const struct election *election;
	const struct outcome *outcome;
	const struct judgement *judgement;
	const char *network_name;  /* "a ring" */
	const struct graph *graph; /* for the names of vertices; NULL if there is no file */
	const char *engine;
	double seconds;
};

/* "LCR on a ring of 5 processes". The caller frees it. */
char *report_title(const struct report *report);

/* Whether it is of an anonymous network in which some nodes have the same view. */
bool report_is_symmetric(const struct report *report);

void report_print(FILE *stream, const struct report *report);

/* The caller owns the object. */
json_t *report_json(const struct report *report);

#endif
