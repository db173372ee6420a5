/* SVG primitives. Coordinates are pixels from the top left; all text is escaped. */
#ifndef COMMON_SVG_H
#define COMMON_SVG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define SVG_INK "#222222"
#define SVG_MUTED "#666666"
#define SVG_GRID "#e2e2e2"

/* The title takes the top SVG_TITLE_HEIGHT pixels. */
enum {
	SVG_FONT_SIZE = 12,
	SVG_TITLE_HEIGHT = 40,
	SVG_LEGEND_ROW_HEIGHT = 20
};

struct svg_point {
	double x, y;
};

/* In both styles zero selects the default: SVG_INK, 1 pixel wide, SVG_FONT_SIZE. */
struct svg_stroke {
	const char *color;
	double width;
	bool dashed;
};

struct svg_font {
	const char *color;
	double size;
	enum {
		SVG_START,
		SVG_MIDDLE,
		SVG_END
	} anchor;
	bool bold;
	double degrees;   /* clockwise about the anchor */
	double max_width; /* longer text is cut, and ends in an ellipsis */
};

/* The index-th of a cycle of colours that colour-blind readers can tell apart. */
const char *svg_color(size_t index);

/* Open the picture, with a white ground and the title. With none, it only holds other pictures. */
void svg_begin(FILE *svg, double width, double height, const char *title);
void svg_end(FILE *svg);

void svg_line(FILE *svg, double x1, double y1, double x2, double y2, struct svg_stroke stroke);
void svg_arrow(FILE *svg, double x1, double y1, double x2, double y2, struct svg_stroke stroke);
void svg_polyline(FILE *svg, const struct svg_point *points, size_t count,
		  struct svg_stroke stroke);
void svg_cross(FILE *svg, double x, double y, double radius, struct svg_stroke stroke);
void svg_circle(FILE *svg, double x, double y, double radius, const char *fill);

/* A browser shows the tooltip, which may be NULL, under the pointer. */
void svg_rect(FILE *svg, double x, double y, double width, double height, const char *fill,
	      const char *tooltip);

/* y is the middle of the line of text. */
void svg_text(FILE *svg, double x, double y, struct svg_font font, const char *text);

/* An estimate, on the wide side, as the viewer chooses the font. */
double svg_text_width(const char *text, double size);

struct svg_key {
	const char *label;
	const char *color;
	enum {
		SVG_KEY_BOX,
		SVG_KEY_LINE,
		SVG_KEY_DASHES,
		SVG_KEY_DOT,
		SVG_KEY_CROSS
	} shape;
};

/* Draw keys in rows that wrap at `width`. Returns their height; with a NULL svg, only that. */
double svg_legend(FILE *svg, double x, double y, double width, const struct svg_key *keys,
		  size_t count);

#endif
