/* Showing a run's events: all as a log, or the first as a diagram or a table. One thread at a time.
 */
#ifndef ELECT_HISTORY_H
#define ELECT_HISTORY_H

#include "show/report.h"

enum {
	DIAGRAM_MAX_PROCESSES = 256,
	STATE_TABLE_MAX_PROCESSES = 32,
	/* A longer run is kept up to here. */
	HISTORY_MAX_ROUNDS = 500, /* that are not silent */
	HISTORY_MAX_MESSAGES = 10000
};

/*
 * It starts as zeros but for `label`. A message is kept as its sending alone, which tells its fate.
 * One-bit messages that leave by one port at one time are kept as one, which arrives with the last
 * of them.
 */
struct history {
	char *(*label)(const char *text); /* the algorithm's */
	struct event *events;             /* with copies of their texts, long ones cut */
	size_t count, capacity;
	size_t rounds, messages;
	uint64_t cut_in_round; /* from which events are missing; 0 if none are */
	bool joined_bits;
};

void history_add(struct history *history, const struct event *event);
void history_free(struct history *history);

/* The space-time diagram: a column for each process, with time running down the page. */
void diagram_write(FILE *svg, const struct history *history, const struct report *report);

/* A table of what each process sends and of its state, round by round. */
void state_table_print(FILE *stream, const struct history *history, const struct report *report);

/* One line of JSON. The caller checks the stream for errors. */
void log_event(FILE *stream, const struct event *event);

#endif
