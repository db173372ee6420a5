/*
 * What every benchmark shares: options, interleaved runs, answer checks and targets.
 *
 * A *row* is one piece of work, a *contender* one way to do it, and a *trial* one run of one
 * contender. A *round* gives each contender one trial, so that a slow spell of the machine falls
 * on all of them alike.
 *
 *	perf_harness harness;
 *	perf_init(&harness, argc, argv, NULL, NULL);
 *	perf_contender all[] = {{.name = "serial", .run = run_serial, .arg = &input},
 *				{.name = "pool", .run = run_pool, .arg = &input}};
 *	perf_compare(&harness, "sort", PERF_SECONDS, all, 2);
 *	perf_target(&harness, "speed-up", perf_ratio(&all[0], &all[1]), PERF_AT_LEAST, 1.5);
 *	return perf_finish(&harness);
 *
 * One thread uses a harness. Reports go to standard output, faults to standard error.
 */
#ifndef PERF_HARNESS_H
#define PERF_HARNESS_H

#include <argp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
	PERF_MAX_ROUNDS = 101
};

typedef struct perf_harness {
	bool quick;             /* --quick: use small inputs; one round; no target is judged */
	unsigned rounds;        /* --rounds, 5 by default; may be changed between rows */
	const char *rows;       /* --only: comma-separated shell patterns, or NULL for all */
	const char *contenders; /* --contenders: likewise */
	/* Private. */
	unsigned compared, faults, met, missed;
} perf_harness;

/*
 * A trial's value is the duration of the contender's whole call, unless that brackets a part with
 * perf_start() and perf_stop(), or stores a figure of its own in `value`. Lower is better.
 */
typedef struct perf_trial {
	double value;
	uint64_t answer; /* a count or a checksum, on which all trials of a row must agree */
	double started;  /* private */
} perf_trial;

typedef struct perf_contender {
	const char *name;
	bool (*run)(void *arg, perf_trial *trial); /* false: it failed, or found its answer wrong */
	void *arg;
	/* Set by perf_compare(); NAN if the contender was filtered out, failed or was wrong. */
	double best, median;
	double spread;                  /* (worst - best) / median */
	double trials[PERF_MAX_ROUNDS]; /* the value in each round */
	unsigned rounds;                /* how many there are; 0 if it has no figures */
} perf_contender;

typedef enum perf_unit {
	PERF_SECONDS,
	PERF_BYTES,
	PERF_NUMBER
} perf_unit;
typedef enum perf_bound {
	PERF_AT_LEAST,
	PERF_AT_MOST
} perf_bound;

/*
 * Read the command line; exits after --help or a usage error. `extra` holds the benchmark's own
 * options and help text, and its parser gets `extra_input`. Both may be NULL.
 */
void perf_init(perf_harness *harness, int argc, char **argv, const struct argp *extra,
	       void *extra_input);

/* Whether one of the comma-separated shell patterns matches `name`. NULL matches every name. */
bool perf_matches(const char *patterns, const char *name);

/* Whether --only selects this row. Ask before making a costly input. */
bool perf_selected(const perf_harness *harness, const char *row);

/*
 * Run a row's contenders interleaved, fill in their figures and print them. The first answer is
 * the reference, so put the most trusted contender first. Returns false if the row is not selected
 * or a contender failed or disagreed; the last two also fail the harness.
 */
bool perf_compare(perf_harness *harness, const char *row, perf_unit unit,
		  perf_contender *contenders, size_t count);

/*
 * The median, over the rounds, of one contender's value divided by another's in the same row. A
 * change in the machine's speed between rounds cancels out. NAN if either has no figures.
 */
double perf_ratio(const perf_contender *over, const perf_contender *under);

/*
 * Print a target, the figure measured and whether it is met, and return the last. Does nothing in
 * quick mode or if `measured` is NAN. A miss does not fail the harness: only wrong answers do.
 */
bool perf_target(perf_harness *harness, const char *what, double measured, perf_bound bound,
		 double limit);

/* Fail the harness with a message unless `holds`, which is returned. */
bool perf_check(perf_harness *harness, bool holds, const char *what);

/* Print the totals and return the exit status: 1 after a fault, or if the filters left nothing. */
int perf_finish(const perf_harness *harness);

double perf_now(void);      /* seconds on the monotonic clock */
double perf_cpu_time(void); /* CPU seconds used by all threads of this process */
void perf_start(perf_trial *trial);
void perf_stop(perf_trial *trial);

/* Sort `values`, of which there is at least one, and return their median. */
double perf_median(double *values, size_t count);

/* A value with its unit, such as "12.3 ms". */
typedef struct perf_text {
	char text[32];
} perf_text;
perf_text perf_format(double value, perf_unit unit);

typedef struct perf_usage {
	double seconds, cpu_seconds;
	/* Linux counts what the caller had resident at the fork: call while holding little. */
	double peak_bytes;
} perf_usage;

/*
 * Run a program, found through PATH, and wait for it. Its standard output goes to the file
 * `output`, or nowhere if that is NULL. Returns whether it exited with status 0.
 */
bool perf_child_exec(const char *const argv[], const char *output, perf_usage *usage);

/* Likewise for a function, called in a forked child. Returns whether it returned true. */
bool perf_child_call(bool (*fn)(void *arg), void *arg, perf_usage *usage);

#ifdef __cplusplus
}
#endif

#endif
