/*
 * The ground of a diagram. Each process has a column, and each round in which something happens a
 * band. A message leaves its sender at the top of a band and reaches its receiver at the bottom of
 * one, where the step is taken. Any stretch of other rounds is one grey band, however long.
 */
#ifndef ELECT_DIAGRAM_GRID_H
#define ELECT_DIAGRAM_GRID_H

#include "show/drawing.h"
#include "show/history.h"

struct layout {
	FILE *svg;
	const struct history *history;
	const struct report *report;
	uint32_t n;
	bool wraps;         /* the link between the outer columns goes round the back */
	uint64_t favourite; /* the UID that should win */

	/* Set by the calls below. The owner frees `bands`. */
	struct band *bands;
	size_t band_count;
	double band_height, column_width;
	double left, right, top, bottom; /* of the bands */
};

/* First across; then down from `y`, where the columns' headings start. */
void layout_columns(struct layout *layout);
void layout_bands(struct layout *layout, double y);

void draw_grid(const struct layout *layout);

static inline const char *label_of(const struct event *send)
{
	return send->label ? send->label : send->text;
}

double column(const struct layout *layout, uint32_t position);
double top_of(const struct layout *layout, uint64_t round);

#endif
