#include "common/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/output.h"
#include "common/text.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum {
	TITLE_SIZE = 16,
	MARGIN = 16,
	KEY_WIDTH = 18,
	KEY_GAP = 6,
	KEY_SPACING = 16
};

const char *svg_color(size_t index)
{
	/* Okabe and Ito's palette, without its yellow, which is faint on white. */
	static const char *const colors[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
					     "#cc79a7", "#56b4e9", "#444444", "#999933"};

	return colors[index % COUNT_OF(colors)];
}

/* To a tenth of a pixel, which keeps files small when printed with PIXELS. */
#define PIXELS "%.9g"
static double px(double value)
{
	return round(value * 10) / 10;
}

void svg_begin(FILE *svg, double width, double height, const char *title)
{
	struct svg_font font = {.size = TITLE_SIZE, .bold = true, .max_width = width - 2 * MARGIN};

	output_holds_svg(svg);
	fprintf(svg,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
		"viewBox=\"0 0 %.0f %.0f\" font-family=\"Helvetica, Arial, sans-serif\" "
		"font-size=\"%d\" fill=\"" SVG_INK "\">\n",
		width, height, width, height, SVG_FONT_SIZE);
	if (!title)
		return;
	/* Smaller letters before a cut. */
	while (font.size > SVG_FONT_SIZE && svg_text_width(title, font.size) > font.max_width)
		font.size--;
	fputs("<title>", svg);
	put_xml(svg, title);
	fputs("</title>\n", svg);
	svg_rect(svg, 0, 0, width, height, "#ffffff", NULL);
	svg_text(svg, MARGIN, SVG_TITLE_HEIGHT / 2.0, font, title);
}

void svg_end(FILE *svg)
{
	fputs("</svg>\n", svg);
}

static void end_with_stroke(FILE *svg, struct svg_stroke stroke)
{
	fprintf(svg, "\" fill=\"none\" stroke=\"%s\"", stroke.color ? stroke.color : SVG_INK);
	if (stroke.width > 0)
		fprintf(svg, " stroke-width=\"%g\"", stroke.width);
	if (stroke.dashed)
		fputs(" stroke-dasharray=\"5 3\"", svg);
	fputs("/>\n", svg);
}

void svg_polyline(FILE *svg, const struct svg_point *points, size_t count, struct svg_stroke stroke)
{
	fputs("<path d=\"", svg);
	for (size_t i = 0; i < count; i++)
		fprintf(svg, "%c" PIXELS " " PIXELS, i ? 'L' : 'M', px(points[i].x),
			px(points[i].y));
	end_with_stroke(svg, stroke);
}

void svg_line(FILE *svg, double x1, double y1, double x2, double y2, struct svg_stroke stroke)
{
	svg_polyline(svg, (struct svg_point[]){{x1, y1}, {x2, y2}}, 2, stroke);
}

void svg_arrow(FILE *svg, double x1, double y1, double x2, double y2, struct svg_stroke stroke)
{
	const double barb = 6, spread = 0.45;
	double angle = atan2(y2 - y1, x2 - x1);
	struct svg_point head[] = {
		{x2 - barb * cos(angle - spread), y2 - barb * sin(angle - spread)},
		{x2, y2},
		{x2 - barb * cos(angle + spread), y2 - barb * sin(angle + spread)},
	};

	svg_line(svg, x1, y1, x2, y2, stroke);
	stroke.dashed = false;
	svg_polyline(svg, head, COUNT_OF(head), stroke);
}

void svg_cross(FILE *svg, double x, double y, double radius, struct svg_stroke stroke)
{
	svg_line(svg, x - radius, y - radius, x + radius, y + radius, stroke);
	svg_line(svg, x - radius, y + radius, x + radius, y - radius, stroke);
}

void svg_circle(FILE *svg, double x, double y, double radius, const char *fill)
{
	fprintf(svg, "<circle cx=\"" PIXELS "\" cy=\"" PIXELS "\" r=\"%g\" fill=\"%s\"/>\n", px(x),
		px(y), radius, fill);
}

void svg_rect(FILE *svg, double x, double y, double width, double height, const char *fill,
	      const char *tooltip)
{
	fprintf(svg,
		"<rect x=\"" PIXELS "\" y=\"" PIXELS "\" width=\"" PIXELS "\" height=\"" PIXELS
		"\" fill=\"%s\"%s",
		px(x), px(y), px(width), px(height), fill, tooltip ? "><title>" : "/>\n");
	if (tooltip) {
		put_xml(svg, tooltip);
		fputs("</title></rect>\n", svg);
	}
}

/* In units of the font's size. */
static double character_width(const char *text)
{
	if (utf8_length(text) > 2 || strchr("mwMW@%", *text))
		return 1.0;
	if (strchr(" .,:;!'|()[]/-fijlrtI", *text))
		return 0.38;
	return *text >= 'A' && *text <= 'Z' ? 0.74 : 0.6;
}

/* Measure as much of text as fits in max_width; *end is where that stops. */
static double measure(const char *text, double size, double max_width, const char **end)
{
	double width = 0;

	while (*text && width + size * character_width(text) <= max_width) {
		width += size * character_width(text);
		text += utf8_length(text) ? utf8_length(text) : 1;
	}
	*end = text;
	return width;
}

double svg_text_width(const char *text, double size)
{
	return measure(text, size > 0 ? size : SVG_FONT_SIZE, INFINITY, &text);
}

static void put_fitted(FILE *svg, const char *text, double size, double max_width)
{
	const char *end;

	if (max_width <= 0 || svg_text_width(text, size) <= max_width) {
		put_xml(svg, text);
		return;
	}
	measure(text, size, max_width - size, &end);
	char *start = xstrndup(text, (size_t)(end - text));

	put_xml(svg, start);
	fputs(ELLIPSIS, svg);
	free(start);
}

void svg_text(FILE *svg, double x, double y, struct svg_font font, const char *text)
{
	double size = font.size > 0 ? font.size : SVG_FONT_SIZE;

	/* Not every viewer knows dominant-baseline, so move down to the baseline here. */
	fprintf(svg, "<text x=\"" PIXELS "\" y=\"" PIXELS "\"", px(x), px(y + 0.35 * size));
	if (size != SVG_FONT_SIZE)
		fprintf(svg, " font-size=\"%g\"", size);
	if (font.color)
		fprintf(svg, " fill=\"%s\"", font.color);
	if (font.anchor != SVG_START)
		fprintf(svg, " text-anchor=\"%s\"", font.anchor == SVG_END ? "end" : "middle");
	if (font.bold)
		fputs(" font-weight=\"bold\"", svg);
	if (font.degrees != 0)
		fprintf(svg, " transform=\"rotate(%g " PIXELS " " PIXELS ")\"", px(font.degrees),
			px(x), px(y));
	fputc('>', svg);
	put_fitted(svg, text, size, font.max_width);
	fputs("</text>\n", svg);
}

static void draw_key(FILE *svg, double x, double y, const struct svg_key *key)
{
	struct svg_stroke stroke = {key->color, 2, key->shape == SVG_KEY_DASHES};
	const char *fill = key->color ? key->color : SVG_INK;

	if (key->shape == SVG_KEY_BOX)
		svg_rect(svg, x, y - 6, KEY_WIDTH, 12, fill, NULL);
	else if (key->shape == SVG_KEY_DOT)
		svg_circle(svg, x + KEY_WIDTH / 2.0, y, 4, fill);
	else if (key->shape == SVG_KEY_CROSS)
		svg_cross(svg, x + KEY_WIDTH / 2.0, y, 4, stroke);
	else
		svg_line(svg, x, y, x + KEY_WIDTH, y, stroke);
}

double svg_legend(FILE *svg, double x, double y, double width, const struct svg_key *keys,
		  size_t count)
{
	struct svg_font font = {.max_width = width - KEY_WIDTH - KEY_GAP};
	double used = 0, height = 0;

	for (size_t i = 0; i < count; i++) {
		double needed = KEY_WIDTH + KEY_GAP + svg_text_width(keys[i].label, 0);

		if (i == 0 || used + needed > width) {
			used = 0;
			height += SVG_LEGEND_ROW_HEIGHT;
		}
		double middle = y + height - SVG_LEGEND_ROW_HEIGHT / 2.0;

		if (svg) {
			draw_key(svg, x + used, middle, &keys[i]);
			svg_text(svg, x + used + KEY_WIDTH + KEY_GAP, middle, font, keys[i].label);
		}
		used += needed + KEY_SPACING;
	}
	return height;
}
