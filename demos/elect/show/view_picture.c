/* A node's view as a tree: a branch for each port, in order, also for the one that leads back. */
#include <stdlib.h>

#include "show/labels.h"
#include "show/network_pictures.h"

enum {
	LEAF_WIDTH = 44,
	LEVEL_HEIGHT = 72,
	RADIUS = 11,
	LEFT = 76,               /* room to name the depths */
	HEADING = 3 * TEXT_LINE, /* above each tree */
	CAPTION_HEIGHT = 4 * TEXT_LINE
};

/* The leaves of every node's view at every depth, at [depth * n + node]. The caller frees them. */
static uint64_t *count_leaves(const struct network *network, unsigned deepest)
{
	size_t n = network->n;
	uint64_t *leaves = xcalloc(n * (deepest + 1), sizeof(*leaves));

	for (size_t depth = 0; depth <= deepest; depth++) {
		for (size_t v = 0; v < n; v++) {
			uint64_t sum = 0;

			for (uint32_t arc = network->first[v]; depth && arc < network->first[v + 1];
			     arc++)
				sum = plus(sum, leaves[(depth - 1) * n + network->heads[arc]]);
			leaves[depth * n + v] = greater(sum, 1);
		}
	}
	return leaves;
}

static uint64_t most_leaves(const uint64_t *leaves_by_node, const struct view_choice *choice)
{
	uint64_t most = 0;

	for (size_t i = 0; i < choice->count; i++)
		most = greater(most, leaves_by_node[choice->nodes[i]]);
	return most;
}

unsigned view_depth_within(const struct network *network, const struct view_choice *choice,
			   uint64_t leaves)
{
	uint64_t *counts = count_leaves(network, VIEW_MAX_DEPTH);
	unsigned depth = 0;

	while (depth < VIEW_MAX_DEPTH &&
	       most_leaves(counts + (depth + 1) * (size_t)network->n, choice) <= leaves)
		depth++;
	free(counts);
	return depth;
}

struct painter {
	const struct report *report;
	const struct network *network;
	const uint64_t *leaves;
	struct labels labels;
};

static double width_of(const struct painter *painter, uint32_t v, unsigned depth)
{
	return LEAF_WIDTH * (double)painter->leaves[depth * (size_t)painter->network->n + v];
}

/* Node v's view to that depth, with its root at `root`, in the middle of its width. */
static void draw_view(struct painter *painter, uint32_t v, unsigned depth, struct svg_point root)
{
	const struct network *network = painter->network;
	FILE *svg = painter->labels.svg;
	double left = root.x - width_of(painter, v, depth) / 2;
	char text[32];

	for (unsigned port = 1; depth > 0 && port <= network_degree(network, v); port++) {
		uint32_t arc = network_arc(network, v, port);
		double width = width_of(painter, network->heads[arc], depth - 1);
		struct svg_point child = {left + width / 2, root.y + LEVEL_HEIGHT};
		struct svg_point bend = {child.x, root.y + LEVEL_HEIGHT / 2.0};

		/* A branch ends upright, so that its label is clear of the others. */
		svg_polyline(svg, (struct svg_point[]){root, bend, child}, 3,
			     (struct svg_stroke){.color = SVG_MUTED});
		snprintf(text, sizeof(text), "%u:%u", port, network->back[arc]);
		label_point(&painter->labels, (struct svg_point){child.x, bend.y + RADIUS},
			    (struct svg_font){.color = BLUE, .bold = true}, text);
		draw_view(painter, network->heads[arc], depth - 1, child);
		left += width;
	}
	snprintf(text, sizeof(text), "%u", v);
	svg_circle(svg, root.x, root.y, RADIUS + 1, SVG_MUTED);
	svg_circle(svg, root.x, root.y, RADIUS, node_color(painter->report, v));
	svg_text(svg, root.x, root.y,
		 (struct svg_font){.color = SVG_MUTED, .size = LABEL_SIZE, .anchor = SVG_MIDDLE},
		 text);
}

static void draw_heading(const struct painter *painter, uint32_t v, unsigned depth, double top)
{
	const struct report *report = painter->report;
	FILE *svg = painter->labels.svg;
	char text[96];

	snprintf(text, sizeof(text), "The view of node %u (class %u, %s)", v,
		 report->judgement->ranks[v], verdict_name(report->outcome->verdicts[v]));
	svg_text(svg, MARGIN, top + TEXT_LINE, (struct svg_font){.bold = true}, text);
	for (unsigned level = 0; level <= depth; level++) {
		snprintf(text, sizeof(text), "depth %u", level);
		svg_text(svg, MARGIN, top + HEADING + level * LEVEL_HEIGHT,
			 (struct svg_font){.color = SVG_MUTED}, text);
	}
}

void view_picture_write(FILE *svg, const struct report *report, const struct view_choice *choice)
{
	const struct network *network = report->election->network;
	uint64_t *leaves = count_leaves(network, choice->depth);
	struct painter painter = {report, network, leaves, {.svg = svg}};
	uint64_t widest = most_leaves(leaves + choice->depth * (size_t)network->n, choice);
	double width = fmax(LEAST_WIDTH, LEFT + LEAF_WIDTH * (double)widest + MARGIN);
	double each = HEADING + choice->depth * LEVEL_HEIGHT + RADIUS + MARGIN,
	       top = SVG_TITLE_HEIGHT;
	struct svg_font muted = {.color = SVG_MUTED};
	char *title = xasprintf("Views to depth %u in %s of %u anonymous node%s", choice->depth,
				report->network_name, network->n, network->n == 1 ? "" : "s");

	svg_begin(svg, width, top + each * (double)choice->count + CAPTION_HEIGHT, title);
	for (size_t i = 0; i < choice->count; i++) {
		uint32_t v = (uint32_t)choice->nodes[i];

		draw_heading(&painter, v, choice->depth, top);
		draw_view(&painter, v, choice->depth,
			  (struct svg_point){(LEFT + width - MARGIN) / 2, top + HEADING});
		top += each;
	}
	svg_text(svg, MARGIN, top + TEXT_LINE, muted,
		 "A hop 1:2 leaves by port 1 and arrives on port 2. A node knows only these hops.");
	svg_text(svg, MARGIN, top + 2 * TEXT_LINE, muted,
		 "The positions in the circles are for the reader alone.");
	if (report_is_symmetric(report))
		svg_text(svg, MARGIN, top + 3 * TEXT_LINE, muted,
			 "The nodes of a class share a colour, and have the same view at any "
			 "depth.");
	svg_end(svg);
	free(title);
	free(leaves);
	free(painter.labels.spans);
}
