#include "cli/recording.h"

#include <stdlib.h>

#include "common/output.h"

enum {
	USUAL_LEAVES = 32 /* a tree that fits a screen */
};

static void record(void *data, const struct event *event)
{
	struct recording *recording = data;

	if (recording->log)
		log_event(recording->log, event);
	if (recording->log && ferror(recording->log))
		output_close(recording->log); /* which fails the program, with the cause */
	if (recording->request->diagram || recording->request->states)
		history_add(&recording->history, event);
}

static void check_room(const char *option, bool given, uint32_t room, uint32_t n)
{
	if (given && n > room)
		fail("%s has room for %u processes, and there are %u; --log has no limit", option,
		     room, n);
}

static void choose_views(struct view_choice *views, const struct request *request,
			 const struct network *network)
{
	views->nodes = option_unsigned_list("--view-of", request->view_of ? request->view_of : "0",
					    0, network->n - 1, &views->count);
	if (views->count > network->n)
		fail("--view-of lists %zu nodes; expected at most the network's %u", views->count,
		     network->n);

	unsigned deepest = view_depth_within(network, views, VIEW_MAX_LEAVES);

	if (request->view_depth > deepest)
		fail("a view of depth %u has more than the limit of %d leaves here; expected a "
		     "--view-depth of at most %u",
		     request->view_depth, VIEW_MAX_LEAVES, deepest);
	views->depth = request->view_depth;
	/* Views that differ at all do so by depth n - 1. */
	if (!request->view_depth_given)
		views->depth = (unsigned)lesser(
			network->n - 1,
			greater(1, view_depth_within(network, views, USUAL_LEAVES)));
}

void recording_start(struct recording *recording, const struct request *request,
		     struct election *election)
{
	uint32_t n = election->network->n;

	*recording =
		(struct recording){.request = request, .history.label = request->algorithm->label};
	check_room("--diagram", request->diagram, DIAGRAM_MAX_PROCESSES, n);
	check_room("--states", request->states, STATE_TABLE_MAX_PROCESSES, n);
	check_room("--draw-network", request->network_picture, PICTURE_MAX_NODES, n);
	check_room("--draw-view", request->view_picture, PICTURE_MAX_NODES, n);
	if (request->view_picture)
		choose_views(&recording->views, request, election->network);
	if (request->log)
		recording->log = output_open(request->log);
	if (request->log || request->diagram || request->states)
		election->observer = (struct observer){record, recording};
}

void recording_finish(struct recording *recording, const struct report *report, FILE *text)
{
	const struct request *request = recording->request;
	FILE *svg;

	if (recording->log)
		output_close(recording->log);
	if (request->diagram) {
		diagram_write(svg = output_open(request->diagram), &recording->history, report);
		output_close(svg);
	}
	if (request->network_picture) {
		network_picture_write(svg = output_open(request->network_picture), report);
		output_close(svg);
	}
	if (request->view_picture) {
		view_picture_write(svg = output_open(request->view_picture), report,
				   &recording->views);
		output_close(svg);
	}
	if (request->states)
		state_table_print(text, &recording->history, report);
	if (recording->history.cut_in_round)
		notice("only the start of the run is shown, up to the limit of %d busy rounds or "
		       "%d messages; --log has no limit",
		       HISTORY_MAX_ROUNDS, HISTORY_MAX_MESSAGES);
	history_free(&recording->history);
	free(recording->views.nodes);
}
