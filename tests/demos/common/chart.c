#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/chart/frame.h"
#include "common/output.h"
#include "support/run.h"

#define MARKUP "</text><script>&\x01"

TestSuite(chart, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

static const char *const names[] = {"first", MARKUP};

static const char *finished(FILE *file)
{
	output_close(file);
	const char *svg = read_svg("chart.svg");

	cr_assert_null(strstr(svg, "<script"));
	cr_assert(!strstr(svg, "nan") && !strstr(svg, "inf"), "%s", svg);
	return svg;
}

Test(chart, an_axis_covers_its_values_with_round_ticks)
{
	struct axis linear = axis_over(0, 317, false), log = axis_over(4, 50, true);

	cr_assert(linear.low == 0 && linear.high == 350 && linear.tick_count == 8);
	cr_assert(log.low == 2 && log.high == 50 && log.tick_count == 5);
	for (int exponent = -30; exponent < 60; exponent += 7) {
		double high = 3 * pow(10, exponent);

		for (int is_log = 0; is_log < 2; is_log++) {
			struct axis axis = axis_over(2e-30, high, is_log);

			cr_assert(axis.low <= 2.01e-30 && axis.high >= 0.999 * high &&
				  axis.tick_count > 1);
			cr_assert_eq(axis.ticks[axis.tick_count - 1], axis.high);
		}
	}
}

Test(chart, bars_show_their_values_and_skip_missing_ones)
{
	for (int log_scale = 0; log_scale < 2; log_scale++) {
		FILE *file = output_open("chart.svg");
		const double values[] = {1234, NAN, 0, 0.25};

		bar_chart_write(file, &(struct bar_chart){MARKUP, "time (ms)", names, 2, names, 2,
							  values, log_scale});
		const char *svg = finished(file);

		cr_assert_eq(strstr(svg, "<circle") != NULL, log_scale);
		assert_contains(svg, ">1234<");
		assert_contains(svg, ">0.25<");
		assert_contains(svg, ">time (ms)<");
		assert_contains(svg, "height=\"196\""); /* room for three bars, not four */
	}
}

Test(chart, a_plot_survives_no_points_and_points_off_a_log_axis)
{
	static const struct plot_point points[] = {{1, 5, 9}, {0, 1, 0}, {2, NAN, 0}, {8, 50, 1}};
	static const size_t markers[] = {0, 1, 1, 1, 2};

	for (size_t count = 0; count <= COUNT_OF(points); count++) {
		FILE *file = output_open("chart.svg");
		struct plot_series series = {.name = MARKUP, .points = points, .count = count};
		size_t found = 0;

		line_plot_write(file, &(struct line_plot){"t", "x", "y", true, true, &series, 1});
		for (const char *at = finished(file); (at = strstr(at, "<circle")); at++)
			found++;
		cr_assert_eq(found, markers[count]);
	}
}

Test(chart, a_plot_marks_its_counts_and_shows_both_of_two_equal_series)
{
	static const struct plot_point points[] = {{12, 100, 0}, {48, 300, 0}, {49, 900, 0}};
	const struct plot_series series[] = {
		{.name = "a", .points = points, .count = 3, .color = "red"},
		{.name = "b", .points = points, .count = 3, .color = "blue"}};
	FILE *file = output_open("chart.svg");

	line_plot_write(file, &(struct line_plot){"t", "x", "y", true, true, series, 2});
	const char *svg = finished(file);

	assert_contains(svg, ">12<");
	assert_contains(svg, ">48<");
	cr_assert_null(strstr(svg, ">49<"), "it would run into 48");
	cr_assert_null(strstr(svg, ">20<"));
	assert_contains(strstr(svg, "r=\"5\" fill=\"red\""), "r=\"3\" fill=\"blue\"");
	assert_contains(svg, "stroke=\"red\" stroke-width=\"5.6\"");
}

Test(chart, a_gantt_chart_of_very_many_bars_stays_small)
{
	enum {
		BARS = 50000
	};
	struct gantt_bar *bars = xcalloc(BARS, sizeof *bars);
	FILE *file = output_open("chart.svg");

	for (size_t i = 1; i < BARS; i++)
		bars[i] = (struct gantt_bar){1, 0, (double)i, (double)i + 1, MARKUP};
	bars[0] = (struct gantt_bar){.end = BARS, .label = "long job"};
	gantt_chart_write(file,
			  &(struct gantt_chart){"t", "time (s)", "node", names, 2,
						&(struct gantt_kind){.name = "compute"}, 1, bars,
						BARS, &(struct gantt_mark){"bound", 9}, 1});
	free(bars);
	const char *svg = finished(file);

	cr_assert_lt(strlen(svg), 10000);
	assert_contains(svg, ">long job</text>");
	assert_contains(svg, ">compute<");
	assert_contains(svg, ">bound<");
}

Test(chart, stacked_plots_make_one_picture)
{
	const struct line_plot plots[] = {{.title = "upper"}, {.title = "lower"}};
	FILE *file = output_open("chart.svg");

	line_plots_write(file, plots, COUNT_OF(plots));
	const char *svg = finished(file);

	assert_contains(svg, "height=\"968\"");
	assert_contains(strstr(svg, "translate(0 484)"), ">lower<");
}
