#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/chart/frame.h"

enum {
	BAR_HEIGHT = 16,
	DOT_RADIUS = 5,
	GROUP_GAP = 12,
	VALUE_WIDTH = 56,
	VALUE_DIGITS = 3
};

static struct axis value_axis(const struct bar_chart *chart)
{
	double least = INFINITY, most = 0;

	for (size_t i = 0; i < chart->group_count * chart->series_count; i++) {
		if (isfinite(chart->values[i]) && chart->values[i] > 0) {
			least = fmin(least, chart->values[i]);
			most = fmax(most, chart->values[i]);
		}
	}
	/* A logarithmic axis starts below the least value, so that its dot stands clear of the
	 * names. */
	return axis_over(chart->log_scale ? least / 1.5 : 0, most, chart->log_scale);
}

static void draw_bar(FILE *svg, const struct frame *frame, double y, double value, size_t series)
{
	double end = frame_x(frame, value);
	double middle = y + BAR_HEIGHT / 2.0;

	/* A logarithmic axis has no zero, so the length of a bar would mean nothing. */
	if (frame->x.log)
		svg_circle(svg, end, middle, DOT_RADIUS, svg_color(series));
	else
		svg_rect(svg, frame->left, y + 1, end - frame->left, BAR_HEIGHT - 2,
			 svg_color(series), NULL);
	svg_text(svg, end + 4 + (frame->x.log ? DOT_RADIUS : 0), middle,
		 (struct svg_font){.size = 11}, number_label(value, VALUE_DIGITS).text);
}

/* A missing bar leaves no hole, which would read as the end of the group. */
static double group_height(const struct bar_chart *chart, size_t group)
{
	double bars = 0;

	for (size_t series = 0; series < chart->series_count; series++)
		bars += isfinite(chart->values[group * chart->series_count + series]) ? 1 : 0;
	return fmax(bars, 1) * BAR_HEIGHT + GROUP_GAP;
}

static void draw_group(FILE *svg, const struct frame *frame, const struct bar_chart *chart,
		       size_t group, double top)
{
	const double *values = &chart->values[group * chart->series_count];
	double y = top + GROUP_GAP / 2.0;

	if (frame->x.log && group)
		svg_line(svg, frame->left, top, frame->right, top,
			 (struct svg_stroke){.color = SVG_GRID});
	frame_name_row(svg, frame, top + group_height(chart, group) / 2, chart->groups[group]);
	for (size_t series = 0; series < chart->series_count; series++) {
		if (!isfinite(values[series]))
			continue;
		draw_bar(svg, frame, y, values[series], series);
		y += BAR_HEIGHT;
	}
}

void bar_chart_write(FILE *svg, const struct bar_chart *chart)
{
	struct svg_key *keys = xcalloc(chart->series_count, sizeof *keys);
	struct frame frame = {
		.title = chart->title,
		.x_label = chart->value_label,
		.keys = keys,
		.key_count = chart->series_count,
		.x = value_axis(chart),
		.names_width = row_names_width(chart->groups, chart->group_count),
		.values_width = VALUE_WIDTH,
	};

	for (size_t series = 0; series < chart->series_count; series++)
		keys[series] = (struct svg_key){chart->series[series], svg_color(series),
						frame.x.log ? SVG_KEY_DOT : SVG_KEY_BOX};
	for (size_t group = 0; group < chart->group_count; group++)
		frame.height += group_height(chart, group);
	frame_begin(svg, &frame);

	double top = frame.top;

	for (size_t group = 0; group < chart->group_count; group++) {
		draw_group(svg, &frame, chart, group, top);
		top += group_height(chart, group);
	}
	svg_end(svg);
	free(keys);
}
