/* A row for each node, in the order in which they get the message. */
#include <stdlib.h>

#include "broadcast/commands/report.h"
#include "common/alloc.h"
#include "common/chart.h"
#include "common/output.h"

enum {
	SENDING,
	RECEIVING
};

static const struct gantt_kind kinds[] = {
	[SENDING] = {.name = "sending"},
	[RECEIVING] = {.name = "receiving", .color = "#b5d9f0"},
};

static int by_arrival(const void *first, const void *second)
{
	const struct transfer *a = first, *b = second;

	return a->end != b->end ? (a->end > b->end) - (a->end < b->end) : a->to - b->to;
}

/* The caller frees the result. */
static size_t *row_of_each_node(const struct plan *plan)
{
	size_t count = (size_t)plan->schedule.count;
	size_t *rows = xcalloc((size_t)plan->network->nodes, sizeof *rows);
	struct transfer *arrivals = xmalloc(count, sizeof *arrivals);

	for (size_t i = 0; i < count; i++)
		arrivals[i] = plan->schedule.transfers[i];
	qsort(arrivals, count, sizeof *arrivals, by_arrival);
	for (size_t i = 0; i < count; i++)
		rows[arrivals[i].to] = i + 1;
	free(arrivals);
	return rows;
}

/* Two for each transfer. The caller frees them, and their labels. */
static struct gantt_bar *make_bars(const struct plan *plan, const struct replay *replay,
				   const size_t *row_of)
{
	const struct network *network = plan->network;
	struct gantt_bar *bars = xmalloc(2 * (size_t)plan->schedule.count, sizeof *bars);
	struct gantt_bar *bar = bars;

	for (int i = 0; i < plan->schedule.count; i++) {
		const struct transfer *transfer = &plan->schedule.transfers[i];
		double start =
			replay ? replay->transfers[i].start : time_value(network, transfer->start);
		double end = replay ? replay->transfers[i].end : time_value(network, transfer->end);

		*bar++ = (struct gantt_bar){row_of[transfer->from], SENDING, start, end,
					    xasprintf("to %s", network->names[transfer->to])};
		*bar++ = (struct gantt_bar){row_of[transfer->to], RECEIVING, start, end,
					    xasprintf("from %s", network->names[transfer->from])};
	}
	return bars;
}

static void draw(FILE *svg, const struct plan *plan, bool replayed, struct gantt_chart chart)
{
	const struct network *network = plan->network;
	char *title = plan_title(plan, replayed);
	char *completion = xasprintf("planned completion, %s",
				     time_rounded(network, plan->schedule.completion).text);
	char *bound = xasprintf("lower bound, %s", time_rounded(network, plan->lower_bound).text);
	const struct gantt_mark marks[] = {
		{completion, time_value(network, plan->schedule.completion)},
		{bound, time_value(network, plan->lower_bound)},
	};

	chart.title = title;
	chart.marks = marks;
	chart.mark_count = plan->lower_bound < plan->schedule.completion ? 2 : 1;
	gantt_chart_write(svg, &chart);
	free(title);
	free(completion);
	free(bound);
}

void plan_write_gantt(const char *path, const struct plan *plan, const struct replay *replay)
{
	const struct network *network = plan->network;
	size_t *row_of = row_of_each_node(plan), bar_count = 2 * (size_t)plan->schedule.count;
	const char **rows = xmalloc((size_t)network->nodes, sizeof *rows);
	struct gantt_bar *bars = make_bars(plan, replay, row_of);
	char *time_label = time_axis_label(network);
	FILE *svg = output_open(path);

	for (int nth = 0; nth <= plan->schedule.count; nth++) {
		int node = nth_informed(&plan->schedule, nth);

		rows[row_of[node]] = network->names[node];
	}
	draw(svg, plan, replay != NULL,
	     (struct gantt_chart){
		     .time_label = time_label,
		     .row_label = "node",
		     .rows = rows,
		     .row_count = (size_t)plan->schedule.count + 1,
		     .kinds = kinds,
		     .kind_count = COUNT_OF(kinds),
		     .bars = bars,
		     .bar_count = bar_count,
	     });
	output_close(svg);
	for (size_t i = 0; i < bar_count; i++)
		free((char *)bars[i].label);
	free(bars);
	free(time_label);
	free(rows);
	free(row_of);
}
