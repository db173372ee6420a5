#include "common/chart/frame.h"

#include <math.h>

enum {
	MARGIN = 16,
	LEGEND_WIDTH = PICTURE_WIDTH - 2 * MARGIN,
	GAP = 8,
	LINE_HEIGHT = 20,
	MAX_NAME_WIDTH = 220,
	WANTED_STEPS = 8,
	TICK_DIGITS = 10,
};

/* Keeps rounding from adding a tick beyond an end that is round already. */
#define SLACK 1e-9

/* The least of 1, 2, 5, 10, 20... times a power of ten that is at least `step`. */
static double round_step(double step)
{
	double power = pow(10, floor(log10(step))), lead = step / power - SLACK;

	return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
}

static void add_tick(struct axis *axis, double value)
{
	if (axis->tick_count < MAX_TICKS)
		axis->ticks[axis->tick_count++] = value;
}

static struct axis linear_axis(double low, double high)
{
	if (high - low <= fabs(high) * SLACK) {
		high += low == 0 ? 1 : fabs(high) / 2;
		low -= fabs(low) / 2;
	}
	double step = round_step((high - low) / WANTED_STEPS);
	double first = floor(low / step + SLACK), last = ceil(high / step - SLACK);
	struct axis axis = {.low = first * step, .high = last * step};

	for (int i = 0; i < MAX_TICKS && first + i <= last; i++)
		add_tick(&axis, (first + i) * step);
	return axis;
}

/* Over a few decades the ticks are 1, 2, 5, 10...; over many, some of the powers of ten. */
static struct axis log_axis(double low, double high)
{
	static const double leads[] = {1, 2, 5};

	if (high <= low * (1 + SLACK)) {
		low /= 2;
		high *= 2;
	}
	int first = (int)floor(log10(low)), decades = (int)ceil(log10(high)) - first;
	int stride = 1 + decades / (WANTED_STEPS + 2), per_decade = log10(high / low) < 3 ? 3 : 1;
	struct axis axis = {.log = true};

	for (int i = 0; axis.high < high * (1 - SLACK); i++) {
		int exponent = first + i / per_decade * stride;

		axis.high = leads[i % per_decade] * pow(10, exponent);
		if (axis.high <= low * (1 + SLACK))
			axis.tick_count = 0;
		add_tick(&axis, axis.high);
	}
	axis.low = axis.ticks[0];
	return axis;
}

struct axis axis_over(double low, double high, bool log)
{
	if (!(low <= high))
		low = high = log;
	return log ? log_axis(low, high) : linear_axis(low, high);
}

struct number_label number_label(double value, int significant_digits)
{
	struct number_label label;
	double size = fabs(value);

	if (size >= 1e8)
		snprintf(label.text, sizeof label.text, "%.*g",
			 significant_digits < 6 ? significant_digits : 6, value);
	else if (size >= pow(10, significant_digits - 1))
		snprintf(label.text, sizeof label.text, "%.0f", value);
	else
		snprintf(label.text, sizeof label.text, "%.*g", significant_digits, value);
	return label;
}

static double fraction_along(const struct axis *axis, double value)
{
	value = fmin(fmax(value, axis->low), axis->high);
	if (axis->log)
		return log(value / axis->low) / log(axis->high / axis->low);
	return (value - axis->low) / (axis->high - axis->low);
}

double frame_x(const struct frame *frame, double value)
{
	return frame->left + fraction_along(&frame->x, value) * (frame->right - frame->left);
}

double frame_y(const struct frame *frame, double value)
{
	return frame->bottom - fraction_along(&frame->y, value) * frame->height;
}

double row_names_width(const char *const *names, size_t count)
{
	double width = 0;

	for (size_t i = 0; i < count; i++)
		width = fmax(width, svg_text_width(names[i], 0));
	return fmin(width, MAX_NAME_WIDTH);
}

void frame_name_row(FILE *svg, const struct frame *frame, double y, const char *name)
{
	struct svg_font font = {.anchor = SVG_END, .max_width = MAX_NAME_WIDTH};

	svg_text(svg, frame->left - GAP, y, font, name);
}

static double tick_labels_width(const struct axis *axis)
{
	double width = 0;

	for (size_t i = 0; i < axis->tick_count; i++)
		width = fmax(width,
			     svg_text_width(number_label(axis->ticks[i], TICK_DIGITS).text, 0));
	return width;
}

static void draw_axes(FILE *svg, const struct frame *frame)
{
	struct svg_stroke grid = {.color = SVG_GRID}, edge = {.color = SVG_MUTED};
	struct svg_font centred = {.anchor = SVG_MIDDLE};
	double written_up_to = 0; /* ticks may lie too close for each to have its label */

	for (size_t i = 0; i < frame->x.tick_count; i++) {
		double x = frame_x(frame, frame->x.ticks[i]);
		struct number_label label = number_label(frame->x.ticks[i], TICK_DIGITS);
		double half = svg_text_width(label.text, 0) / 2;

		svg_line(svg, x, frame->top, x, frame->bottom, grid);
		if (x - half < written_up_to)
			continue;
		svg_text(svg, x, frame->bottom + 0.7 * LINE_HEIGHT, centred, label.text);
		written_up_to = x + half + GAP / 2.0;
	}
	for (size_t i = 0; i < frame->y.tick_count; i++) {
		double y = frame_y(frame, frame->y.ticks[i]);

		svg_line(svg, frame->left, y, frame->right, y, grid);
		frame_name_row(svg, frame, y, number_label(frame->y.ticks[i], TICK_DIGITS).text);
	}
	svg_line(svg, frame->left, frame->top, frame->left, frame->bottom, edge);
	svg_line(svg, frame->left, frame->bottom, frame->right, frame->bottom, edge);
	if (frame->x_label)
		svg_text(svg, (frame->left + frame->right) / 2, frame->bottom + 1.8 * LINE_HEIGHT,
			 centred, frame->x_label);
	centred.degrees = -90;
	if (frame->y_label)
		svg_text(svg, MARGIN + GAP / 2.0, (frame->top + frame->bottom) / 2, centred,
			 frame->y_label);
}

static double top_of(const struct frame *frame)
{
	return SVG_TITLE_HEIGHT +
	       svg_legend(NULL, 0, 0, LEGEND_WIDTH, frame->keys, frame->key_count) + GAP;
}

double frame_picture_height(const struct frame *frame)
{
	return top_of(frame) + frame->height + 2 * LINE_HEIGHT + MARGIN;
}

void frame_begin(FILE *svg, struct frame *frame)
{
	frame->left = MARGIN + (frame->y_label ? LINE_HEIGHT : 0) +
		      fmax(frame->names_width, tick_labels_width(&frame->y)) + GAP;
	frame->right = PICTURE_WIDTH - MARGIN -
		       fmax(frame->values_width, tick_labels_width(&frame->x) / 2);
	frame->top = top_of(frame);
	frame->bottom = frame->top + frame->height;

	svg_begin(svg, PICTURE_WIDTH, frame_picture_height(frame), frame->title);
	svg_legend(svg, MARGIN, SVG_TITLE_HEIGHT - GAP / 2.0, LEGEND_WIDTH, frame->keys,
		   frame->key_count);
	draw_axes(svg, frame);
}
