/* The space-time diagram: a column for each process, with time running down the page. */
#ifndef ELECT_DIAGRAM_H
#define ELECT_DIAGRAM_H

#include "show/report.h"

enum {
	DIAGRAM_MAX_PROCESSES = 256,
	/* A longer run is drawn up to here, and the picture says so. */
	DIAGRAM_MAX_ROUNDS = 500, /* that are not silent */
	DIAGRAM_MAX_MESSAGES = 10000
};

/* The events to be drawn. It starts as zeros, and is for one thread at a time. */
struct diagram {
	struct event *events; /* with copies of their texts */
	size_t count, capacity;
	size_t rounds, messages;
	bool cut_short;
};

void diagram_add(struct diagram *diagram, const struct event *event);
void diagram_write(FILE *svg, const struct diagram *diagram, const struct report *report);
void diagram_free(struct diagram *diagram);

#endif
