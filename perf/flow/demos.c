/* Whether real computation on a throttled platform goes as its simulation does. */
#include <math.h>
#include <stdio.h>

#include "bench.h"
#include "common/alloc.h"
#include "common/output.h"

/* Four nodes with speeds 1, 1, 2 and 4, and totals that make each resource the bottleneck. */
static const struct row {
	const char *name, *demo;
	double send_rate, return_rate;
} rows[] = {
	{"demo/julia-compute", "julia", 1e6, 20e6},
	{"demo/julia-return", "julia", 1e6, 1e6},
	{"demo/montecarlo-compute", "montecarlo", 1e6, 1e6},
	{"demo/montecarlo-send", "montecarlo", 1000, 1e6},
	{"demo/search-send", "search", 20e6, 1e6},
};

struct demo_run {
	const char *const *argv;
	double worst_gap; /* from the simulated makespan, as a share of it */
	unsigned other_bottlenecks;
};

static bool run_demo(void *arg, perf_trial *trial)
{
	struct demo_run *run = arg;
	perf_usage usage;
	json_t *json = run_for_json(run->argv, &usage);
	json_t *bottleneck, *predicted;
	double simulated;
	bool understood = json_unpack(json, "{sF so s{sF so}}", "makespan", &trial->value,
				      "bottleneck", &bottleneck, "simulated", "makespan",
				      &simulated, "bottleneck", &predicted) == 0;

	if (understood) {
		run->worst_gap = fmax(run->worst_gap, fabs(trial->value / simulated - 1));
		run->other_bottlenecks += !json_equal(bottleneck, predicted);
	}
	json_decref(json);
	return understood;
}

void bench_demos(perf_harness *harness)
{
	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
		FILE *platform = output_open("demo.json");
		struct demo_run run = {.argv = ARGV(PROGRAM, "demo", row->demo,
						    "--platform=demo.json", "--json",
						    harness->quick ? "--size=8" : NULL)};
		perf_contender demo = {.name = "makespan", .run = run_demo, .arg = &run};

		fprintf(platform,
			"{\"send_rate\": %g, \"return_rate\": %g, "
			"\"nodes\": [{}, {}, {\"speed\": 2}, {\"speed\": 4}]}",
			row->send_rate, row->return_rate);
		output_close(platform);
		if (!perf_compare(harness, row->name, PERF_SECONDS, &demo, 1) || isnan(demo.median))
			continue;
		perf_target(harness, "worst gap from the simulated makespan, in percent",
			    100 * run.worst_gap, PERF_AT_MOST, 15);
		perf_target(harness, "runs whose bottleneck is not the simulated one",
			    run.other_bottlenecks, PERF_AT_MOST, 0);
	}
}
