/* What the suite measures: its contenders, its rows and their targets. */
#ifndef PERF_CATALOG_H
#define PERF_CATALOG_H

#include "harness.h"

enum {
	MOST_CONTENDERS = 48,
	MOST_TARGETS = 6
};

/* A row's conditions. Without any, the kernel places the threads. */
enum {
	APART = 1,   /* the caller has a CPU to itself */
	ONE_CPU = 2, /* all threads share one */
	REAL_TIME = 4,
	BESIDE_A_HOG = 8,
	NO_PAGE_FAULTS = 16 /* as in the model: freed memory stays with the process */
};

struct contender {
	const char *name;
	const char *runner; /* the program is runner-RUNNER */
	const char *variant;
	bool topology; /* joins every row if --topologies names it */
	bool crowded;  /* has four workers for each CPU that it may use */
	bool tenth;    /* does a tenth of the work */
	bool alone;    /* has no blocked tasks beside it */
	bool tracing;
};

/*
 * Of the contenders that match `over`, and of those that match `under`, the fastest counts. The
 * figure is their ratio or, without `under`, the median of the first.
 */
struct target {
	unsigned workers; /* 0: any number */
	const char *what;
	const char *over, *under;
	perf_bound bound;
	double limit;
};

struct row {
	const char *name;
	const char *work; /* NULL: the row's name */
	const char *figure;
	perf_unit unit;
	uint64_t size, quick_size, detail;
	unsigned workers[2];    /* unless --workers says otherwise; 0: unused */
	const char *contenders; /* patterns; the serial twin and the topologies are added */
	unsigned rounds;
	bool scales; /* more workers should make it faster */
	struct target targets[MOST_TARGETS];
	bool brief; /* short trials, so that a round's all meet the machine in the same state */
	unsigned conditions;
	const char *without; /* patterns: the twin or topologies that cannot do this work */
};

/* A column of a table, or a series of a chart. */
struct column {
	const char *name;
	const char *forms; /* its contenders, of which the fastest counts */
};

enum {
	LIBRARIES = 6
};
extern const struct column libraries[LIBRARIES]; /* workpool is the first */

/* Each list ends with an entry that has no name. */
extern const struct contender contenders[];
extern const struct row rows[];

/* The sweep has a row for each load and length, which runs the work sweep-LOAD. */
enum {
	SWEEP_LOADS = 3,
	SWEEP_LENGTHS = 6
};
extern const char *const sweep_loads[SWEEP_LOADS];
extern const unsigned sweep_nanoseconds[SWEEP_LENGTHS];

/* The row's name lasts until the program ends. `rate` is that of burn_rate(). */
struct row sweep_row(size_t load, size_t length, unsigned workers, double rate);

#endif
