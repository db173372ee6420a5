/* How the time and memory of `simulate`, with its what-if test, grow with jobs and slots. */
#include <math.h>
#include <stdio.h>

#include "bench.h"
#include "common/alloc.h"
#include "common/output.h"
#include "instances.h"

enum {
	NODES = 100
};

#define LINKS ", \"send_rate\": 8e6, \"return_rate\": 8e6"

static const struct row {
	const char *name;
	enum kind kind;
	const char *rates; /* members of each node */
} rows[] = {
	{"scale/uniform", KIND_COMPUTE, ""},
	{"scale/heavy-tail", KIND_HEAVY_TAIL, ""},
	{"scale/links", KIND_COMPUTE, LINKS},
};

struct simulation {
	const char *jobs;
	double peak_bytes, over_bound;
};

static void write_jobs(const char *path, enum kind kind, size_t count)
{
	FILE *table = output_open(path);
	uint64_t random = 1;

	fputs("id,work,input_bytes,output_bytes\n", table);
	for (size_t i = 0; i < count; i++) {
		struct job job = draw_job(kind, &random);

		fprintf(table, "j%zu,%.2f,%.0f,%.0f\n", i, job.work, job.bytes[SEND],
			job.bytes[RETURN]);
	}
	output_close(table);
}

static void write_platform(int nodes, const char *rates)
{
	FILE *platform = output_open("scale.json");

	fputs("{\"nodes\": [", platform);
	for (int i = 0; i < nodes; i++)
		fprintf(platform, "%s{\"speed\": %d%s}", i ? ", " : "", 1 + i % 8, rates);
	fputs("]}", platform);
	output_close(platform);
}

static bool run_simulation(void *arg, perf_trial *trial)
{
	struct simulation *simulation = arg;
	perf_usage usage = {0};
	json_t *json = run_for_json(
		ARGV(PROGRAM, "simulate", simulation->jobs, "--platform=scale.json", "--json"),
		&usage);
	double makespan, bound;
	bool understood =
		json_unpack(json, "{sF sF}", "makespan", &makespan, "lower_bound", &bound) == 0;

	json_decref(json);
	trial->value = usage.seconds;
	simulation->peak_bytes = fmax(simulation->peak_bytes, usage.peak_bytes);
	simulation->over_bound = understood ? makespan / bound : NAN;
	return understood && makespan >= bound * (1 - 1e-9);
}

void bench_scale(perf_harness *harness)
{
	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
		size_t count = harness->quick ? 10 : 10000;
		struct simulation few = {"few.csv", NAN, NAN}, many = {"many.csv", NAN, NAN};
		perf_contender all[] = {{.name = "10000", .run = run_simulation, .arg = &few},
					{.name = "100000", .run = run_simulation, .arg = &many}};

		if (!perf_selected(harness, row->name))
			continue;
		write_platform(NODES, row->rates);
		write_jobs(few.jobs, row->kind, count);
		write_jobs(many.jobs, row->kind, 10 * count);
		perf_compare(harness, row->name, PERF_SECONDS, all, COUNT_OF(all));
		perf_target(harness, "time of ten times the jobs, as a multiple",
			    all[1].median / all[0].median, PERF_AT_MOST, 15);
		perf_target(harness, "peak memory in MB", many.peak_bytes / 1e6, PERF_AT_MOST, 200);
	}
}

void bench_many_slots(perf_harness *harness)
{
	for (int nodes = 1024; nodes <= MAX_SLOTS; nodes *= 4) {
		struct simulation simulation = {"few.csv", NAN, NAN};
		perf_contender one = {.name = "10000", .run = run_simulation, .arg = &simulation};
		char row[32];

		snprintf(row, sizeof(row), "slots/%d", nodes);
		if (!perf_selected(harness, row))
			continue;
		write_platform(nodes, LINKS);
		write_jobs(simulation.jobs, KIND_COMPUTE, harness->quick ? 10 : 10000);
		perf_compare(harness, row, PERF_SECONDS, &one, 1);
		perf_target(harness, "seconds", one.median, PERF_AT_MOST, 2);
		perf_target(harness, "makespan over the lower bound", simulation.over_bound,
			    PERF_AT_MOST, 1.1);
	}
}
