#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/chart/frame.h"

enum {
	PLOT_HEIGHT = 380,
	MARKER_RADIUS = 3,
	WHISKER = 4
};

static bool can_show(const struct line_plot *plot, struct plot_point point)
{
	return isfinite(point.x) && isfinite(point.y) && (!plot->log_x || point.x > 0) &&
	       (!plot->log_y || point.y > 0);
}

static double error_of(struct plot_point point)
{
	return isfinite(point.error) ? point.error : 0;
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

static void draw_series(FILE *svg, const struct frame *frame, const struct line_plot *plot,
			const struct plot_series *series, const char *color)
{
	struct svg_point *line = xmalloc(series->count, sizeof *line);
	size_t shown = 0;

	for (size_t i = 0; i < series->count; i++) {
		struct plot_point point = series->points[i];

		if (!can_show(plot, point))
			continue;
		line[shown++] =
			(struct svg_point){frame_x(frame, point.x), frame_y(frame, point.y)};
		if (error_of(point) > 0)
			draw_error_bar(svg, frame, point, color);
	}
	if (shown > 1)
		svg_polyline(svg, line, shown, (struct svg_stroke){color, 1.6, series->dashed});
	for (size_t i = 0; i < shown && (!series->dashed || shown == 1); i++)
		svg_circle(svg, line[i].x, line[i].y, MARKER_RADIUS, color);
	free(line);
}

/* The caller frees its keys. */
static struct frame frame_for(const struct line_plot *plot)
{
	struct svg_key *keys = xcalloc(plot->series_count, sizeof *keys);
	struct frame frame = {
		.title = plot->title,
		.x_label = plot->x_label,
		.y_label = plot->y_label,
		.keys = keys,
		.key_count = plot->series_count,
		.height = PLOT_HEIGHT,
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

void line_plot_write(FILE *svg, const struct line_plot *plot)
{
	struct frame frame = frame_for(plot);

	frame_begin(svg, &frame);
	for (size_t i = 0; i < plot->series_count; i++)
		draw_series(svg, &frame, plot, &plot->series[i], frame.keys[i].color);
	svg_end(svg);
	free(frame.keys);
}

static double stacked_height(const struct line_plot *plots, size_t count)
{
	double height = 0;

	for (size_t i = 0; i < count; i++) {
		struct frame frame = frame_for(&plots[i]);

		height += frame_picture_height(&frame);
		free(frame.keys);
	}
	return height;
}

void line_plots_write(FILE *svg, const struct line_plot *plots, size_t count)
{
	svg_begin(svg, PICTURE_WIDTH, stacked_height(plots, count), NULL);
	for (size_t i = 0; i < count; i++) {
		fprintf(svg, "<g transform=\"translate(0 %.0f)\">\n", stacked_height(plots, i));
		line_plot_write(svg, &plots[i]);
		fputs("</g>\n", svg);
	}
	svg_end(svg);
}
