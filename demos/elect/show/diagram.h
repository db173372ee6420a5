/* The space-time diagram: a column for each process, with time running down the page. */
#ifndef ELECT_DIAGRAM_H
#define ELECT_DIAGRAM_H

#include "show/history.h"
#include "show/report.h"

enum {
	DIAGRAM_MAX_PROCESSES = 256
};

void diagram_write(FILE *svg, const struct history *history, const struct report *report);

#endif
