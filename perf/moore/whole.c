/* Peak memory, and growth with the graph, of the program itself. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "common/alloc.h"

struct job {
	const char *graph[2]; /* the arguments that name it */
	const char *scratch;  /* a file for the result */
	enum {
		PEAK_BYTES,
		SOLVE_SECONDS,
		ALL_SECONDS
	} figure;
	double allowed_bytes; /* set by a run */
};

static bool run_job(void *arg, perf_trial *trial)
{
	struct job *job = arg;
	const char *argv[] = {PROGRAM, job->graph[0], job->graph[1], "--workers=2", "--json", NULL};
	perf_usage usage;
	double vertices, arcs, solve_seconds;

	if (!perf_child_exec(argv, job->scratch, &usage))
		return false;

	json_t *result = json_load_file(job->scratch, 0, NULL);
	int status = json_unpack(result, "{sF sF sF}", "vertices", &vertices, "arcs", &arcs,
				 "solve_seconds", &solve_seconds);

	json_decref(result);
	if (status != 0)
		return false;
	job->allowed_bytes = 32 * arcs + 40 * vertices;
	trial->value = job->figure == PEAK_BYTES      ? usage.peak_bytes
		       : job->figure == SOLVE_SECONDS ? solve_seconds
						      : usage.seconds;
	return true;
}

static void measure_memory(perf_harness *harness, const char *row, struct job job)
{
	perf_contender program = {.name = "auto", .run = run_job, .arg = &job};

	if (perf_compare(harness, row, PERF_BYTES, &program, 1))
		perf_target(harness, "share of 32 bytes an arc and 40 a vertex",
			    program.best / job.allowed_bytes, PERF_AT_MOST, 1);
}

static void measure_growth(perf_harness *harness, const char *row, struct job job, double limit)
{
	struct job tenfold = job;
	perf_contender all[] = {
		{.name = "grid", .run = run_job, .arg = &job},
		{.name = "tenfold", .run = run_job, .arg = &tenfold},
	};

	tenfold.graph[1] = harness->quick ? "grid:190x190" : "grid:3163x3163";
	if (perf_compare(harness, row, job.figure == PEAK_BYTES ? PERF_BYTES : PERF_SECONDS, all,
			 2))
		perf_target(harness, "growth", all[1].best / all[0].best, PERF_AT_MOST, limit);
}

void bench_whole_runs(struct bench *bench, const char *grid_file)
{
	perf_harness *harness = &bench->harness;
	char *scratch = xasprintf("%s.json", grid_file);
	struct job job = {.graph = {"--generate", grid_shape(bench)}, .scratch = scratch};
	struct job file = {.graph = {grid_file, "--verify"}, .scratch = scratch};
	struct job kron = {.graph = {"--generate", harness->quick ? "kron:8" : "kron:20"},
			   .scratch = scratch};
	unsigned rounds = harness->rounds;

	harness->rounds = 1;
	measure_memory(harness, "memory-file", file);
	measure_memory(harness, "memory-kron", kron);
	measure_growth(harness, "tenfold-memory", job, 11);
	harness->rounds = rounds;
	job.figure = SOLVE_SECONDS;
	measure_growth(harness, "tenfold-solve", job, 20);
	job.figure = ALL_SECONDS;
	measure_growth(harness, "tenfold-run", job, 20);
	remove(scratch);
	free(scratch);
}
