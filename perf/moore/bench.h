/* The parts of wpool-moore's benchmark. */
#ifndef PERF_MOORE_BENCH_H
#define PERF_MOORE_BENCH_H

#include "harness.h"
#include "moore/generate.h"
#include "moore/solve/solve.h"

enum {
	WORKERS = 2
};

struct bench {
	perf_harness harness;
	wpool *pool;
};

static inline const char *grid_shape(const struct bench *bench)
{
	return bench->harness.quick ? "grid:60x60" : "grid:1000x1000";
}

struct graph make_graph(const struct bench *bench, struct recipe recipe);

/* Runs the program, whose peak memory would include the caller's: call it first. */
void bench_whole_runs(struct bench *bench, const char *grid_file);

void bench_loading(struct bench *bench, const char *grid_file);
void bench_solving(struct bench *bench);
void bench_queries(struct bench *bench); /* needs Boost */

#endif
