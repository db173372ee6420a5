/* Whole SVG pictures, with title, axes and legend. Axis labels name the unit: "time (s)". */
#ifndef COMMON_CHART_H
#define COMMON_CHART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Horizontal bars, one for each series in each group, with their values written beside them. */
struct bar_chart {
	const char *title, *value_label;
	const char *const *groups;
	size_t group_count;
	const char *const *series; /* names for the legend */
	size_t series_count;
	const double *values; /* [group * series_count + series], not negative; NAN: no bar */
	bool log_scale;       /* then dots take the place of the bars */
};

void bar_chart_write(FILE *svg, const struct bar_chart *chart);

struct plot_point {
	double x, y;
	double error; /* a bar from y - error to y + error; 0: none */
};

struct plot_series {
	const char *name;
	const struct plot_point *points; /* those that an axis cannot show are left out */
	size_t count;
	const char *color; /* NULL: svg_color() of its position */
	bool dashed;       /* and without markers, as for a bound */
};

struct line_plot {
	const char *title, *x_label, *y_label;
	bool log_x, log_y;
	const struct plot_series *series;
	size_t series_count;
};

/* An x that takes only a few whole values has ticks at those. Equal series all stay visible. */
void line_plot_write(FILE *svg, const struct line_plot *plot);

/* Several in one picture, each below the last. */
void line_plots_write(FILE *svg, const struct line_plot *plots, size_t count);

struct gantt_kind {
	const char *name;
	const char *color; /* NULL: svg_color() of its position */
	/* The band of a row that its bars fill, from 0 at the top to 1; both 0: all of it. */
	double top, bottom;
};

struct gantt_bar {
	size_t row, kind;
	double start, end;
	const char *label; /* the tooltip, also written in the bar if it fits; may be NULL */
};

/* A dashed line across all rows, named in the legend. */
struct gantt_mark {
	const char *name;
	double time;
};

/* Time starts at 0. Bars may come in any order; neighbours too thin to tell apart are merged. */
struct gantt_chart {
	const char *title, *time_label, *row_label;
	const char *const *rows;
	size_t row_count;
	const struct gantt_kind *kinds;
	size_t kind_count;
	const struct gantt_bar *bars;
	size_t bar_count;
	const struct gantt_mark *marks;
	size_t mark_count;
};

void gantt_chart_write(FILE *svg, const struct gantt_chart *chart);

#endif
