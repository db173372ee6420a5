/* Questions about a run that need no real one. Any thread may ask them; none does I/O. */
#ifndef FLOW_SIMULATE_H
#define FLOW_SIMULATE_H

#include "flow/schedule/scheduler.h"

struct scenario {
	struct workload workload;
	const struct platform *platform;
	struct strategy strategy;
};

/* The caller owns the history. */
struct history simulate(const struct scenario *scenario);

double simulate_makespan(const struct scenario *scenario);

/* The what-if test: the seconds of `makespan`, the simulated one, that doubling each would save. */
void what_if(const struct scenario *scenario, double makespan, double savings[RESOURCES]);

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
