/* A result, as text, as JSON and as a table of distances. Of the graph it needs no arc. */
#ifndef MOORE_REPORT_H
#define MOORE_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "moore/load.h"
#include "moore/paths.h"

struct result {
	const struct loaded *loaded;
	struct effort effort;
	bool verified;

	struct cycle cycle;
	struct amount cycle_weight;

	/* Without a cycle: */
	struct summary summary;
	uint32_t *path; /* to the target; NULL if there is none */
	uint32_t path_length;
	struct amount target_distance;
};

/* On standard error: what the reader chose for the user, and whether distances are rounded. */
void report_remarks(const struct loaded *loaded);

/* What a report says of the graph alone. */
void report_graph(FILE *stream, const struct loaded *loaded);
json_t *report_graph_json(const struct loaded *loaded);

void report_text(FILE *stream, const struct result *result);

/* One object, which includes the members of `extra` and releases it. */
void report_json(FILE *stream, const struct result *result, json_t *extra);

/*
 * jansson's numbers hold neither 128 bits nor exact decimals. So an object is written without its
 * closing brace, and released, and such members follow.
 */
void report_json_begin(FILE *stream, json_t *object);
void report_json_amount(FILE *stream, const char *key, struct amount amount);

#define DISTANCES_HEADER "vertex,distance,parent\n"

/* A row of CSV below that header. The source's parent is NO_VERTEX. */
void report_distance(FILE *stream, const struct graph *graph, uint32_t vertex,
		     struct amount distance, uint32_t parent);

#endif
