/* wpool-flow's benchmarks. They run in a scratch folder, and each skips rows not selected. */
#ifndef PERF_FLOW_BENCH_H
#define PERF_FLOW_BENCH_H

#include <jansson.h>

#include "harness.h"

void bench_makespans(perf_session *session);
void bench_load_test(perf_session *session);
void bench_trivial_commands(perf_session *session);
void bench_sleeping_jobs(perf_session *session);
void bench_demos(perf_session *session);
void bench_scale(perf_session *session);

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Run a program that prints JSON. Returns that, for the caller to release, or NULL on a failure. */
json_t *run_for_json(const char *const *argv, perf_usage *usage);

#endif
