/* Draws the results. A chart is left out if none of its rows was measured. */
#include "results.h"

#include "common/alloc.h"
#include "common/chart.h"
#include "common/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_chart(const char *folder, const char *prefix, const char *name)
{
	char *path = xasprintf("%s/%s%s.svg", folder, prefix, name);
	FILE *svg = output_open(path);

	free(path);
	return svg;
}

/* The chart's series are the libraries. */
static void write_bars(struct bar_chart chart, const char *folder, const char *name)
{
	const char *series[LIBRARIES];

	if (!chart.group_count)
		return;
	for (size_t i = 0; i < LIBRARIES; i++)
		series[i] = libraries[i].name;
	chart.series = series;
	FILE *svg = open_chart(folder, "", name);

	bar_chart_write(svg, &chart);
	output_close(svg);
}

/* A peer's bar is workpool's time times the ratio in the tables, so that the two cannot disagree.
 */
static void write_headline(const struct results *results, const char *folder)
{
	enum {
		GROUPS = 3,
		SERIES = LIBRARIES - 1 /* pthreadpool has no tasks */
	};
	static const char *const names[GROUPS] = {"fib", "spawn", "submit"};
	static const char *const labels[GROUPS] = {"fork and join, 1 worker", "spawn, 1 worker",
						   "submit, 2 workers"};
	const char *groups[GROUPS];
	double values[GROUPS * SERIES], *value = values;
	struct bar_chart chart = {.title = "The cost of a task (shorter is better)",
				  .value_label = "time a task (ns)",
				  .groups = groups,
				  .series_count = SERIES,
				  .values = values};

	for (size_t i = 0; i < GROUPS; i++) {
		const struct result *result = find_result(results, names[i], i < 2 ? 1 : 2);

		if (!result)
			continue;
		groups[chart.group_count++] = labels[i];
		double ours = *value++ = lowest_median(result, libraries[0].forms) * 1e9;

		for (size_t peer = 1; peer < SERIES; peer++)
			*value++ = ours *
				   leaders_ratio(result, libraries[peer].forms, libraries[0].forms);
	}
	write_bars(chart, folder, "headline");
}

static void write_peers(const struct results *results, const char *folder)
{
	const char **groups = xcalloc(results->count, sizeof *groups);
	double *values = xcalloc(results->count * LIBRARIES, sizeof *values);
	struct bar_chart chart = {.title = "Each library beside workpool (shorter is better)",
				  .value_label = "its figure over workpool's",
				  .groups = groups,
				  .series_count = LIBRARIES,
				  .values = values,
				  .log_scale = true};

	for (size_t i = 0; i < results->count; i++) {
		const struct result *result = &results->all[i];
		double *bars = values + chart.group_count * LIBRARIES;
		size_t shown = 0;

		for (size_t library = 0; library < LIBRARIES; library++) {
			bars[library] =
				leaders_ratio(result, libraries[library].forms, libraries[0].forms);
			shown += isfinite(bars[library]) != 0;
		}
		if (shown > 1)
			groups[chart.group_count++] = result->label;
	}
	write_bars(chart, folder, "peers");
	free(groups);
	free(values);
}

/* The storage behind one plot. */
struct curves {
	struct plot_series series[MOST_CONTENDERS];
	struct plot_point *points; /* the caller frees them */
};

/* A line for each contender: its speed-up over the serial twin in steps[i], drawn at xs[i]. */
static void plot_speed_ups(struct line_plot *plot, struct curves *curves,
			   const struct result *const *steps, const double *xs, size_t count)
{
	curves->points = xcalloc(count * MOST_CONTENDERS, sizeof *curves->points);
	plot->series = curves->series;
	plot->y_label = "speed-up over the serial twin";
	for (size_t entry = 0; entry < steps[0]->entry_count; entry++) {
		const char *name = steps[0]->entries[entry].name;
		struct plot_point *line = curves->points + entry * count;

		if (perf_matches("serial,real-calls*,distributed-*", name))
			continue;
		for (size_t i = 0; i < count; i++) {
			line[i].x = xs[i];
			line[i].y = leaders_ratio(steps[i], "serial", name);
		}
		curves->series[plot->series_count++] =
			(struct plot_series){name, line, .count = count};
	}
}

/* Returns how many results, from `first` on, belong to its row. */
static size_t write_scaling(const struct result *first, size_t left, const char *folder)
{
	const struct result **steps = xcalloc(left, sizeof(const struct result *));
	double *workers = xcalloc(left, sizeof *workers);
	size_t count = 0;

	for (; count < left && strcmp(first[count].row.name, first->row.name) == 0; count++) {
		steps[count] = &first[count];
		workers[count] = first[count].workers;
	}
	if (count > 1 && first->row.scales && !isnan(lowest_median(first, "serial"))) {
		struct line_plot plot = {.title = first->row.name, .x_label = "workers"};
		struct curves curves;
		FILE *svg = open_chart(folder, "scaling-", first->row.name);

		plot_speed_ups(&plot, &curves, steps, workers, count);
		line_plot_write(svg, &plot);
		output_close(svg);
		free(curves.points);
	}
	free(steps);
	free(workers);
	return count;
}

/* Returns false, with nothing to free, unless two of the load's lengths were measured. */
static bool plot_load(struct line_plot *plot, struct curves *curves, const struct results *results,
		      size_t load, unsigned workers)
{
	static const char *const titles[SWEEP_LOADS] = {
		"Equal tasks, submitted from outside",
		"Skewed tasks, submitted from outside",
		"Equal tasks that spawn each other",
	};
	const struct result *steps[SWEEP_LENGTHS];
	double lengths[SWEEP_LENGTHS];
	size_t count = 0;

	for (size_t length = 0; length < SWEEP_LENGTHS; length++) {
		steps[count] = find_result(results, sweep_row(load, length, 0, 0).name, workers);
		if (steps[count] && !isnan(lowest_median(steps[count], "serial")))
			lengths[count++] = sweep_nanoseconds[length] * 1e-3;
	}
	if (count < 2)
		return false;
	*plot = (struct line_plot){
		.title = titles[load], .x_label = "mean task length (µs)", .log_x = true};
	plot_speed_ups(plot, curves, steps, lengths, count);
	return true;
}

static void write_sweep(const struct results *results, unsigned workers, const char *folder)
{
	struct line_plot plots[SWEEP_LOADS];
	struct curves curves[SWEEP_LOADS];
	size_t count = 0;

	for (size_t load = 0; load < SWEEP_LOADS; load++)
		count += plot_load(&plots[count], &curves[count], results, load, workers);
	if (count == 0)
		return;
	char *name = xasprintf("%u", workers);
	FILE *svg = open_chart(folder, "sweep-", name);

	line_plots_write(svg, plots, count);
	output_close(svg);
	free(name);
	for (size_t i = 0; i < count; i++)
		free(curves[i].points);
}

void write_charts(const struct results *results, const char *folder)
{
	unsigned most_workers = 0;

	write_headline(results, folder);
	write_peers(results, folder);
	for (size_t i = 0; i < results->count;)
		i += write_scaling(&results->all[i], results->count - i, folder);
	for (size_t i = 0; i < results->count; i++)
		if (results->all[i].workers > most_workers)
			most_workers = results->all[i].workers;
	for (unsigned workers = 1; workers <= most_workers; workers++)
		write_sweep(results, workers, folder);
}
