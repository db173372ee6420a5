#include "show/labels.h"

#include "common/alloc.h"

enum {
	HEIGHT = LABEL_SIZE + 1,
	PADDING = 2,
	STEP = 6, /* between the places that are tried, and the points that are tested */
	MAX_TRIES = 40
};

static bool collide(struct span a, struct span b)
{
	double length = distance(a.start, a.end);

	/* Lines run down the page, so most pairs are settled here. */
	if (a.start.y > b.end.y + HEIGHT || b.start.y > a.end.y + HEIGHT ||
	    fmin(a.start.x, a.end.x) > fmax(b.start.x, b.end.x) + HEIGHT ||
	    fmin(b.start.x, b.end.x) > fmax(a.start.x, a.end.x) + HEIGHT)
		return false;
	for (int along = 0; along < length + STEP; along += STEP)
		if (distance_to_segment(towards(a.start, a.end, fmin(along, length)), b.start,
					b.end) < HEIGHT)
			return true;
	return false;
}

static bool is_free(const struct labels *labels, struct span span)
{
	for (size_t i = labels->count; i-- > 0;)
		if (collide(span, labels->spans[i]))
			return false;
	return true;
}

static void write_on(struct labels *labels, struct span span, struct svg_font font,
		     const char *text)
{
	double across = span.end.x - span.start.x, down = span.end.y - span.start.y;

	labels->spans = xgrow(labels->spans, &labels->capacity, labels->count + 1, sizeof(span));
	labels->spans[labels->count++] = span;
	font.anchor = SVG_MIDDLE;
	font.degrees = atan2(across < 0 ? -down : down, fabs(across)) * 180 / M_PI;
	svg_line(labels->svg, span.start.x, span.start.y, span.end.x, span.end.y,
		 (struct svg_stroke){.color = WHITE,
				     .width = (font.size > 0 ? font.size : SVG_FONT_SIZE) + 1});
	svg_text(labels->svg, span.start.x + across / 2, span.start.y + down / 2, font, text);
}

void label_point(struct labels *labels, struct svg_point at, struct svg_font font, const char *text)
{
	double half = svg_text_width(text, font.size) / 2 + PADDING;

	write_on(labels, (struct span){{at.x - half, at.y}, {at.x + half, at.y}}, font, text);
}

bool label_line(struct labels *labels, struct span line, double wanted, const char *color,
		const char *text)
{
	double half = svg_text_width(text, LABEL_SIZE) / 2 + PADDING;
	double last = distance(line.start, line.end) - half;

	for (int try = 0; try < MAX_TRIES; try++) {
		double middle = fmin(wanted + try * STEP, last);
		struct span span = {towards(line.start, line.end, middle - half),
				    towards(line.start, line.end, middle + half)};

		if (is_free(labels, span)) {
			write_on(labels, span,
				 (struct svg_font){.color = color, .size = LABEL_SIZE}, text);
			return true;
		}
	}
	return false;
}
