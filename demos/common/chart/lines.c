#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/chart/frame.h"

enum {
	PLOT_HEIGHT = 380,
	LOW_PLOT_HEIGHT = 260, /* in a stack of three or more */
	MARKER_RADIUS = 3,
	RIM = 2, /* by which a series shows round one that is drawn over it */
	WHISKER = 4
};

#define LINE_WIDTH 1.6
#define END_MARGIN 0.04 /* of an axis, beyond its first and last count */

static bool can_show(const struct line_plot *plot, struct plot_point point)
{
	return isfinite(point.x) && isfinite(point.y) && (!plot->log_x || point.x > 0) &&
	       (!plot->log_y || point.y > 0);
}

static double error_of(struct plot_point point)
{
	return isfinite(point.error) ? point.error : 0;
}

/* The least x above `after` at which a point is shown; infinite if there is none. */
static double next_x(const struct line_plot *plot, double after)
{
	double next = INFINITY;

	for (size_t s = 0; s < plot->series_count; s++) {
		const struct plot_series *series = &plot->series[s];

		for (size_t i = 0; i < series->count; i++)
			if (can_show(plot, series->points[i]) && series->points[i].x > after)
				next = fmin(next, series->points[i].x);
	}
	return next;
}

/* Where x takes only a few whole values, such as the sizes that ran, those become its ticks. */
static void mark_counts(struct axis *axis, const struct line_plot *plot)
{
	struct axis counts = {.log = axis->log};
	double x = next_x(plot, -INFINITY);

	while (isfinite(x)) {
		if (x != floor(x) || counts.tick_count == MAX_TICKS)
			return;
		counts.ticks[counts.tick_count++] = x;
		x = next_x(plot, x);
	}
	if (counts.tick_count == 0)
		return;

	double first = counts.ticks[0], last = counts.ticks[counts.tick_count - 1];
	double factor = first < last ? pow(last / first, END_MARGIN) : 2;
	double margin = first < last ? (last - first) * END_MARGIN : 1;

	counts.low = counts.log ? first / factor : first - margin;
	counts.high = counts.log ? last * factor : last + margin;
	*axis = counts;
}

static void fit_axes(struct frame *frame, const struct line_plot *plot)
{
	struct svg_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};

	for (size_t series = 0; series < plot->series_count; series++) {
		for (size_t i = 0; i < plot->series[series].count; i++) {
			struct plot_point point = plot->series[series].points[i];
			double foot = point.y - error_of(point);

			if (!can_show(plot, point))
				continue;
			low.x = fmin(low.x, point.x);
			high.x = fmax(high.x, point.x);
			low.y = fmin(low.y, plot->log_y && foot <= 0 ? point.y : foot);
			high.y = fmax(high.y, point.y + error_of(point));
		}
	}
	frame->x = axis_over(low.x, high.x, plot->log_x);
	mark_counts(&frame->x, plot);
	frame->y = axis_over(low.y, high.y, plot->log_y);
}

static void draw_error_bar(FILE *svg, const struct frame *frame, struct plot_point point,
			   const char *color)
{
	struct svg_stroke stroke = {.color = color};
	double x = frame_x(frame, point.x);
	double foot = frame_y(frame, point.y - point.error);
	double head = frame_y(frame, point.y + point.error);

	svg_line(svg, x, foot, x, head, stroke);
	svg_line(svg, x - WHISKER, foot, x + WHISKER, foot, stroke);
	svg_line(svg, x - WHISKER, head, x + WHISKER, head, stroke);
}

static struct svg_point pixel_of(const struct frame *frame, struct plot_point point)
{
	return (struct svg_point){frame_x(frame, point.x), frame_y(frame, point.y)};
}

static bool passes_through(const struct frame *frame, const struct line_plot *plot,
			   const struct plot_series *series, struct svg_point at)
{
	for (size_t i = 0; i < series->count; i++) {
		if (!can_show(plot, series->points[i]))
			continue;

		struct svg_point point = pixel_of(frame, series->points[i]);

		if (hypot(point.x - at.x, point.y - at.y) < LINE_WIDTH)
			return true;
	}
	return false;
}

/* How many of the series that are drawn after this one pass through both points. */
static unsigned covers(const struct frame *frame, const struct line_plot *plot,
		       const struct plot_series *series, struct svg_point a, struct svg_point b)
{
	unsigned count = 0;

	while (++series < plot->series + plot->series_count)
		count += passes_through(frame, plot, series, a) &&
			 passes_through(frame, plot, series, b);
	return count;
}

/* Where later series would hide this one, it is drawn wider, and so shows on both sides of them. */
static void draw_series(FILE *svg, const struct frame *frame, const struct line_plot *plot,
			const struct plot_series *series, const char *color)
{
	struct svg_point *line = xmalloc(series->count, sizeof *line);
	size_t shown = 0;

	for (size_t i = 0; i < series->count; i++) {
		struct plot_point point = series->points[i];

		if (!can_show(plot, point))
			continue;
		line[shown++] = pixel_of(frame, point);
		if (error_of(point) > 0)
			draw_error_bar(svg, frame, point, color);
	}
	if (shown > 1)
		svg_polyline(svg, line, shown,
			     (struct svg_stroke){color, LINE_WIDTH, series->dashed});
	for (size_t i = 1; i < shown; i++) {
		unsigned above = covers(frame, plot, series, line[i - 1], line[i]);

		if (above)
			svg_polyline(svg, line + i - 1, 2,
				     (struct svg_stroke){color, LINE_WIDTH + 2 * RIM * above,
							 series->dashed});
	}
	for (size_t i = 0; i < shown && (!series->dashed || shown == 1); i++)
		svg_circle(svg, line[i].x, line[i].y,
			   MARKER_RADIUS + RIM * covers(frame, plot, series, line[i], line[i]),
			   color);
	free(line);
}

/* The caller frees its keys. */
static struct frame frame_for(const struct line_plot *plot, double height)
{
	struct svg_key *keys = xcalloc(plot->series_count, sizeof *keys);
	struct frame frame = {
		.title = plot->title,
		.x_label = plot->x_label,
		.y_label = plot->y_label,
		.keys = keys,
		.key_count = plot->series_count,
		.height = height,
	};

	for (size_t i = 0; i < plot->series_count; i++) {
		const struct plot_series *series = &plot->series[i];

		keys[i] =
			(struct svg_key){series->name, series->color ? series->color : svg_color(i),
					 series->dashed ? SVG_KEY_DASHES : SVG_KEY_LINE};
	}
	fit_axes(&frame, plot);
	return frame;
}

static void draw_plot(FILE *svg, const struct line_plot *plot, double height)
{
	struct frame frame = frame_for(plot, height);

	frame_begin(svg, &frame);
	for (size_t i = 0; i < plot->series_count; i++)
		draw_series(svg, &frame, plot, &plot->series[i], frame.keys[i].color);
	svg_end(svg);
	free(frame.keys);
}

void line_plot_write(FILE *svg, const struct line_plot *plot)
{
	draw_plot(svg, plot, PLOT_HEIGHT);
}

static double stacked_height(const struct line_plot *plots, size_t count, double each)
{
	double height = 0;

	for (size_t i = 0; i < count; i++) {
		struct frame frame = frame_for(&plots[i], each);

		height += frame_picture_height(&frame);
		free(frame.keys);
	}
	return height;
}

void line_plots_write(FILE *svg, const struct line_plot *plots, size_t count)
{
	double each = count > 2 ? LOW_PLOT_HEIGHT : PLOT_HEIGHT;

	svg_begin(svg, PICTURE_WIDTH, stacked_height(plots, count, each), NULL);
	for (size_t i = 0; i < count; i++) {
		fprintf(svg, "<g transform=\"translate(0 %.0f)\">\n",
			stacked_height(plots, i, each));
		draw_plot(svg, &plots[i], each);
		fputs("</g>\n", svg);
	}
	svg_end(svg);
}
