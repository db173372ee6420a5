#include <inttypes.h>
#include <stdlib.h>

#include "show/network_pictures.h"
#include "show/placement.h"

enum {
	LEAST_RADIUS = 26,
	MAX_NAME_WIDTH = 90,
	RIM = 4,          /* of a leader */
	LOOP_RADIUS = 14, /* of a link from a node to itself */
	CAPTION_HEIGHT = 4 * TEXT_LINE
};

/* Pale enough to write on. A class past the last starts again; its number tells it apart. */
static const char *const class_colors[] = {"#a6d3f0", "#fbd591", "#e8c1d9", "#f5ef9e",
					   "#c9c2ee", "#f4b699", "#b5e3d4", "#cfcfcf"};

const char *node_color(const struct report *report, uint32_t position)
{
	if (!report_is_symmetric(report))
		return SHADE;
	return class_colors[report->judgement->ranks[position] % COUNT_OF(class_colors)];
}

/* The lines of text in a node: its position, its UID or class, and its name if it has one. */
struct node_text {
	char position[16], mark[32];
	struct vertex_text scratch;
	const char *name;
};

static void read_node(struct node_text *text, const struct report *report, uint32_t v)
{
	snprintf(text->position, sizeof(text->position), "%u", v);
	if (report->election->uids)
		snprintf(text->mark, sizeof(text->mark), "UID %" PRIu64, report->election->uids[v]);
	else
		snprintf(text->mark, sizeof(text->mark), "class %u", report->judgement->ranks[v]);
	text->name = report->graph ? graph_vertex_name(report->graph, v, &text->scratch) : "";
}

static double node_radius(const struct report *report)
{
	double radius = LEAST_RADIUS + (report->graph ? RIM : 0);
	struct node_text text;

	for (uint32_t v = 0; v < report->election->network->n; v++) {
		read_node(&text, report, v);
		radius = fmax(radius, svg_text_width(text.mark, LABEL_SIZE) / 2 + 2 * RIM);
		radius = fmax(radius,
			      fmin(svg_text_width(text.name, LABEL_SIZE), MAX_NAME_WIDTH) / 2 +
				      3 * RIM);
	}
	return radius;
}

static void draw_node(FILE *svg, const struct report *report, uint32_t v, struct svg_point at,
		      double radius)
{
	bool leads = report->outcome->verdicts[v] == LEADER;
	struct svg_font small = {.size = LABEL_SIZE, .anchor = SVG_MIDDLE};
	double y = at.y - (report->graph ? 13 : 7);
	struct node_text text;

	read_node(&text, report, v);
	svg_circle(svg, at.x, at.y, radius, leads ? GREEN : SVG_MUTED);
	svg_circle(svg, at.x, at.y, radius - (leads ? RIM : 1), node_color(report, v));
	svg_text(svg, at.x, y, (struct svg_font){.anchor = SVG_MIDDLE, .bold = true},
		 text.position);
	svg_text(svg, at.x, y + 13, small, text.mark);
	small.max_width = MAX_NAME_WIDTH;
	if (report->graph)
		svg_text(svg, at.x, y + 25, small, text.name);
}

/* One line for a link that goes both ways, an arrow for one that does not, and a ring for a loop.
 */
static void draw_link(FILE *svg, const struct placement *placement, struct arc link, bool one_way,
		      double radius)
{
	struct svg_point from = placement->nodes[link.tail], to = placement->nodes[link.head];
	struct svg_stroke stroke = {.color = SVG_MUTED, .width = 1.5};

	if (link.tail == link.head) {
		svg_circle(svg, from.x, from.y - radius, LOOP_RADIUS, stroke.color);
		svg_circle(svg, from.x, from.y - radius, LOOP_RADIUS - stroke.width, WHITE);
	} else if (one_way) {
		to = towards(to, from, radius);
		svg_arrow(svg, from.x, from.y, to.x, to.y, stroke);
	} else if (link.tail < link.head) {
		svg_line(svg, from.x, from.y, to.x, to.y, stroke);
	}
}

/* The numbers of the ports by which the link leaves: two, on a ring of one or two processes. */
static void draw_ports(FILE *svg, const struct network *network, const struct placement *placement,
		       struct arc link, double radius)
{
	struct svg_point from = placement->nodes[link.tail];
	struct svg_point at =
		link.tail == link.head
			? (struct svg_point){from.x, from.y - radius - LOOP_RADIUS}
			: towards(from, placement->nodes[link.head], placement->port_distance);
	char *ports = NULL, digits[16];

	for (unsigned port = 1; port <= network_degree(network, link.tail); port++) {
		snprintf(digits, sizeof(digits), "%u", port);
		if (network->heads[network_arc(network, link.tail, port)] == link.head)
			join(&ports, ",", digits);
	}
	svg_circle(svg, at.x, at.y, fmax(PORT_RADIUS, svg_text_width(ports, 0) / 2 + 2), WHITE);
	svg_text(svg, at.x, at.y,
		 (struct svg_font){.color = BLUE, .anchor = SVG_MIDDLE, .bold = true}, ports);
	free(ports);
}

/* Round a one-way ring each process has one port in use, so no number is needed. */
static bool is_one_way_ring(const struct election *election)
{
	return election->algorithm->rounds.one_way ||
	       (election->uids && election->network->arcs == election->network->n &&
		network_is_ring(election->network));
}

static void draw_links(FILE *svg, const struct election *election,
		       const struct placement *placement, double radius)
{
	const struct network *network = election->network;
	bool ring = is_one_way_ring(election);

	for (uint32_t v = 0; v < network->n; v++)
		for (uint32_t w = 0; w < network->n; w++)
			if (ring ? w == (v + 1) % network->n : network_port_to(network, v, w))
				draw_link(svg, placement, (struct arc){v, w},
					  ring || !network_port_to(network, w, v), radius);
	/* After all lines, so that none runs over a number. */
	for (uint32_t v = 0; v < network->n && !ring; v++)
		for (uint32_t w = 0; w < network->n; w++)
			if (network_port_to(network, v, w))
				draw_ports(svg, network, placement, (struct arc){v, w}, radius);
}

/* The caller frees the labels. */
static size_t choose_keys(const struct report *report, struct svg_key *keys)
{
	const struct judgement *judgement = report->judgement;
	size_t count = 0;

	if (judgement->leaders)
		keys[count++] = (struct svg_key){xstrdup("leader"), GREEN, SVG_KEY_LINE};
	for (uint32_t rank = 0; report_is_symmetric(report) && rank < judgement->classes; rank++)
		keys[count++] =
			(struct svg_key){xasprintf("class %u", rank),
					 class_colors[rank % COUNT_OF(class_colors)], SVG_KEY_BOX};
	return count;
}

static const char *lesson(const struct report *report)
{
	if (report->election->uids)
		return report->judgement->leaders ? "" : "No leader was elected.";
	if (report_is_symmetric(report))
		return "The nodes of a class have the same view, so no view can single out a "
		       "leader.";
	return "All views differ. Classes count up from the smallest view.";
}

void network_picture_write(FILE *svg, const struct report *report)
{
	const struct network *network = report->election->network;
	struct svg_key keys[PICTURE_MAX_NODES + 1];
	size_t key_count = choose_keys(report, keys);
	double radius = node_radius(report), border = MARGIN + radius;
	struct placement placement = place_nodes(network, radius);
	double width = fmax(LEAST_WIDTH, placement.size.x + 2 * border);
	double top = SVG_TITLE_HEIGHT +
		     svg_legend(NULL, 0, 0, width - 2 * MARGIN, keys, key_count) + LOOP_RADIUS +
		     border;
	double bottom = top + placement.size.y + border;
	struct svg_font muted = {.color = SVG_MUTED};
	char *title = report_title(report);

	for (uint32_t v = 0; v < network->n; v++) {
		placement.nodes[v].x += (width - placement.size.x) / 2;
		placement.nodes[v].y += top;
	}
	svg_begin(svg, width, bottom + CAPTION_HEIGHT, title);
	svg_legend(svg, MARGIN, SVG_TITLE_HEIGHT, width - 2 * MARGIN, keys, key_count);
	draw_links(svg, report->election, &placement, radius);
	for (uint32_t v = 0; v < network->n; v++)
		draw_node(svg, report, v, placement.nodes[v], radius);
	svg_text(svg, MARGIN, bottom + TEXT_LINE, muted,
		 is_one_way_ring(report->election)
			 ? "Positions are bold. Messages follow the arrows."
			 : "Positions are bold. The blue numbers beside a node are its ports.");
	svg_text(svg, MARGIN, bottom + 2 * TEXT_LINE, muted, lesson(report));
	if (placement.crowded)
		svg_text(svg, MARGIN, bottom + 3 * TEXT_LINE, muted,
			 "The network is too dense for all links and numbers to stay apart.");
	svg_end(svg);
	for (size_t i = 0; i < key_count; i++)
		free((char *)keys[i].label);
	free(title);
	free(placement.nodes);
}
