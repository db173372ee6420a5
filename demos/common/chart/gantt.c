#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/chart/frame.h"

/* Rows shrink from the most to the least height to keep the plotting area within its own. */
enum {
	MOST_ROW_HEIGHT = 28,
	LEAST_ROW_HEIGHT = 2,
	PLOT_HEIGHT = 900
};
enum {
	NAME_HEIGHT = 13,
	LABEL_SIZE = 10,
	THIN_BAR = 3
};

struct canvas {
	FILE *svg;
	const struct gantt_chart *chart;
	struct frame frame;
	double row_height;
};

static int by_row_kind_and_start(const void *first, const void *second)
{
	const struct gantt_bar *a = first, *b = second;

	if (a->row != b->row)
		return a->row < b->row ? -1 : 1;
	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	return (a->start > b->start) - (a->start < b->start);
}

static const char *ink_on(const char *color)
{
	unsigned long rgb = strtoul(color + 1, NULL, 16);
	unsigned long brightness = 3 * (rgb >> 16) + 6 * (rgb >> 8 & 0xff) + (rgb & 0xff);

	return brightness > 1400 ? NULL : "#ffffff";
}

static double width_of(const struct canvas *canvas, double start, double end)
{
	return frame_x(&canvas->frame, end) - frame_x(&canvas->frame, start);
}

static void draw_bar(const struct canvas *canvas, struct gantt_bar bar)
{
	const struct gantt_kind *kind = &canvas->chart->kinds[bar.kind];
	const char *color = canvas->frame.keys[bar.kind].color;
	double padding = canvas->row_height / 10, room = canvas->row_height - 2 * padding;
	double x = frame_x(&canvas->frame, bar.start), width = width_of(canvas, bar.start, bar.end);
	double y = canvas->frame.top + (double)bar.row * canvas->row_height + padding +
		   kind->top * room;
	double height = room * (kind->bottom > 0 ? kind->bottom - kind->top : 1);

	/* A sliver of white parts a bar from the next. */
	width = width >= THIN_BAR ? width - 0.7 : fmax(width, 0.7);
	svg_rect(canvas->svg, x, y, width, height, color, bar.label);
	if (bar.label && height >= LABEL_SIZE && svg_text_width(bar.label, LABEL_SIZE) + 2 <= width)
		svg_text(canvas->svg, x + width / 2, y + height / 2,
			 (struct svg_font){ink_on(color), LABEL_SIZE, .anchor = SVG_MIDDLE},
			 bar.label);
}

static bool is_thin(const struct canvas *canvas, const struct gantt_bar *bar)
{
	return width_of(canvas, bar->start, bar->end) < THIN_BAR;
}

static void draw_bars(const struct canvas *canvas)
{
	size_t count = canvas->chart->bar_count;
	struct gantt_bar *bars = xmalloc(count, sizeof *bars);

	for (size_t i = 0; i < count; i++)
		bars[i] = canvas->chart->bars[i];
	qsort(bars, count, sizeof *bars, by_row_kind_and_start);
	for (size_t i = 0; i < count;) {
		struct gantt_bar run = bars[i++];
		bool thin = is_thin(canvas, &run);

		for (; thin && i < count && bars[i].row == run.row && bars[i].kind == run.kind &&
		       is_thin(canvas, &bars[i]) && width_of(canvas, run.end, bars[i].start) < 1;
		     i++) {
			run.end = fmax(run.end, bars[i].end);
			run.label = NULL;
		}
		draw_bar(canvas, run);
	}
	free(bars);
}

static double latest_time(const struct gantt_chart *chart)
{
	double latest = 0;

	for (size_t i = 0; i < chart->bar_count; i++)
		latest = fmax(latest, chart->bars[i].end);
	for (size_t i = 0; i < chart->mark_count; i++)
		latest = fmax(latest, chart->marks[i].time);
	return latest;
}

/* The kinds, then the marks. */
static struct svg_key *make_keys(const struct gantt_chart *chart)
{
	static const char *const mark_colors[] = {SVG_INK, "#cc3311", "#999999"};
	struct svg_key *keys = xcalloc(chart->kind_count + chart->mark_count, sizeof *keys);

	for (size_t i = 0; i < chart->kind_count; i++) {
		const struct gantt_kind *kind = &chart->kinds[i];

		keys[i] = (struct svg_key){kind->name, kind->color ? kind->color : svg_color(i),
					   SVG_KEY_BOX};
	}
	for (size_t i = 0; i < chart->mark_count; i++)
		keys[chart->kind_count + i] =
			(struct svg_key){chart->marks[i].name,
					 mark_colors[i % COUNT_OF(mark_colors)], SVG_KEY_DASHES};
	return keys;
}

void gantt_chart_write(FILE *svg, const struct gantt_chart *chart)
{
	double rows = fmax((double)chart->row_count, 1);
	double row_height = fmax(fmin(PLOT_HEIGHT / rows, MOST_ROW_HEIGHT), LEAST_ROW_HEIGHT);
	struct svg_key *keys = make_keys(chart);
	struct frame frame = {
		.title = chart->title,
		.x_label = chart->time_label,
		.y_label = chart->row_label,
		.keys = keys,
		.key_count = chart->kind_count + chart->mark_count,
		.x = axis_over(0, latest_time(chart), false),
		.height = rows * row_height,
		.names_width = row_names_width(chart->rows, chart->row_count),
	};
	size_t rows_per_name = (size_t)ceil(NAME_HEIGHT / row_height);

	frame_begin(svg, &frame);
	for (size_t row = 0; row < chart->row_count; row += rows_per_name)
		frame_name_row(svg, &frame, frame.top + ((double)row + 0.5) * row_height,
			       chart->rows[row]);
	draw_bars(&(struct canvas){svg, chart, frame, row_height});
	for (size_t i = 0; i < chart->mark_count; i++) {
		double x = frame_x(&frame, chart->marks[i].time);

		svg_line(svg, x, frame.top, x, frame.bottom,
			 (struct svg_stroke){keys[chart->kind_count + i].color, 1.5, true});
	}
	svg_end(svg);
	free(keys);
}
