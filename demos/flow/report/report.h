/* What all three commands tell of a finished run: as text, as JSON and as a Gantt chart. */
#ifndef FLOW_REPORT_H
#define FLOW_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "flow/input/jobs.h"
#include "flow/simulate/simulate.h"

struct report {
	struct scenario scenario; /* after a real run: with the sizes and speeds that it showed */
	const struct history *history;
	const struct job_text *texts; /* for the jobs' names; may be NULL */
	double savings[RESOURCES];
	double lower_bound; /* NAN: none is reported */
};

void report_print(FILE *stream, const struct report *report);

/* The caller owns the object, and may add to it. */
json_t *report_json(const struct report *report);

void report_gantt(FILE *svg, const struct report *report);

struct seconds_text {
	char text[32];
};

/* With its unit, and as many places as its size deserves. */
struct seconds_text format_seconds(double seconds);

#endif
