#include "show/diagram_grid.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	SILENCE_HEIGHT = 20,
	LOW_BAND = 28,
	HIGH_BAND = 44,
	FLOOD_BAND = 64,
	PAGE_HEIGHT = 1000
};

struct band {
	uint64_t round;
	double top;
};

static int compare_bands(const void *left, const void *right)
{
	const struct band *a = left, *b = right;

	return (a->round > b->round) - (a->round < b->round);
}

static uint64_t silence_before(const struct layout *layout, size_t band)
{
	return layout->bands[band].round - (band ? layout->bands[band - 1].round : 0) - 1;
}

/* Bands get lower as a run gets longer. Arrows to far columns are flat, and need high ones. */
static double band_height(const struct layout *layout)
{
	if (layout->report->election->algorithm->rounds.runs_on == ON_ANY_NETWORK ||
	    layout->history->label)
		return FLOOD_BAND;
	return fmin(fmax(floor(PAGE_HEIGHT / (double)layout->band_count), LOW_BAND), HIGH_BAND);
}

void layout_bands(struct layout *layout, double y)
{
	const struct history *history = layout->history;
	struct band *bands = layout->bands = xcalloc(2 * history->count, sizeof(*bands));
	size_t count = 0;

	for (size_t i = 0; i < history->count; i++) {
		if (history->events[i].kind != EVENT_STATE || history->events[i].phases)
			bands[count++].round = history->events[i].round;
		if (history->events[i].kind == EVENT_SEND)
			bands[count++].round = history->events[i].arrival;
	}
	qsort(bands, count, sizeof(*bands), compare_bands);
	for (size_t i = 0; i < count; i++)
		if (i == 0 || bands[i].round != bands[i - 1].round)
			bands[layout->band_count++].round = bands[i].round;
	layout->band_height = band_height(layout);
	layout->bottom = layout->top = y + (layout->report->graph ? 4 : 3) * TEXT_LINE;
	for (size_t i = 0; i < layout->band_count; i++) {
		bands[i].top = layout->bottom + (silence_before(layout, i) ? SILENCE_HEIGHT : 0);
		layout->bottom = bands[i].top + layout->band_height;
	}
}

double top_of(const struct layout *layout, uint64_t round)
{
	const struct band *band = bsearch(&(struct band){.round = round}, layout->bands,
					  layout->band_count, sizeof(*band), compare_bands);

	return band ? band->top : layout->bottom;
}

double column(const struct layout *layout, uint32_t position)
{
	return layout->left + (position + 0.5) * layout->column_width;
}

/* Columns are wide enough for the longest label to lie on an arrow before the middle, where arrows
 * cross. */
void layout_columns(struct layout *layout)
{
	const struct history *history = layout->history;
	double label = 0;
	char digits[24];

	for (size_t i = 0; i < history->count; i++)
		if (history->events[i].text)
			label = fmax(label,
				     svg_text_width(label_of(&history->events[i]), LABEL_SIZE));
	snprintf(digits, sizeof(digits), "%" PRIu64,
		 history->count ? history->events[history->count - 1].round : 0);
	layout->left = MARGIN + fmax(56, svg_text_width(digits, SVG_FONT_SIZE) + 20);
	layout->column_width = fmax(fmin(3.2 * label, 2 * label + 80) + 28,
				    fmax(56, (LEAST_WIDTH - 88.0) / layout->n));
	layout->right = layout->left + layout->n * layout->column_width;
}

static void draw_header_line(const struct layout *layout, unsigned line, const char *label)
{
	svg_text(layout->svg, layout->left - 8, layout->top - 6 - (line + 0.5) * TEXT_LINE,
		 (struct svg_font){.color = SVG_MUTED, .anchor = SVG_END}, label);
}

static void draw_columns(const struct layout *layout)
{
	const struct report *report = layout->report;
	const uint64_t *uids = report->election->uids;
	unsigned lines = 2 + (report->graph != NULL);

	draw_header_line(layout, 0, uids ? "UID" : "class");
	draw_header_line(layout, 1, "position");
	if (report->graph)
		draw_header_line(layout, 2, "vertex");
	for (uint32_t v = 0; v < layout->n; v++) {
		struct vertex_text texts[3];
		const char *cells[3] = {texts[0].digits, texts[1].digits};
		struct svg_font font = {.anchor = SVG_MIDDLE,
					.max_width = layout->column_width - 4};

		snprintf(texts[0].digits, sizeof(texts[0].digits), "%" PRIu64,
			 uids ? uids[v] : report->judgement->ranks[v]);
		snprintf(texts[1].digits, sizeof(texts[1].digits), "%u", v);
		if (report->graph)
			cells[2] = graph_vertex_name(report->graph, v, &texts[2]);
		for (unsigned line = 0; line < lines; line++) {
			font.bold = line == 0;
			svg_text(layout->svg, column(layout, v),
				 layout->top - 6 - (line + 0.5) * TEXT_LINE, font, cells[line]);
		}
		svg_line(layout->svg, column(layout, v), layout->top, column(layout, v),
			 layout->bottom, (struct svg_stroke){.color = "#bbbbbb"});
	}
}

static void draw_bands(const struct layout *layout)
{
	const char *unit = time_unit(layout->report->election);
	bool in_rounds = has_rounds(layout->report->election);
	struct svg_font font = {.color = SVG_MUTED, .anchor = SVG_END};
	struct svg_font small = {.color = SVG_MUTED, .size = LABEL_SIZE, .anchor = SVG_END};
	char text[64];

	svg_text(layout->svg, MARGIN, (layout->top + layout->bottom) / 2,
		 (struct svg_font){.color = SVG_MUTED, .anchor = SVG_MIDDLE, .degrees = -90}, unit);
	for (size_t i = 0; i < layout->band_count; i++) {
		double top = layout->bands[i].top, bottom = top + layout->band_height;
		uint64_t silence = silence_before(layout, i);

		if (silence) {
			snprintf(text, sizeof(text), "%" PRIu64 " %s%s%s", silence, unit,
				 silence == 1 ? "" : "s", in_rounds ? " of silence" : "");
			svg_rect(layout->svg, layout->left, top - SILENCE_HEIGHT,
				 layout->right - layout->left, SILENCE_HEIGHT, SHADE, NULL);
			/* Between ticks, arrows cross the band, so its words stay at the edge. */
			svg_text(layout->svg,
				 in_rounds ? (layout->left + layout->right) / 2 : layout->left - 8,
				 top - SILENCE_HEIGHT / 2.0,
				 in_rounds ? (struct svg_font){.color = SVG_MUTED,
							       .anchor = SVG_MIDDLE}
					   : small,
				 text);
		}
		snprintf(text, sizeof(text), "%" PRIu64, layout->bands[i].round);
		svg_text(layout->svg, layout->left - 8, (top + bottom) / 2, font, text);
		svg_line(layout->svg, layout->left, bottom, layout->right, bottom,
			 (struct svg_stroke){.color = SVG_GRID});
	}
}

void draw_grid(const struct layout *layout)
{
	draw_bands(layout);
	draw_columns(layout);
}
