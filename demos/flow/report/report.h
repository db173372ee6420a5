/* What all three commands tell of a finished run: as text, as JSON and as a Gantt chart. */
#ifndef FLOW_REPORT_H
#define FLOW_REPORT_H

#include <jansson.h>
#include <stdio.h>

#include "flow/input/jobs.h"
#include "flow/simulate/simulate.h"

enum remedy {
	MORE_SLOTS,
	MORE_CORES,
	SPLIT_LONGEST_JOB,
	FASTER_SEND,
	FASTER_RETURN,
	REMEDIES,
	NO_REMEDY = REMEDIES
};

extern const char *const remedy_names[REMEDIES + 1]; /* NO_REMEDY has NULL */

/* What would have shortened a real run most. */
struct advice {
	enum remedy remedy;
	double saving; /* seconds, with twice as much, or with the job in two halves */
	size_t slots;  /* twice those of the run */
	size_t longest_job;
	double busy_cores; /* by the jobs, on average */
	unsigned cores;    /* 0 if there are several nodes */
	bool jobs_queue;   /* for a file lock */
};

struct report {
	struct scenario scenario; /* after a real run: with the sizes and speeds that it showed */
	const struct history *history;
	const struct job_text *texts; /* for the jobs' names; may be NULL */
	double savings[RESOURCES];
	const struct advice *advice; /* NULL unless commands were run */
	bool is_local;               /* there are no links, and no speeds to compare */
	double lower_bound;          /* NAN: none is reported */
};

void report_print(FILE *stream, const struct report *report);

/* Without CPU times, a simulation cannot tell slots from cores. */
enum remedy report_remedy(const struct report *report);

/* The caller owns the object, and may add to it. */
json_t *report_json(const struct report *report);

void report_gantt(FILE *svg, const struct report *report);

struct seconds_text {
	char text[32];
};

/* With its unit, and as many places as its size deserves. */
struct seconds_text format_seconds(double seconds);

#endif
