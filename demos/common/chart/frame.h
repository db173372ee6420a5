/* What the charts have in common: title, legend, and a plotting area with its axes. */
#ifndef COMMON_CHART_FRAME_H
#define COMMON_CHART_FRAME_H

#include "common/svg.h"

enum {
	PICTURE_WIDTH = 860,
	MAX_TICKS = 24
};

struct axis {
	double low, high;
	bool log;
	double ticks[MAX_TICKS];
	size_t tick_count;
};

/* An axis with round ticks that covers low to high. If low > high, there is nothing to show. */
struct axis axis_over(double low, double high, bool log);

struct number_label {
	char text[32];
};

struct number_label number_label(double value, int significant_digits);

struct frame {
	/* Set by the chart. */
	const char *title, *x_label, *y_label;
	struct svg_key *keys;
	size_t key_count;
	struct axis x, y;    /* y has no ticks in a chart of rows */
	double height;       /* of the plotting area */
	double names_width;  /* room for the names of rows */
	double values_width; /* room to the right of the plotting area */

	/* The plotting area, set by frame_begin(). */
	double left, right, top, bottom;
};

double frame_picture_height(const struct frame *frame);

/* Open the picture, and draw all but the data. The chart calls svg_end(). */
void frame_begin(FILE *svg, struct frame *frame);

/* From a value to a pixel. */
double frame_x(const struct frame *frame, double value);
double frame_y(const struct frame *frame, double value);

double row_names_width(const char *const *names, size_t count);
void frame_name_row(FILE *svg, const struct frame *frame, double y, const char *name);

#endif
