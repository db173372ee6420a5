#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "show/diagram_grid.h"
#include "show/labels.h"

enum {
	PHASE_WIDTH = 56, /* of the margin that names the phases */
	CLEARANCE = 12    /* between a process and the labels of its messages */
};

/* The ways in which an event is drawn, which the legend explains. */
enum look {
	FAVOURITE,
	OTHER_UID,
	ANONYMOUS,
	ANNOUNCING,
	LOST,
	WAKING,
	NEW_PHASE,
	CRASHING,
	LEADING,
	FOLLOWING,
	GIVING_UP,
	HALTING,
	NOT_DRAWN
};

static const struct svg_key looks[NOT_DRAWN] = {
	[FAVOURITE] = {"the UID that should win", BLUE, SVG_KEY_LINE},
	[OTHER_UID] = {"other UIDs", SVG_MUTED, SVG_KEY_LINE},
	[ANONYMOUS] = {"message", BLUE, SVG_KEY_LINE},
	[ANNOUNCING] = {"announcement", GREEN, SVG_KEY_LINE},
	[LOST] = {"lost", RED, SVG_KEY_DASHES},
	[WAKING] = {"wakes", SVG_INK, SVG_KEY_DOT},
	[NEW_PHASE] = {"begins a phase", ORANGE, SVG_KEY_DOT},
	[CRASHING] = {"crashes", SVG_INK, SVG_KEY_CROSS},
	[LEADING] = {"leader", GREEN, SVG_KEY_DOT},
	[FOLLOWING] = {"follower", GREY, SVG_KEY_DOT},
	[GIVING_UP] = {"impossible", PURPLE, SVG_KEY_DOT},
	[HALTING] = {"halts", SVG_INK, SVG_KEY_LINE},
};

static enum look look_of_message(const struct layout *layout, const struct event *send)
{
	if (send->fate != DELIVERED)
		return LOST;
	if (send->announcement)
		return ANNOUNCING;
	return !send->uid ? ANONYMOUS : send->uid == layout->favourite ? FAVOURITE : OTHER_UID;
}

/* A look for each event. The caller frees them. */
static enum look *choose_looks(const struct layout *layout)
{
	enum look *chosen = xmalloc(layout->history->count, sizeof(*chosen));
	uint32_t *phases = xcalloc(layout->n, sizeof(*phases));

	for (size_t i = 0; i < layout->history->count; i++) {
		const struct event *event = &layout->history->events[i];
		bool advanced = event->phases > greater(phases[event->position], 1);

		phases[event->position] = (uint32_t)greater(phases[event->position], event->phases);
		if (event->kind == EVENT_SEND)
			chosen[i] = look_of_message(layout, event);
		else if (event->kind == EVENT_VERDICT)
			chosen[i] = event->verdict == LEADER     ? LEADING
				    : event->verdict == FOLLOWER ? FOLLOWING
								 : GIVING_UP;
		else if (event->kind == EVENT_STATE)
			chosen[i] = advanced ? NEW_PHASE : NOT_DRAWN;
		else
			chosen[i] = event->kind == EVENT_WAKE   ? WAKING
				    : event->kind == EVENT_HALT ? HALTING
								: CRASHING;
	}
	free(phases);
	return chosen;
}

/* The legend has only what the picture shows. */
static size_t choose_keys(const enum look *chosen, size_t events, struct svg_key keys[NOT_DRAWN])
{
	bool shown[NOT_DRAWN + 1] = {0};
	size_t count = 0;

	for (size_t i = 0; i < events; i++)
		shown[chosen[i]] = true;
	for (enum look look = 0; look < NOT_DRAWN; look++)
		if (shown[look])
			keys[count++] = looks[look];
	return count;
}

/* What comes before a round's sends is at the top of its band, and what a step does at the bottom.
 */
static struct svg_point point_of(const struct layout *layout, const struct event *event)
{
	bool early = event->kind == EVENT_SEND || event->kind == EVENT_WAKE ||
		     event->kind == EVENT_CRASH;

	return (struct svg_point){column(layout, event->position),
				  top_of(layout, event->round) + (early ? 0 : layout->band_height)};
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

/* A message's way from its sender: to its receiver or, if it wraps, to the edge. */
static struct span way_of(const struct layout *layout, const struct event *send)
{
	int wrap = wrap_of(layout, send);
	struct svg_point from = point_of(layout, send);
	double y = top_of(layout, send->arrival) + layout->band_height;

	if (wrap)
		return (struct span){from,
				     {from.x + wrap * layout->column_width / 2, (from.y + y) / 2}};
	return (struct span){from, {column(layout, send->receiver), y}};
}

/* The rest of its way, if it wraps: from the other edge to its receiver. */
static struct span way_back_in(const struct layout *layout, const struct event *send)
{
	struct span out = way_of(layout, send);
	struct svg_point to = {column(layout, send->receiver), 2 * out.end.y - out.start.y};

	return (struct span){{to.x - (out.end.x - out.start.x), out.end.y}, to};
}

static void draw_message(const struct layout *layout, const struct event *send, enum look look)
{
	struct svg_stroke stroke = {looks[look].color,
				    look == FAVOURITE || look == ANNOUNCING ? 2 : 1, look == LOST};
	struct span way = way_of(layout, send);

	if (wrap_of(layout, send)) {
		svg_line(layout->svg, way.start.x, way.start.y, way.end.x, way.end.y, stroke);
		way = way_back_in(layout, send);
	}

	struct svg_point from = way.start, to = way.end;

	if (send->fate != LOST_ON_LINK) {
		svg_arrow(layout->svg, from.x, from.y, to.x, to.y, stroke);
		return;
	}
	to = towards(from, to, 0.6 * distance(from, to));
	svg_line(layout->svg, from.x, from.y, to.x, to.y, stroke);
	svg_cross(layout->svg, to.x, to.y, 4, (struct svg_stroke){.color = RED, .width = 2});
}

static void draw_mark(const struct layout *layout, struct labels *labels, const struct event *event,
		      enum look look)
{
	struct svg_point at = point_of(layout, event);
	struct svg_stroke bold = {.width = 3};

	if (look == CRASHING || look == HALTING)
		svg_line(layout->svg, at.x, at.y + 7, at.x, fmax(at.y + 7, layout->bottom),
			 (struct svg_stroke){WHITE, 3, true});
	if (look == CRASHING)
		svg_cross(layout->svg, at.x, at.y, 7, bold);
	else if (look == HALTING)
		svg_line(layout->svg, at.x - 7, at.y + 7, at.x + 7, at.y + 7, bold);
	else
		svg_circle(layout->svg, at.x, at.y,
			   look == WAKING    ? 3
			   : look == LEADING ? 7
					     : 5,
			   looks[look].color);
	if (look == LEADING)
		label_point(labels, (struct svg_point){at.x, at.y + 18},
			    (struct svg_font){.color = GREEN, .bold = true}, "leader");
}

/* A line across the picture where each phase is first begun. */
static void draw_phases(const struct layout *layout)
{
	uint32_t begun = 0;
	char text[32];

	for (size_t i = 0; i < layout->history->count; i++) {
		const struct event *event = &layout->history->events[i];

		if (event->phases <= begun)
			continue;

		double y = point_of(layout, event).y;

		begun = event->phases;
		snprintf(text, sizeof(text), "phase %u", begun - 1);
		svg_line(layout->svg, layout->left, y, layout->right + PHASE_WIDTH, y,
			 (struct svg_stroke){ORANGE, 1.5, true});
		svg_text(layout->svg, layout->right + 6, y + 11, (struct svg_font){.bold = true},
			 text);
	}
}

/* How many events, from this one on, send the same text from one process at one time. */
static size_t copies_of(const struct event *send, const struct event *end)
{
	const struct event *next = send;

	while (next < end && next->kind == EVENT_SEND && next->round == send->round &&
	       next->position == send->position && strcmp(next->text, send->text) == 0)
		next++;
	return (size_t)(next - send);
}

static bool label_arrow(const struct layout *layout, struct labels *labels,
			const struct event *send, const char *color)
{
	const char *text = label_of(send);
	double wanted =
		fmax(layout->column_width / 5, svg_text_width(text, LABEL_SIZE) / 2 + CLEARANCE);

	return label_line(labels, way_of(layout, send), wanted, color, text) ||
	       (wrap_of(layout, send) &&
		label_line(labels, way_back_in(layout, send), wanted, color, text));
}

/* A token that floods a network has one label, below its sender. False if any label had no room. */
static bool label_messages(const struct layout *layout, struct labels *labels,
			   const enum look *chosen)
{
	const struct election *election = layout->report->election;
	const struct event *events = layout->history->events;
	bool floods = election->algorithm->rounds.runs_on == ON_ANY_NETWORK, complete = true;

	for (size_t i = 0; i < layout->history->count; i++) {
		const struct event *send = &events[i];

		if (send->kind != EVENT_SEND)
			continue;

		struct svg_font font = {.color = looks[chosen[i]].color, .bold = true};
		struct svg_point below = point_of(layout, send);
		unsigned ports = network_degree(election->network, send->position);

		if (floods && copies_of(send, events + layout->history->count) == ports) {
			below.y += send->announcement ? 32 : 18; /* clear of the word "leader" */
			label_point(labels, below, font, send->text);
			i += ports - 1;
		} else {
			complete &= label_arrow(layout, labels, send, font.color);
		}
	}
	return complete;
}

static void draw_events(const struct layout *layout, struct labels *labels, const enum look *chosen)
{
	const struct history *history = layout->history;

	draw_phases(layout);
	for (size_t i = 0; i < history->count; i++)
		if (history->events[i].kind == EVENT_SEND)
			draw_message(layout, &history->events[i], chosen[i]);
	for (size_t i = 0; i < history->count; i++)
		if (history->events[i].kind != EVENT_SEND && chosen[i] != NOT_DRAWN)
			draw_mark(layout, labels, &history->events[i], chosen[i]);
}

static void draw_caption(const struct layout *layout, bool all_labelled)
{
	const struct outcome *outcome = layout->report->outcome;
	uint32_t leaders = layout->report->judgement->leaders;
	const char *key = layout->report->election->algorithm->label_key;
	struct svg_font font = {.color = SVG_MUTED};
	char extra[48] = "";

	if (outcome->announcements)
		snprintf(extra, sizeof(extra), " and %" PRIu64 " to announce",
			 outcome->announcements);

	char *counts = xasprintf(
		"%" PRIu64 " message%s%s, %u leader%s.%s%s", outcome->messages,
		outcome->messages == 1 ? "" : "s", extra, leaders, leaders == 1 ? "" : "s",
		layout->history->cut_in_round ? " Only the start of the run is drawn." : "",
		all_labelled ? "" : " Some labels had no room.");

	if (layout->history->joined_bits)
		key = "Bits that leave together share an arrow.";
	svg_text(layout->svg, MARGIN, layout->bottom + 40, font, counts);
	svg_text(layout->svg, MARGIN, layout->bottom + 40 + TEXT_LINE, font, key ? key : "");
	free(counts);
}

void diagram_write(FILE *svg, const struct history *history, const struct report *report)
{
	const struct election *election = report->election;
	struct layout layout = {
		.svg = svg,
		.history = history,
		.report = report,
		.n = election->network->n,
		.wraps = network_is_ring(election->network) &&
			 (election->network->n > 2 ||
			  election->network->arcs == 2 * election->network->n),
		.favourite = election->uids ? election->uids[election_favourite(election)] : 0,
	};
	struct labels labels = {.svg = svg};
	enum look *chosen = choose_looks(&layout);
	struct svg_key keys[NOT_DRAWN];
	size_t key_count = choose_keys(chosen, history->count, keys);
	char *title = report_title(report);

	layout_columns(&layout);

	double width =
		layout.right + (election->algorithm->rounds.phase ? PHASE_WIDTH : 0) + MARGIN;

	layout_bands(&layout, SVG_TITLE_HEIGHT +
				      svg_legend(NULL, 0, 0, width - 2 * MARGIN, keys, key_count));
	svg_begin(svg, width, layout.bottom + 40 + 2 * TEXT_LINE, title);
	svg_legend(svg, MARGIN, SVG_TITLE_HEIGHT, width - 2 * MARGIN, keys, key_count);
	draw_grid(&layout);
	draw_events(&layout, &labels, chosen);
	draw_caption(&layout, label_messages(&layout, &labels, chosen));
	svg_end(svg);
	free(title);
	free(chosen);
	free(labels.spans);
	free(layout.bands);
}
