/* The part of a report that comes from a trace. */
#include "report/text.h"

enum {
	MOST_PREDICTED = 64,
	NOTABLE_SHARE_PERCENT = 10
};

static int digits_for(uint64_t nanoseconds)
{
	return wp_milliseconds(nanoseconds) < 10 ? 3 : 1;
}

static bool write_share(FILE *out, const struct wp_span_share *share, uint64_t span, bool is_first)
{
	static const char *const others[WP_FIRST_HASH] = {
		[WP_NAME_DELAY] = "delays",
		[WP_NAME_OUTSIDE] = "code outside the pool",
		[WP_NAME_BESIDE] = "a caller that worked or waited beside the pool"};
	unsigned percent = (unsigned)(100 * (double)share->time / (double)span + 0.5);
	const char *other = share->name < WP_FIRST_HASH ? others[share->name] : NULL;
	if (percent < NOTABLE_SHARE_PERCENT || (!other && share->label[0] == '\0'))
		return false;
	fputs(is_first ? "On the span: " : ", ", out);
	if (other)
		fputs(other, out);
	else
		wp_write_label(out, share->label);
	fprintf(out, " %u%%", percent);
	return true;
}

static void write_shares(FILE *out, const struct wp_trace_summary *trace)
{
	unsigned written = 0;
	for (unsigned i = 0; i < WP_PATH_SHARES; i++)
		written +=
			write_share(out, &trace->shares[i], trace->span[WP_SPAN_TIMED], !written);
	if (written)
		fputs(".\n", out);
}

static void write_predictions(FILE *out, const struct wp_figures *figures)
{
	fprintf(out,
		"The trace took %.1f ms. Predicted, with a free CPU for each worker, the same "
		"tasks "
		"and limits,\nand teams that divide their work:\n",
		wp_milliseconds(figures->trace.elapsed));
	for (unsigned workers = 1; workers <= MOST_PREDICTED; workers *= 2) {
		struct wp_prediction time = wp_predict(figures, workers);
		int digits = digits_for(time.high);
		fprintf(out, "%4u worker%s %9.*f to %9.*f ms\n", workers, workers == 1 ? " " : "s",
			digits, wp_milliseconds(time.low), digits, wp_milliseconds(time.high));
	}
}

void wp_write_span(FILE *out, const struct wp_figures *figures)
{
	const struct wp_trace_summary *trace = &figures->trace;
	uint64_t work = wp_summary_work(trace), span = wp_summary_span(trace);
	if (span == 0)
		return;
	bool is_exact = wp_summary_is_exact(trace);
	fprintf(out, "Traced: work %.*f ms, span %s%.*f ms, parallelism %s%.1f.\n",
		digits_for(work), wp_milliseconds(work), is_exact ? "" : "at most ",
		digits_for(span), wp_milliseconds(span), is_exact ? "" : "at least ",
		(double)work / (double)span);
	if (is_exact)
		fputs("That limits the speed-up, unless the program divides its work by the number "
		      "of workers.\n",
		      out);
	if (trace->has_limit && trace->span[WP_SPAN_LOW] > trace->span[WP_SPAN_FLOOR] + span / 4)
		fputs("Limits make up much of that span: a pipeline's slots, max_running or a "
		      "loop's `most`.\n",
		      out);
	write_shares(out, trace);
	/* The bounds hold only where an idle worker can take any ready work. */
	if (!figures->is_static)
		write_predictions(out, figures);
}
