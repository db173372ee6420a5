/*
 * Each round in which something happens is a band. A message leaves its sender at the top of a
 * band and reaches its receiver at the bottom, where the step is taken. A stretch of silent rounds
 * is one grey band, however long.
 */
#include "show/diagram.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/svg.h"

#define BLUE "#0072b2"
#define RED "#d55e00"
#define GREEN "#009e73"
#define PURPLE "#cc79a7"
#define GREY "#999999"
#define SHADE "#f1f1f1"

enum {
	MARGIN = 16,
	HEADER_LINE = 16,
	SILENCE_HEIGHT = 24,
	LABEL_SIZE = 10,
	LEAST_WIDTH = 560,
	MAX_KEYS = 8
};

struct band {
	uint64_t round;
	double top;
};

struct layout {
	FILE *svg;
	const struct diagram *diagram;
	const struct report *report;
	uint32_t n;
	bool wraps;         /* the link between the outer columns goes round the back */
	uint64_t favourite; /* the UID that should win */
	struct band *bands;
	size_t band_count;
	double band_height, column_width;
	double left, right, top, bottom; /* of the bands */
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

static void stack_bands(struct layout *layout)
{
	const struct diagram *diagram = layout->diagram;
	struct band *bands = layout->bands = xcalloc(2 * diagram->count, sizeof(*bands));
	size_t count = 0;

	for (size_t i = 0; i < diagram->count; i++) {
		bands[count++].round = diagram->events[i].round;
		if (diagram->events[i].kind == EVENT_SEND)
			bands[count++].round = diagram->events[i].arrival;
	}
	qsort(bands, count, sizeof(*bands), compare_bands);
	layout->bottom = layout->top;
	for (size_t i = 0, kept = 0; i < count; i++) {
		if (kept > 0 && bands[i].round == bands[kept - 1].round)
			continue;
		bands[kept].round = bands[i].round;
		layout->bottom += silence_before(layout, kept) ? SILENCE_HEIGHT : 0;
		bands[kept].top = layout->bottom;
		layout->bottom += layout->band_height;
		layout->band_count = ++kept;
	}
}

static double top_of(const struct layout *layout, uint64_t round)
{
	const struct band *band = bsearch(&(struct band){.round = round}, layout->bands,
					  layout->band_count, sizeof(*band), compare_bands);

	return band ? band->top : layout->bottom;
}

static double column(const struct layout *layout, uint32_t position)
{
	return layout->left + (position + 0.5) * layout->column_width;
}

/* Columns are wide enough for the longest label to lie along a part of an arrow. */
static void size_columns(struct layout *layout)
{
	const struct diagram *diagram = layout->diagram;
	const struct election *election = layout->report->election;
	double label = 0;
	char digits[24];

	for (size_t i = 0; i < diagram->count; i++)
		if (diagram->events[i].text)
			label = fmax(label, svg_text_width(diagram->events[i].text, LABEL_SIZE));
	snprintf(digits, sizeof(digits), "%" PRIu64,
		 diagram->count ? diagram->events[diagram->count - 1].round : 0);
	layout->left = MARGIN + fmax(56, svg_text_width(digits, SVG_FONT_SIZE) + 20);
	layout->column_width = fmax(2 * label + 28, fmax(56, (LEAST_WIDTH - 88.0) / layout->n));
	/* Arrows must be steep enough for their labels to clear those that come in. */
	layout->band_height = election->algorithm->rounds.runs_on == ON_A_RING ? 32 : 64;
	if (label > 2 * LABEL_SIZE)
		layout->band_height =
			fmax(layout->band_height, fmin(0.5 * layout->column_width, 84));
	layout->right = layout->left + layout->n * layout->column_width;
}

static void draw_header_line(const struct layout *layout, unsigned line, const char *label)
{
	svg_text(layout->svg, layout->left - 8, layout->top - 6 - (line + 0.5) * HEADER_LINE,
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
				 layout->top - 6 - (line + 0.5) * HEADER_LINE, font, cells[line]);
		}
		svg_line(layout->svg, column(layout, v), layout->top, column(layout, v),
			 layout->bottom, (struct svg_stroke){.color = "#bbbbbb"});
	}
}

static void draw_bands(const struct layout *layout)
{
	const char *unit = layout->report->election->uids ? "round" : "tick";
	struct svg_font font = {.color = SVG_MUTED, .anchor = SVG_END};
	char text[64];

	svg_text(layout->svg, MARGIN, (layout->top + layout->bottom) / 2,
		 (struct svg_font){.color = SVG_MUTED, .anchor = SVG_MIDDLE, .degrees = -90}, unit);
	for (size_t i = 0; i < layout->band_count; i++) {
		double top = layout->bands[i].top, bottom = top + layout->band_height;
		uint64_t silence = silence_before(layout, i);

		if (silence) {
			snprintf(text, sizeof(text), "%" PRIu64 " %s%s of silence", silence, unit,
				 silence == 1 ? "" : "s");
			svg_rect(layout->svg, layout->left, top - SILENCE_HEIGHT,
				 layout->right - layout->left, SILENCE_HEIGHT, SHADE, NULL);
			svg_text(layout->svg, (layout->left + layout->right) / 2,
				 top - SILENCE_HEIGHT / 2.0,
				 (struct svg_font){.color = SVG_MUTED, .anchor = SVG_MIDDLE}, text);
		}
		snprintf(text, sizeof(text), "%" PRIu64, layout->bands[i].round);
		svg_text(layout->svg, layout->left - 8, (top + bottom) / 2, font, text);
		svg_line(layout->svg, layout->left, bottom, layout->right, bottom,
			 (struct svg_stroke){.color = SVG_GRID});
	}
}

/* Along the arrow and just above it, near the sender, so that crossing arrows keep theirs apart. */
static void draw_label(const struct layout *layout, struct svg_point from, struct svg_point to,
		       const char *color, const char *text)
{
	double length = hypot(to.x - from.x, to.y - from.y), side = to.x < from.x ? -1 : 1;
	double along_x = (to.x - from.x) / length, along_y = (to.y - from.y) / length;
	double middle = fmax(fmin(length, 1.5 * layout->column_width) / 4,
			     svg_text_width(text, LABEL_SIZE) / 2 + 8);
	struct svg_font font = {.color = color, .size = LABEL_SIZE, .anchor = SVG_MIDDLE};

	font.degrees = side * atan2(along_y, fabs(along_x)) * 180 / M_PI;
	svg_text(layout->svg, from.x + middle * along_x + 6 * side * along_y,
		 from.y + middle * along_y - 6 * fabs(along_x), font, text);
}

/* 1 or -1 if the message leaves by the right or left edge, to come in at the other; else 0. */
static int wrap_of(const struct layout *layout, const struct event *event)
{
	uint32_t last = layout->n - 1;

	if (!layout->wraps)
		return event->position == event->receiver;
	if (event->position == last && event->receiver == 0 && (last > 1 || event->port == NEXT))
		return 1;
	if (event->position == 0 && event->receiver == last && (last > 1 || event->port != NEXT))
		return -1;
	return 0;
}

static void draw_message(const struct layout *layout, const struct event *event)
{
	bool favoured = event->uid && event->uid == layout->favourite;
	struct svg_stroke stroke = {favoured || !event->uid ? BLUE : SVG_MUTED, favoured ? 2 : 1,
				    event->fate != DELIVERED};
	int wrap = wrap_of(layout, event);
	double half = wrap * layout->column_width / 2;
	struct svg_point from = {column(layout, event->position), top_of(layout, event->round)};
	struct svg_point to = {column(layout, event->receiver),
			       top_of(layout, event->arrival) + layout->band_height};
	struct svg_point aim = {wrap ? from.x + 2 * half : to.x, to.y};

	if (event->fate != DELIVERED)
		stroke.color = RED;
	draw_label(layout, from, aim, stroke.color, event->text);
	if (wrap) {
		svg_line(layout->svg, from.x, from.y, from.x + half, (from.y + to.y) / 2, stroke);
		from = (struct svg_point){to.x - half, (from.y + to.y) / 2};
	}
	if (event->fate != LOST_ON_LINK) {
		svg_arrow(layout->svg, from.x, from.y, to.x, to.y, stroke);
		return;
	}
	to = (struct svg_point){from.x + 0.6 * (to.x - from.x), from.y + 0.6 * (to.y - from.y)};
	svg_line(layout->svg, from.x, from.y, to.x, to.y, stroke);
	svg_cross(layout->svg, to.x, to.y, 4, (struct svg_stroke){.color = RED, .width = 2});
}

static void draw_mark(const struct layout *layout, const struct event *event)
{
	double x = column(layout, event->position), top = top_of(layout, event->round);
	double bottom = top + layout->band_height;

	if (event->kind == EVENT_WAKE) {
		svg_circle(layout->svg, x, top, 3, SVG_INK);
	} else if (event->kind == EVENT_CRASH) {
		svg_line(layout->svg, x, top, x, layout->bottom,
			 (struct svg_stroke){.color = "white", .width = 3, .dashed = true});
		svg_cross(layout->svg, x, top, 7, (struct svg_stroke){.width = 3});
	} else if (event->verdict == LEADER) {
		svg_circle(layout->svg, x, bottom, 7, GREEN);
		svg_text(layout->svg, x, bottom + 16,
			 (struct svg_font){.color = GREEN, .anchor = SVG_MIDDLE, .bold = true},
			 "leader");
	} else {
		svg_circle(layout->svg, x, bottom, 5, event->verdict == FOLLOWER ? GREY : PURPLE);
	}
}

/* The legend has only what the picture shows. */
static size_t choose_keys(const struct layout *layout, struct svg_key keys[MAX_KEYS])
{
	static const struct svg_key all[MAX_KEYS + 1] = {
		{"the UID that should win", BLUE, SVG_KEY_LINE},
		{"other UIDs", SVG_MUTED, SVG_KEY_LINE},
		{"message", BLUE, SVG_KEY_LINE},
		{"lost", RED, SVG_KEY_DASHES},
		{"wakes", SVG_INK, SVG_KEY_DOT},
		{"crashes", SVG_INK, SVG_KEY_CROSS},
		{"leader", GREEN, SVG_KEY_DOT},
		{"follower", GREY, SVG_KEY_DOT},
		{"impossible", PURPLE, SVG_KEY_DOT},
	};
	bool shown[MAX_KEYS + 1] = {0};
	size_t count = 0;

	for (size_t i = 0; i < layout->diagram->count; i++) {
		const struct event *event = &layout->diagram->events[i];
		bool delivered = event->kind == EVENT_SEND && event->fate == DELIVERED;
		bool applies[MAX_KEYS + 1] = {
			delivered && event->uid && event->uid == layout->favourite,
			delivered && event->uid && event->uid != layout->favourite,
			delivered && !event->uid,
			event->fate != DELIVERED,
			event->kind == EVENT_WAKE,
			event->kind == EVENT_CRASH,
			event->kind == EVENT_VERDICT && event->verdict == LEADER,
			event->kind == EVENT_VERDICT && event->verdict == FOLLOWER,
			event->kind == EVENT_VERDICT && event->verdict == IMPOSSIBLE,
		};

		for (size_t key = 0; key < COUNT_OF(all); key++)
			shown[key] |= applies[key];
	}
	for (size_t key = 0; key < COUNT_OF(all) && count < MAX_KEYS; key++)
		if (shown[key])
			keys[count++] = all[key];
	return count;
}

static char *caption(const struct diagram *diagram, const struct report *report)
{
	uint32_t leaders = report->judgement->leaders;

	return xasprintf("%" PRIu64 " message%s, %u leader%s.%s", report->outcome->messages,
			 report->outcome->messages == 1 ? "" : "s", leaders,
			 leaders == 1 ? "" : "s",
			 diagram->cut_short ? " Only the start of the run is drawn." : "");
}

void diagram_write(FILE *svg, const struct diagram *diagram, const struct report *report)
{
	const struct election *election = report->election;
	struct layout layout = {
		.svg = svg,
		.diagram = diagram,
		.report = report,
		.n = election->network->n,
		.wraps = network_is_ring(election->network) &&
			 (election->network->n > 2 ||
			  election->network->arcs == 2 * election->network->n),
		.favourite = election->uids ? election->uids[election_favourite(election)] : 0,
	};
	struct svg_key keys[MAX_KEYS];
	size_t key_count = choose_keys(&layout, keys);
	char *title = report_title(report), *summary = caption(diagram, report);

	size_columns(&layout);

	double key_width = layout.right - MARGIN;

	layout.top = SVG_TITLE_HEIGHT + svg_legend(NULL, 0, 0, key_width, keys, key_count) +
		     (report->graph ? 4 : 3) * HEADER_LINE;
	stack_bands(&layout);
	svg_begin(svg, layout.right + MARGIN, layout.bottom + 56, title);
	svg_legend(svg, MARGIN, SVG_TITLE_HEIGHT, key_width, keys, key_count);
	draw_columns(&layout);
	draw_bands(&layout);
	for (size_t i = 0; i < diagram->count; i++)
		if (diagram->events[i].kind == EVENT_SEND)
			draw_message(&layout, &diagram->events[i]);
	for (size_t i = 0; i < diagram->count; i++)
		if (diagram->events[i].kind != EVENT_SEND)
			draw_mark(&layout, &diagram->events[i]);
	svg_text(svg, MARGIN, layout.bottom + 40, (struct svg_font){.color = SVG_MUTED}, summary);
	svg_end(svg);
	free(title);
	free(summary);
	free(layout.bands);
}
