/* Questions about a run that need no real one. Any thread may ask them; none does I/O. */
#ifndef FLOW_SIMULATE_H
#define FLOW_SIMULATE_H

#include <workpool/base.h>

#include "flow/schedule/scheduler.h"

struct scenario {
	struct workload workload;
	const struct platform *platform;
	struct strategy strategy;
};

/* The caller owns the history. */
struct history simulate(const struct scenario *scenario);

double simulate_makespan(const struct scenario *scenario);

struct variant {
	struct scenario scenario;
	double makespan;
};

/*
 * The what-if test: simulate a scenario, and find the seconds that doubling each resource would
 * save. The variants get their makespans too. All of this runs in parallel on the pool. The caller
 * owns the scenario's history.
 */
struct history what_if(wpool *pool, const struct scenario *scenario, double savings[RESOURCES],
		       struct variant *variants, size_t variant_count);

struct observation {
	struct workload workload; /* a job that did not run costs nothing */
	struct platform platform;
};

/* The scenario of a real run, with the speeds and the work that its history shows. */
struct observation observe(const struct scenario *given, const struct history *history);
void observation_free(struct observation *observation);

/* No policy can finish sooner than this. */
double lower_bound(struct workload workload, const struct platform *platform);

#endif
