/* A table of what each process sends and of its state, round by round. */
#ifndef ELECT_STATE_TABLE_H
#define ELECT_STATE_TABLE_H

#include "show/history.h"
#include "show/report.h"

enum {
	STATE_TABLE_MAX_PROCESSES = 32
};

void state_table_print(FILE *stream, const struct history *history, const struct report *report);

#endif
