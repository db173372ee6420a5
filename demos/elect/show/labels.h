/* Labels that lie on lines, over a white ground, and never on each other. */
#ifndef ELECT_LABELS_H
#define ELECT_LABELS_H

#include "show/drawing.h"

/* Those drawn so far. It starts as zeros but for `svg`; the owner frees `spans`. */
struct labels {
	FILE *svg;
	struct span {
		struct svg_point start, end;
	} * spans;
	size_t count, capacity;
};

/* Write the text level, centred on the point. */
void label_point(struct labels *labels, struct svg_point at, struct svg_font font,
		 const char *text);

/* Write it on a line that runs down the page: centred `wanted` from its start, or as little beyond
 * that as there is room. False if there is none. */
bool label_line(struct labels *labels, struct span line, double wanted, const char *color,
		const char *text);

#endif
