/* Real computation on a workpool pool, slowed down to a platform's speeds and rates. */
#ifndef FLOW_DEMO_H
#define FLOW_DEMO_H

#include <jansson.h>
#include <stdio.h>
#include <workpool/workpool.h>

#include "flow/simulate/simulate.h"

/* A computation in independent pieces. What it adds up to depends on neither order nor place. */
struct demo_kind {
	const char *name;
	const char *default_output; /* NULL: no file unless one is asked for */
	size_t default_size, max_size;
	/* `size` is the kind's own measure. Each job's work is in seconds at speed 1. */
	void *(*create)(size_t size, uint64_t seed, struct workload *workload);
	size_t result_bytes;
	/* Any worker may call this. Returns the work that the job truly took. */
	double (*compute)(const void *state, size_t job, void *result);
	void (*accept)(void *state, size_t job, const void *result);
	void (*write)(const void *state, FILE *file);
	/* Add the answer to `json`, and print it unless `text` is NULL. */
	void (*describe)(const void *state, json_t *json, FILE *text);
};

/* Their states are released with free(), and so are the jobs. */
extern const struct demo_kind julia_kind, montecarlo_kind, search_kind;

struct demo {
	const struct demo_kind *kind;
	void *state;
	struct scenario scenario; /* each job's true_work is filled in */
	wpool *pool;              /* with a worker for each slot */
	bool throttled;           /* false: compute as fast as the machine does */
};

/* Blocks until all jobs are done. The caller owns the history. */
struct history demo_run(const struct demo *demo);

#endif
