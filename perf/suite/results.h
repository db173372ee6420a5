/* Measuring a row, and what is kept of it for the reports. */
#ifndef PERF_RESULTS_H
#define PERF_RESULTS_H

#include "catalog.h"

#include <stdio.h>

struct result {
	struct row row;
	unsigned workers;
	char label[64]; /* "fib/2" */
	perf_contender entries[MOST_CONTENDERS];
	size_t entry_count;
	bool earlier[MOST_CONTENDERS]; /* it repeats the entry before it, on an earlier commit */
	struct verdict {
		struct target target;
		double measured;
		bool met;
	} verdicts[MOST_TARGETS];
	size_t verdict_count;
};

struct results {
	struct result *all;
	size_t count, capacity;
};

struct plan {
	perf_harness harness;
	const char *only, *contenders, *topologies; /* patterns */
	unsigned rounds;                            /* 0: as many as each row asks for */
	uint64_t milliseconds;       /* the least length of a trial; 0: the row's own */
	const char *earlier_runners; /* the folder of an earlier commit's runners, or NULL */
	bool no_peers, show_commands;
};

bool plan_selects(const struct plan *plan, const struct row *row, unsigned workers);

/* Measure a row, if the plan selects it, print its figures and add them to the results. */
void measure_row(struct plan *plan, const struct row *row, unsigned workers,
		 struct results *results);

/* The lowest median among the contenders that match, or NAN if none of them ran. */
double lowest_median(const struct result *result, const char *patterns);

/* The perf_ratio() of the best that matches `over` to the best that matches `under`, or NAN. */
double leaders_ratio(const struct result *result, const char *over, const char *under);

/* NULL if that row was not measured. */
const struct result *find_result(const struct results *results, const char *row, unsigned workers);

/* A Markdown table: each of workpool's contenders over the same from the earlier commit. */
void write_changes(FILE *out, const struct results *results);

/* These write into an existing folder, and fail the program if they cannot. */
void write_reports(const struct results *results, const char *folder);
void write_charts(const struct results *results, const char *folder);

#endif
