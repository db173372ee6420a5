/* Whether the advice comes true, and whether --slots auto finds the number. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <workpool/pool.h>

#include "bench.h"
#include "common/alloc.h"
#include "common/output.h"
#include "common/random.h"

struct row {
	const char *name;
	double jobs, slots; /* for each CPU, unless they share a lock */
	double cpu, sleep;  /* seconds of a job */
	double computing;   /* if not 0, this share only computes, and the rest only sleep */
	bool locked;
};

struct timed_run {
	char slots[32];
	double saving; /* predicted for more slots, or NAN */
};

static double scale_of(const struct row *row)
{
	return row->locked ? 1 : wpool_usable_cpus();
}

static void write_jobs(const perf_harness *harness, const struct row *row)
{
	FILE *list = output_open("tuning");
	size_t count = harness->quick ? 2 : (size_t)(row->jobs * scale_of(row));
	double length = harness->quick ? 0.001 : 1;
	uint64_t random = 1;

	for (size_t i = 0; i < count; i++) {
		bool computes = random_unit(&random) < row->computing;

		fprintf(list, "%s" JOB " %g %g\n", row->locked ? "flock lock " : "",
			row->computing && !computes ? 0 : length * row->cpu,
			computes ? 0 : length * row->sleep);
	}
	output_close(list);
}

static struct timed_run with_slots(double slots)
{
	struct timed_run run = {.saving = NAN};

	snprintf(run.slots, sizeof(run.slots), "%.0f", fmin(ceil(slots), 512));
	return run;
}

static bool run_list(void *arg, perf_trial *trial)
{
	struct timed_run *run = arg;
	perf_usage usage;
	json_t *json = run_for_json(
		ARGV(PROGRAM, "run", "tuning", "-q", "--json", "-j", run->slots), &usage);
	const char *advice = json_string_value(json_object_get(json, "advice"));
	bool understood = json_unpack(json, "{sF}", "makespan", &trial->value) == 0;

	if (advice && strcmp(advice, "more slots") == 0)
		run->saving = json_number_value(json_object_get(json, "advice_saving"));
	json_decref(json);
	return understood;
}

void bench_advice(perf_harness *harness)
{
	static const struct row rows[] = {
		{"advice/sleeping", 8, 1, 0, 0.2, 0, false},
		{"advice/tenth-cpu", 16, 4, 0.05, 0.45, 0, false},
		{"advice/half-cpu", 16, 1, 0.1, 0.1, 0, false},
		{"advice/cpu", 8, 0.5, 0.1, 0, 0, false},
	};

	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
		double slots = ceil(row->slots * scale_of(row));
		struct timed_run runs[] = {with_slots(slots), with_slots(2 * slots)};
		perf_contender all[] = {{.name = "as given", .run = run_list, .arg = &runs[0]},
					{.name = "as advised", .run = run_list, .arg = &runs[1]}};

		write_jobs(harness, row);
		if (perf_selected(harness, row->name) &&
		    perf_compare(harness, row->name, PERF_SECONDS, all, COUNT_OF(all)))
			perf_target(
				harness, "error of the predicted saving, in percent",
				100 * fabs(runs[0].saving / (all[0].median - all[1].median) - 1),
				PERF_AT_MOST, 25);
	}
}

/* Each takes about 20 s on its fixed slots, which just fill the cores, the lock or the ceiling. */
void bench_auto_slots(perf_harness *harness)
{
	static const struct row rows[] = {
		{"auto/cpu", 100, 1, 0.2, 0, 0, false},
		{"auto/sleeping", 2500, 256, 0, 2, 0, false},
		{"auto/mix", 320, 32, 0.2, 1, 0.3, false},
		{"auto/lock", 380, 2, 0, 0.05, 0, true},
	};

	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
		struct timed_run runs[] = {{.slots = "auto"},
					   with_slots(row->slots * scale_of(row))};
		perf_contender all[] = {{.name = "auto", .run = run_list, .arg = &runs[0]},
					{.name = "fixed", .run = run_list, .arg = &runs[1]}};

		write_jobs(harness, row);
		if (perf_selected(harness, row->name) &&
		    perf_compare(harness, row->name, PERF_SECONDS, all, COUNT_OF(all)))
			perf_target(harness, "time over that of the fixed slots",
				    all[0].median / all[1].median, PERF_AT_MOST, 1.2);
	}
}
