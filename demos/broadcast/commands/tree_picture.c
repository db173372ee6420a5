/*
 * The tree over a time axis, with a row for each node. Below a sender come the subtrees of its
 * receivers, the last one nearest, so that no two lines cross.
 */
#include <math.h>
#include <stdlib.h>

#include "broadcast/commands/report.h"
#include "common/alloc.h"
#include "common/chart/frame.h"
#include "common/output.h"

#define CRITICAL_COLOR "#d55e00"
#define TRANSFER_COLOR "#0072b2"
#define RELAY_COLOR "#999999"

/* Rows shrink to keep the plotting area within its height, and then lose their names. */
enum {
	MOST_ROW_HEIGHT = 28,
	NAMED_ROW_HEIGHT = 18,
	LEAST_ROW_HEIGHT = 2,
	PLOT_HEIGHT = 18000,
	NAME_WIDTH = 200,
	NAME_GAP = 7,
	DOT_RADIUS = 4
};

struct branch {
	int size; /* of its subtree, itself included */
	int row;
	int free_end; /* of the rows of its subtree that no receiver has yet */
	int critical; /* its last transfer on the critical path, or -1 */
	int64_t informed_at;
};

struct canvas {
	FILE *svg;
	const struct plan *plan;
	struct branch *branches; /* for each node */
	struct frame frame;
	double row_height;
};

/* The critical path ends with the last arrival, and each transfer on it waited for the one before.
 */
static void mark_critical_path(const struct schedule *schedule, struct branch *branches)
{
	int node = NO_NODE;

	for (int i = schedule->count - 1; i >= 0; i--) {
		const struct transfer *transfer = &schedule->transfers[i];

		if (node == NO_NODE ? transfer->end == schedule->completion
				    : transfer->to == node) {
			node = transfer->from;
			branches[node].critical = i;
		}
	}
}

static struct branch *lay_out(const struct plan *plan)
{
	const struct schedule *schedule = &plan->schedule;
	const struct transfer *first = schedule->transfers, *end = first + schedule->count;
	struct branch *branches = xmalloc((size_t)plan->network->nodes, sizeof *branches);

	for (int node = 0; node < plan->network->nodes; node++)
		branches[node] = (struct branch){.size = 1, .critical = -1};
	for (int i = schedule->count - 1; i >= 0; i--)
		branches[first[i].from].size += branches[first[i].to].size;
	branches[schedule->root].free_end = schedule->count + 1;
	for (const struct transfer *transfer = first; transfer < end; transfer++) {
		struct branch *sender = &branches[transfer->from],
			      *receiver = &branches[transfer->to];

		receiver->free_end = sender->free_end;
		sender->free_end -= receiver->size;
		receiver->row = sender->free_end;
		receiver->informed_at = transfer->end;
	}
	mark_critical_path(schedule, branches);
	return branches;
}

static double x_of(const struct canvas *canvas, int64_t time)
{
	return frame_x(&canvas->frame, time_value(canvas->plan->network, time));
}

static double y_of(const struct canvas *canvas, int node)
{
	return canvas->frame.top + (canvas->branches[node].row + 0.75) * canvas->row_height;
}

static bool is_critical(const struct canvas *canvas, int nth)
{
	const struct schedule *schedule = &canvas->plan->schedule;

	return nth < 0 || canvas->branches[schedule->transfers[nth].from].critical == nth;
}

/* Along the sender's row while it serves others, down to the receiver's, and on to the arrival. */
static void draw_transfer(const struct canvas *canvas, const struct transfer *transfer,
			  struct svg_stroke stroke)
{
	double start = x_of(canvas, transfer->start);
	double above = y_of(canvas, transfer->from), below = y_of(canvas, transfer->to);
	const struct svg_point points[] = {
		{x_of(canvas, canvas->branches[transfer->from].informed_at), above},
		{start, above},
		{start, below},
		{x_of(canvas, transfer->end), below},
	};

	svg_polyline(canvas->svg, points, COUNT_OF(points), stroke);
}

static void draw_node(const struct canvas *canvas, int node, bool critical)
{
	const struct network *network = canvas->plan->network;
	const struct branch *branch = &canvas->branches[node];
	double x = x_of(canvas, branch->informed_at), y = y_of(canvas, node);
	bool is_relay = node != network->root && !needs_message(network, node);
	struct svg_font font = {
		.color = is_relay ? SVG_MUTED : NULL, .bold = critical, .max_width = NAME_WIDTH};

	svg_circle(canvas->svg, x, y, fmin(DOT_RADIUS, canvas->row_height / 2),
		   is_relay ? RELAY_COLOR : SVG_INK);
	/* A sender's name stands above the line that leaves it. */
	if (critical || canvas->row_height >= NAMED_ROW_HEIGHT)
		svg_text(canvas->svg, x + NAME_GAP, branch->size > 1 ? y - NAME_GAP - 2 : y, font,
			 network->names[node]);
}

static void draw_tree(const struct canvas *canvas)
{
	const struct schedule *schedule = &canvas->plan->schedule;
	const struct svg_stroke strokes[] = {{TRANSFER_COLOR, 1.2, false},
					     {CRITICAL_COLOR, 3, false}};

	for (int critical = 0; critical <= 1; critical++)
		for (int i = 0; i < schedule->count; i++)
			if (is_critical(canvas, i) == critical)
				draw_transfer(canvas, &schedule->transfers[i], strokes[critical]);
	for (int nth = 0; nth <= schedule->count; nth++)
		draw_node(canvas, nth_informed(schedule, nth), is_critical(canvas, nth - 1));
}

static double names_width(const struct plan *plan)
{
	double widest = 0;

	for (int nth = 0; nth <= plan->schedule.count; nth++)
		widest = fmax(widest,
			      svg_text_width(
				      plan->network->names[nth_informed(&plan->schedule, nth)], 0));
	return fmin(widest, NAME_WIDTH) + NAME_GAP;
}

void plan_write_tree(const char *path, const struct plan *plan)
{
	const struct network *network = plan->network;
	double rows = plan->schedule.count + 1;
	char *title = plan_title(plan, false), *time_label = time_axis_label(network);
	char *critical = xasprintf("critical path, %s%s",
				   time_rounded(network, plan->schedule.completion).text,
				   unit_suffix(network).text);
	struct svg_key keys[] = {
		{"transfer, down to its receiver", TRANSFER_COLOR, SVG_KEY_LINE},
		{critical, CRITICAL_COLOR, SVG_KEY_LINE},
		{"node has the message", SVG_INK, SVG_KEY_DOT},
		{"relay", RELAY_COLOR, SVG_KEY_DOT},
	};
	struct canvas canvas = {
		.svg = output_open(path),
		.plan = plan,
		.branches = lay_out(plan),
		.row_height = fmax(fmin(PLOT_HEIGHT / rows, MOST_ROW_HEIGHT), LEAST_ROW_HEIGHT),
	};

	canvas.frame = (struct frame){
		.title = title,
		.x_label = time_label,
		.keys = keys,
		.key_count = COUNT_OF(keys) - !network->is_relay,
		.x = axis_over(0, time_value(network, plan->schedule.completion), false),
		.height = (rows + 0.25) * canvas.row_height,
		.values_width = names_width(plan),
	};
	frame_begin(canvas.svg, &canvas.frame);
	draw_tree(&canvas);
	svg_end(canvas.svg);
	output_close(canvas.svg);
	free(canvas.branches);
	free(title);
	free(time_label);
	free(critical);
}
