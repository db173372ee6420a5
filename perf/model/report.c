#include "report.h"

#include "common/alloc.h"
#include "common/chart.h"
#include "common/output.h"
#include "harness.h"

#include <math.h>
#include <stdlib.h>

const char *const topology_names[TOPOLOGIES + 1] = {
	[WPOOL_DISTRIBUTED] = "distributed",
	[WPOOL_CENTRAL] = "central",
	[WPOOL_TREE] = "tree",
	[WPOOL_LINE] = "line",
	[WPOOL_STATIC] = "static",
};

static double seconds(ticks time)
{
	return (double)time * 1e-12;
}

static double speed_up(const struct trial *trial)
{
	return (double)trial->worked / (double)trial->elapsed;
}

static double seconds_a_round(const struct trial *trial)
{
	return seconds(trial->elapsed) / (double)trial->rounds;
}

static double wake_latencies(const struct trial *trial)
{
	if (trial->until_all_took_part == NEVER)
		return NAN;
	return (double)trial->until_all_took_part / (double)trial->costs[COST_WAKE];
}

void print_heading(void)
{
	printf("%-20s %-11s %7s %10s %9s %7s %8s %5s %8s %9s %9s\n", "modelled", "", "", "", "time",
	       "all in", "", "wake", "", "sleeps", "transfers");
	printf("%-20s %-11s %7s %10s %9s %7s %8s %5s %8s %9s %9s\n", "workload", "topology",
	       "workers", "efficiency", "a round", "(wakes)", "barriers", "depth", "sleeps",
	       "a task", "a task");
}

void print_trial(const struct trial *trial, const struct trial *on_four)
{
	const struct counts *counts = &trial->counts;

	printf("%-20s %-11s %7u ", trial->workload->name, topology_names[trial->topology],
	       trial->workers);
	if (trial->workload->figure == EFFICIENCY)
		printf("%9.1f%% ", 100 * speed_up(trial) / trial->workers);
	else
		printf("%10s ", "-");
	printf("%9s ", perf_format(seconds_a_round(trial), PERF_SECONDS).text);
	printf(isnan(wake_latencies(trial)) ? "      - " : "%7.1f ", wake_latencies(trial));
	printf("%8lu %5u %8lu %9.3f %9.3f", counts->barriers, counts->wake_depth, counts->sleeps,
	       (double)counts->sleeps / (double)trial->tasks,
	       (double)counts->transfers / (double)trial->tasks);
	if (on_four)
		printf("  %.1f times that on 4", seconds_a_round(trial) / seconds_a_round(on_four));
	putchar('\n');
}

static const char *figure_name(const struct trial *trial)
{
	switch (trial->workload->figure) {
	case EFFICIENCY:
		return "modelled speed-up";
	case WAKE_LATENCIES:
		return "modelled wake latencies until all take part";
	default:
		return "modelled time (µs)";
	}
}

void write_chart(const char *path, const struct trial *trials, size_t count)
{
	struct line_plot *plots = xcalloc(count, sizeof *plots);
	struct plot_series *series = xcalloc(count, sizeof *series);
	struct plot_point *points = xcalloc(count, sizeof *points);
	size_t plot_count = 0, series_count = 0;

	for (size_t i = 0; i < count; i++) {
		const struct trial *trial = &trials[i];
		bool new_plot = i == 0 || trial->workload != trial[-1].workload;

		if (new_plot)
			plots[plot_count++] = (struct line_plot){
				.title = xasprintf("%s: modelled, not measured",
						   trial->workload->name),
				.x_label = "workers",
				.y_label = figure_name(trial),
				.log_x = true,
				.log_y = true,
				.series = &series[series_count],
			};
		if (new_plot || trial->topology != trial[-1].topology) {
			series[series_count++] = (struct plot_series){
				.name = topology_names[trial->topology], .points = &points[i]};
			plots[plot_count - 1].series_count++;
		}
		points[i] = (struct plot_point){.x = trial->workers, .y = trial_figure(trial)};
		series[series_count - 1].count++;
	}
	FILE *svg = output_open(path);

	line_plots_write(svg, plots, plot_count);
	output_close(svg);
	for (size_t i = 0; i < plot_count; i++)
		free((char *)plots[i].title);
	free(plots);
	free(series);
	free(points);
}
