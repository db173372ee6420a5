/* The Gantt chart: a row for the bottleneck over time, unless all is local; then one a slot. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "flow/report/report.h"

/* The first three are numbered as the resources are, and so are the last three. */
enum kind {
	KIND_CANCELLED = RESOURCES,
	KIND_FAILED,
	KIND_BOUND,
	KINDS = KIND_BOUND + RESOURCES
};

static const struct gantt_kind kinds[KINDS] = {
	[SEND] = {"send", "#e69f00", 0, 0.2},
	[COMPUTE] = {"compute", "#0072b2", 0.2, 0.8},
	[RETURN] = {"return", "#009e73", 0.8, 1},
	[KIND_CANCELLED] = {"cancelled", "#aaaaaa", 0.2, 0.8},
	[KIND_FAILED] = {"failed", "#d55e00", 0.2, 0.8},
	[KIND_BOUND + SEND] = {"send-bound", "#f3cf80", 0, 0},
	[KIND_BOUND + COMPUTE] = {"compute-bound", "#99c7e0", 0, 0},
	[KIND_BOUND + RETURN] = {"return-bound", "#8cd3c0", 0, 0},
};

struct bars {
	struct gantt_bar *items;
	size_t count, capacity;
};

static void add_bar(struct bars *bars, struct gantt_bar bar)
{
	if (bar.end <= bar.start)
		return;
	bars->items = xgrow(bars->items, &bars->capacity, bars->count + 1, sizeof(bar));
	bars->items[bars->count++] = bar;
}

static void add_attempt(struct bars *bars, const struct report *report,
			const struct attempt *attempt)
{
	const char *name = report->texts ? job_name(&report->texts[attempt->job]) : "";
	size_t computing = attempt->outcome == SUCCEEDED ? COMPUTE
			   : attempt->outcome == FAILED  ? KIND_FAILED
							 : KIND_CANCELLED;
	const size_t kind_of[STAGES] = {
		[SENDING] = SEND, [COMPUTING] = computing, [RETURNING] = RETURN};

	for (enum stage stage = SENDING; stage <= attempt->stage; stage++)
		if (report->is_local ? stage == COMPUTING : stage != WAITING)
			add_bar(bars, (struct gantt_bar){
					      attempt->slot + !report->is_local, kind_of[stage],
					      attempt->began[stage], attempt_left(attempt, stage),
					      stage == COMPUTING && *name ? name : NULL});
}

static struct bars collect_bars(const struct report *report)
{
	const struct history *history = report->history;
	struct bars bars = {0};

	for (size_t i = 0; !report->is_local && i < history->phase_count; i++) {
		const struct phase *phase = &history->phases[i];
		double end = i + 1 < history->phase_count ? phase[1].start : history->makespan;

		add_bar(&bars, (struct gantt_bar){0, KIND_BOUND + phase->bottleneck, phase->start,
						  end, resource_names[phase->bottleneck]});
	}
	for (size_t i = 0; i < history->attempt_count; i++)
		add_attempt(&bars, report, &history->attempts[i]);
	return bars;
}

/* The legend has only the kinds that there are bars of. Returns their number. */
static size_t keep_used_kinds(struct bars *bars, struct gantt_kind used[KINDS])
{
	size_t count = 0;

	for (size_t kind = 0; kind < KINDS; kind++) {
		bool is_used = false;

		for (struct gantt_bar *bar = bars->items; bar && bar < bars->items + bars->count;
		     bar++) {
			is_used |= bar->kind == kind;
			bar->kind = bar->kind == kind ? count : bar->kind;
		}
		used[count] = kinds[kind];
		count += is_used;
	}
	return count;
}

static char **name_rows(const struct platform *platform)
{
	char **rows = xmalloc(platform_slots(platform) + 1, sizeof(char *));
	size_t count = 0;

	rows[count++] = xstrdup("bottleneck");
	for (const struct node *node = platform->nodes;
	     node < platform->nodes + platform->node_count; node++)
		for (size_t k = 0; k < node->slots; k++)
			rows[count++] = node->slots == 1 ? xstrdup(node->name)
							 : xasprintf("%s/%zu", node->name, k + 1);
	return rows;
}

void report_gantt(FILE *svg, const struct report *report)
{
	const struct scenario *scenario = &report->scenario;
	size_t row_count = platform_slots(scenario->platform) + 1;
	char **rows = name_rows(scenario->platform);
	struct bars bars = collect_bars(report);
	struct gantt_mark bound = {"lower bound", report->lower_bound};
	struct gantt_kind used[KINDS];
	size_t kind_count = keep_used_kinds(&bars, used);
	char *title = xasprintf(
		"%zu jobs under %s%s: makespan %s%s%s", scenario->workload.count,
		policy_names[scenario->strategy.policy], scenario->strategy.copies ? "+copy" : "",
		format_seconds(report->history->makespan).text,
		report->is_local ? "" : ", bottleneck ",
		report->is_local ? "" : resource_names[greatest_resource(report->savings)]);

	gantt_chart_write(
		svg, &(struct gantt_chart){.title = title,
					   .time_label = "time (s)",
					   .row_label = "slot",
					   .rows = (const char *const *)rows + report->is_local,
					   .row_count = row_count - report->is_local,
					   .kinds = used,
					   .kind_count = kind_count,
					   .bars = bars.items,
					   .bar_count = bars.count,
					   .marks = &bound,
					   .mark_count = !isnan(bound.time)});
	for (size_t i = 0; i < row_count; i++)
		free(rows[i]);
	free(rows);
	free(bars.items);
	free(title);
}
