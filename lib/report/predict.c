/*
 * What a traced run would take on other numbers of workers, each with a CPU of its own. No schedule
 * beats the span or an even share of the work, and one that leaves no worker idle beside ready work
 * takes at most their sum (Graham, 1966).
 */
#include "report/figures.h"

/* No two runs are alike, so the ends move out by these factors, or less if the range is wide. */
#define USUAL_MARGIN 1.1
#define UPPER_MARGIN 1.25
#define LEAST_MARGIN 1.03

/* A run was disturbed if its waits for a CPU exceed the work divided by this. */
enum {
	DISTURBED_PART = 20
};

static double longer(double a, double b)
{
	return a > b ? a : b;
}

/* The share of the work for which each worker is occupied. Spares take on the blocked part. */
static double share_of_work(const struct wp_figures *figures, unsigned workers)
{
	const struct wp_trace_totals *totals = &figures->trace.totals;
	double unblocked = (double)wp_less(totals->work, totals->blocked) / (double)totals->work;
	return longer(unblocked / workers, 1.0 / (workers + figures->spares));
}

static double lower_bound(const struct wp_figures *figures, unsigned workers)
{
	const struct wp_trace_summary *trace = &figures->trace;
	uint64_t work = wp_less(trace->totals.work, trace->totals.steps * trace->step_cost);
	/* A team's member that lacks a CPU leaves its share to the others, which then looks serial.
	 */
	bool was_disturbed = trace->totals.without_cpu > work / DISTURBED_PART && !trace->has_limit;
	return longer((double)trace->span[was_disturbed ? WP_SPAN_FLOOR : WP_SPAN_LOW],
		      (double)trace->serial + (double)work * share_of_work(figures, workers));
}

/* Any handover on the span may need a wake, but the run's own length limits what they all cost. */
static uint64_t cost_of_wakes(const struct wp_trace_summary *trace)
{
	uint64_t each = trace->totals.wake_time / wp_most(trace->totals.wakes, 1);
	return wp_least(trace->handovers * each, wp_less(trace->elapsed, trace->span[WP_SPAN_LOW]));
}

static double upper_bound(const struct wp_figures *figures, unsigned workers)
{
	const struct wp_trace_summary *trace = &figures->trace;
	uint64_t span = trace->span[WP_SPAN_HIGH];
	uint64_t off_span = wp_less(trace->totals.work + trace->totals.overhead,
				    wp_less(span, trace->without_worker));
	double sum = (double)(span + (workers > 1 ? cost_of_wakes(trace) : 0)) +
		     (double)off_span * share_of_work(figures, workers);
	/* Only on a larger pool would teams be larger than they were. */
	return workers > figures->workers ? sum : longer(sum, (double)trace->span[WP_SPAN_TIMED]);
}

/* A trace does not see all that holds work back: tasks for one worker, say, or a priority window.
 */
static double unexplained_time(const struct wp_figures *figures)
{
	const struct wp_trace_summary *trace = &figures->trace;
	double expected = USUAL_MARGIN * upper_bound(figures, figures->workers);
	return longer((double)wp_less(trace->elapsed, trace->totals.without_cpu) - expected, 0);
}

struct wp_prediction wp_predict(const struct wp_figures *figures, unsigned workers)
{
	double lower = lower_bound(figures, workers);
	double unexplained = unexplained_time(figures);
	double upper = longer(upper_bound(figures, workers) + unexplained, lower);
	double low = lower / USUAL_MARGIN, high = upper * UPPER_MARGIN;
	/* The sum is nearly twice the lower bound at worst, and only the worst order reaches it. */
	const uint64_t *span = figures->trace.span;
	bool is_sure = span[WP_SPAN_HIGH] <= span[WP_SPAN_LOW] + span[WP_SPAN_LOW] / 2;
	if (unexplained == 0 && high > 2 * low &&
	    upper <= 2 * lower * (is_sure ? USUAL_MARGIN : 1 / LEAST_MARGIN)) {
		low = longer(low, USUAL_MARGIN * upper / 2);
		low = low < lower / LEAST_MARGIN ? low : lower / LEAST_MARGIN;
		return (struct wp_prediction){(uint64_t)low, 2 * (uint64_t)low};
	}
	return (struct wp_prediction){(uint64_t)low, (uint64_t)high};
}
