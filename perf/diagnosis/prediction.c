/*
 * Whether the times that a report predicts from a run on two workers hold on others. The tasks
 * sleep, so any machine can run them on many workers.
 */
#include "harness.h"
#include "report/figures.h"
#include "support/shapes.h"

#include <err.h>
#include <inttypes.h>

static const struct program {
	const char *name, *shape; /* see shapes.h */
	long nap_microseconds;
} programs[] = {
	{"tasks", "T100", 4000},
	{"spawns", "S40", 10000},
	{"chain", "C20", 5000},
	{"loop", "L64", 6000},
	{"forks", "F48", 8000},
	{"pipeline", "P80", 5000},
	{"team", "B4 M32", 4000},
	{"loop-in-stage", "O5 L24", 4000},
	{"loops-in-turn", "R6 L12", 5000},
	{"forks-in-tasks", "T4 F24", 4000},
	{"loops-in-chain", "C4 L32", 4000},
	{"chains-in-loop", "L12 C8", 4000},
	{"stages-in-forks", "F6 O4 L4", 4000},
	{"futures-in-serial-group", "Q3 U8 F4", 4000},
	{"spawns-in-pipeline", "P10 R2 S5", 4000},
	{"teams-in-stage", "O3 M32", 4000},
};

static const unsigned pool_sizes[] = {1, 8, 32};
enum {
	SIZES = sizeof pool_sizes / sizeof *pool_sizes
};

/* Returns its time in nanoseconds. With `figures`, the run is traced. */
static double run_program(const struct program *program, unsigned workers, bool is_quick,
			  struct wp_figures *figures)
{
	wpool *pool;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = workers;
	options.no_guests = true;
	if (wpool_create(&pool, &options) || (figures && wpool_trace_start(pool, 0)))
		errx(1, "%s failed", program->name);
	double began = perf_now();
	run_shape(pool, program->shape, program->nap_microseconds / (is_quick ? 20 : 1));
	double seconds = perf_now() - began;
	if (figures)
		wp_figures_read(pool, figures);
	wpool_destroy(pool);
	return 1e9 * seconds;
}

/* As a row of the table in tests/lib/inside/prediction.c. */
static void print_recording(const struct program *program, const struct wp_trace_summary *trace,
			    const double *times)
{
	const struct wp_trace_totals *totals = &trace->totals;
	printf("{\"%s\", {%.0f, %.0f, %.0f},\n", program->name, times[0], times[1], times[2]);
	printf("\t{.elapsed = %" PRIu64 ", .serial = %" PRIu64 ", .without_worker = %" PRIu64
	       ", .handovers = %" PRIu64 ", .step_cost = %" PRIu64 ",\n",
	       trace->elapsed, trace->serial, trace->without_worker, trace->handovers,
	       trace->step_cost);
	printf("\t.span = {%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 "},\n", trace->span[0],
	       trace->span[1], trace->span[2], trace->span[3]);
	printf("\t.totals = {%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
	       ", %" PRIu64 ", %" PRIu64 "}}},\n",
	       totals->work, totals->steps, totals->blocked, totals->overhead, totals->without_cpu,
	       totals->wakes, totals->wake_time);
}

static void check_program(perf_harness *harness, const struct program *program, bool records)
{
	struct wp_figures figures;
	run_program(program, 2, harness->quick, &figures);
	double times[SIZES], widest = 0;
	unsigned inside = 0;
	for (size_t i = 0; i < SIZES; i++) {
		double trials[PERF_MAX_ROUNDS];
		for (unsigned round = 0; round < harness->rounds; round++)
			trials[round] = run_program(program, pool_sizes[i], harness->quick, NULL);
		times[i] = perf_median(trials, harness->rounds);
		struct wp_prediction range = wp_predict(&figures, pool_sizes[i]);
		double low = (double)range.low, high = (double)range.high;
		printf("%-24s %2u workers: %7.1f ms, predicted %7.1f to %7.1f\n", program->name,
		       pool_sizes[i], times[i] / 1e6, low / 1e6, high / 1e6);
		inside += low <= times[i] && times[i] <= high;
		widest = high / low > widest ? high / low : widest;
	}
	if (records)
		print_recording(program, &figures.trace, times);
	harness->compared++;
	perf_target(harness, "times within their range", inside, PERF_AT_LEAST, SIZES);
	perf_target(harness, "widest range, as a factor", widest, PERF_AT_MOST, 2);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	(void)arg;
	*(bool *)state->input |= key == 'R';
	return key == 'R' ? 0 : ARGP_ERR_UNKNOWN;
}

int main(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{"record", 'R', NULL, 0, "Print each program's figures, as C for the tests", 0},
		{0}};
	bool records = false;
	perf_harness harness;
	perf_init(&harness, argc, argv, &(struct argp){.options = options, .parser = parse_option},
		  &records);
	for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
		if (perf_selected(&harness, programs[i].name))
			check_program(&harness, &programs[i], records);
	return perf_finish(&harness);
}
