/* wpool-flow's benchmarks. They run in a scratch folder, and each skips rows not selected. */
#ifndef PERF_FLOW_BENCH_H
#define PERF_FLOW_BENCH_H

#include <jansson.h>

#include "harness.h"

void bench_makespans(perf_harness *harness);
void bench_load_test(perf_harness *harness);
void bench_trivial_commands(perf_harness *harness);
void bench_sleeping_jobs(perf_harness *harness);
void bench_demos(perf_harness *harness);
void bench_scale(perf_harness *harness);
void bench_many_slots(perf_harness *harness);
void bench_advice(perf_harness *harness);
void bench_auto_slots(perf_harness *harness);

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Run a program that prints JSON. Returns that, for the caller to release, or NULL on a failure. */
json_t *run_for_json(const char *const *argv, perf_usage *usage);

#endif
