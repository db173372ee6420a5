/*
 * Predictions, from traces that were recorded on two workers together with the times on other
 * pools. `perf-prediction --record` prints new rows.
 */
#include "report/figures.h"
#include "support/pools.h"

TestSuite(prediction, .timeout = TIMEOUT);

static const unsigned pool_sizes[] = {1, 8, 32};

static const struct traced_run {
	const char *name;
	uint64_t times[3];
	struct wp_trace_summary trace;
} runs[] = {
#include "traced_runs.inc"
};

Test(prediction, holds_each_recorded_time_within_a_factor_of_two)
{
	for (const struct traced_run *run = runs; run < runs + sizeof runs / sizeof *runs; run++)
		for (int i = 0; i < 3; i++) {
			struct wp_figures figures = {.workers = 2, .cpus = 2, .trace = run->trace};
			struct wp_prediction range = wp_predict(&figures, pool_sizes[i]);
			cr_assert(range.low <= run->times[i] && run->times[i] <= range.high &&
					  range.high <= 2 * range.low,
				  "%s on %u", run->name, pool_sizes[i]);
		}
}

static struct wp_figures second_of_work(uint64_t span, uint64_t elapsed)
{
	return (struct wp_figures){.workers = 2,
				   .cpus = 2,
				   .trace = {.elapsed = elapsed,
					     .totals.work = 1000000000,
					     .span = {span, span, span, span}}};
}

Test(prediction, gives_blocked_time_to_the_spares)
{
	struct wp_figures figures = second_of_work(1000000, 101000000);
	figures.trace.totals.blocked = figures.trace.totals.work;
	figures.spares = 8;
	struct wp_prediction range = wp_predict(&figures, 2);
	CHECK(range.low <= 100000000 && range.high >= 100000000 && range.high < 200000000);
}

Test(prediction, does_not_promise_away_time_that_the_trace_cannot_explain)
{
	struct wp_figures figures = second_of_work(1000000, 1000000000);
	CHECK(wp_predict(&figures, 2).high >= 1000000000);
	CHECK(wp_predict(&figures, 64).high >= 500000000);
}

Test(prediction, trusts_only_the_floor_of_a_run_that_lacked_cpus)
{
	struct wp_figures figures = second_of_work(400000000, 600000000);
	figures.trace.span[WP_SPAN_FLOOR] = 0;
	CHECK(wp_predict(&figures, 64).low > 300000000);
	figures.trace.totals.without_cpu = 200000000;
	CHECK(wp_predict(&figures, 64).low < 20000000);
}
