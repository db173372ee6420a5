#include "cli/request.h"

#include <stdlib.h>

#include "common/output.h"
#include "show/network_pictures.h"

enum {
	KEY_UIDS = 0x100,
	KEY_RING,
	KEY_ORDER,
	KEY_NETWORK,
	KEY_GRAPH,
	KEY_SHAPE,
	KEY_FORMAT,
	KEY_UNDIRECTED,
	KEY_DIAMETER,
	KEY_WAKE,
	KEY_CRASH,
	KEY_LOSE,
	KEY_LOSS_RATE,
	KEY_DELAY,
	KEY_ANNOUNCE,
	KEY_DIAGRAM,
	KEY_DRAW_NETWORK,
	KEY_DRAW_VIEW,
	KEY_VIEW_OF,
	KEY_VIEW_DEPTH,
	KEY_STATES,
	KEY_LOG
};

#define MAX_DELAY 1000000

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "The processes:", 1},
	{"uids", KEY_UIDS, "LIST", 0, "The processes' UIDs by position, such as 3,7,2", 0},
	{"ring", KEY_RING, "N", 0, "N processes, with the UIDs 1 to N", 0},
	{"order", KEY_ORDER, "NAME", 0,
	 "Of the UIDs 1 to N: random (default of --ring), ascending (default otherwise), "
	 "descending or ruler",
	 0},
	{NULL, 0, NULL, 0, "The network, if it is not a ring:", 2},
	{"network", KEY_NETWORK, "LISTS", 0,
	 "Each node's neighbours in port order, such as '1 / 0 2 / 1'", 0},
	{"shape", KEY_SHAPE, "NAME:N", 0,
	 "N nodes as a ring, path, star, complete, grid (also grid:3x4), hypercube or random graph",
	 0},
	{"graph", KEY_GRAPH, "FILE", 0, "Any graph file that wpool-moore reads", 0},
	{"format", KEY_FORMAT, "NAME", 0, "Of the --graph file: dimacs, mtx, metis, edges or csv",
	 0},
	{"undirected", KEY_UNDIRECTED, NULL, 0, "Add the reverse of each arc", 0},
	{"diameter", KEY_DIAMETER, "D", 0, "The bound that FloodMax knows (default: the true one)",
	 0},
	{NULL, 0, NULL, 0, "Timing and faults:", 3},
	{"wake", KEY_WAKE, "POS:ROUND,...", 0, "First rounds; others sleep until a message comes",
	 0},
	{"crash", KEY_CRASH, "POS:ROUND,...", 0, "No send and no step from that round on", 0},
	{"lose", KEY_LOSE, "ROUND:POS:LINK,...", 0,
	 "Lose what POS sends in that round; LINK is next, previous or a port", 0},
	{"loss-rate", KEY_LOSS_RATE, "P", 0, "Lose each message with probability P", 0},
	{"delay", KEY_DELAY, "MAX", 0,
	 "No rounds: each message takes a random 1 to MAX ticks, by --seed", 0},
	{"announce", KEY_ANNOUNCE, NULL, 0,
	 "With UIDs: the winner tells the others, and all halt; those messages are counted apart",
	 0},
	{NULL, 0, NULL, 0, "Showing the run:", 4},
	{"diagram", KEY_DIAGRAM, "FILE", 0, "Draw a space-time diagram, as SVG", 0},
	{"draw-network", KEY_DRAW_NETWORK, "FILE", 0,
	 "Draw the network with its ports, the leader and the nodes that look alike, as SVG", 0},
	{"draw-view", KEY_DRAW_VIEW, "FILE", 0, "Anonymous: draw a node's view tree, as SVG", 0},
	{"view-of", KEY_VIEW_OF, "POS,...", 0, "Whose views to draw (default 0)", 0},
	{"view-depth", KEY_VIEW_DEPTH, "K", 0,
	 "How deep (default: n - 1, or as much as fits a screen)", 0},
	{"states", KEY_STATES, NULL, 0,
	 "Print a table of each process's sends and state, round by round", 0},
	{"log", KEY_LOG, "FILE", 0, "Write every event and change of state, as JSON lines", 0},
	{0},
};

static void refuse(const struct request *request, bool given, const char *option, const char *why)
{
	if (given)
		fail("%s does not apply to %s, which %s", option, request->algorithm->name, why);
}

static void check_fit_to_algorithm(const struct request *request)
{
	static const char no_uids[] = "has no UIDs; give it --network, --shape, --graph or --ring";
	static const char no_rounds[] = "has reliable links and no rounds; it takes --delay";

	refuse(request, request->diameter_given && !request->algorithm->rounds.needs_diameter,
	       "--diameter", "needs no such bound");
	if (!is_anonymous(request->algorithm)) {
		refuse(request, request->max_delay && !request->algorithm->rounds.tolerates_delays,
		       "--delay", "needs rounds; it takes --wake");
		refuse(request, request->view_picture, "--draw-view",
		       "has UIDs; views are of anonymous networks");
		return;
	}
	refuse(request, request->announce, "--announce",
	       "already ends with every node halted, knowing its verdict");
	refuse(request, request->uids, "--uids", no_uids);
	refuse(request, request->order_given, "--order", no_uids);
	refuse(request, request->wakes, "--wake", no_rounds);
	refuse(request, request->crashes, "--crash", no_rounds);
	refuse(request, request->losses, "--lose", no_rounds);
	refuse(request, request->loss_rate > 0, "--loss-rate", no_rounds);
}

static void check_outputs(struct request *request)
{
	const char *const names[] = {"--diagram", "--draw-network", "--draw-view", "--log",
				     "--trace"};
	const char *const paths[] = {request->diagram, request->network_picture,
				     request->view_picture, request->log,
				     request->engine.pool.trace};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		if (request->engine.json)
			output_refuse_stdout(names[i], paths[i], "--json");
		output_refuse_input(names[i], paths[i], request->graph);
		for (size_t earlier = 0; earlier < i; earlier++)
			output_refuse_same(names[earlier], paths[earlier], names[i], paths[i]);
		output_check(paths[i]);
		request->stdout_taken |= output_is_stdout(paths[i]);
	}
}

static void check_request(struct request *request)
{
	int networks = !!request->network + !!request->graph + !!request->shape;

	if (!request->algorithm)
		fail("no algorithm is named; try 'wpool-elect lcr --ring 8', or see --help");
	check_fit_to_algorithm(request);
	if (networks > 1)
		fail("expected only one of --network, --graph and --shape");
	if (request->uids && (request->ring || request->order_given))
		fail("--uids lists the UIDs; expected no --ring or --order beside it");
	if (!networks && !request->uids && !request->ring)
		fail("there are no processes; expected %s--ring, --shape, --network or --graph",
		     is_anonymous(request->algorithm) ? "" : "--uids, ");
	if (!request->graph &&
	    (request->graph_options.format || request->graph_options.links.first_given))
		fail("--%s describes a file; expected --graph too",
		     request->graph_options.format ? "format"
						   : request->graph_options.links.first_given);
	if (!request->view_picture && (request->view_of || request->view_depth_given))
		fail("--view-of and --view-depth describe a picture; expected --draw-view FILE "
		     "too");
	if (request->states && request->engine.json)
		fail("--states prints a table, which --json leaves no room for; --log FILE has the "
		     "states as JSON");
	check_outputs(request);
}

/* Where the request keeps an option's text, or NULL if the text must be read at once. */
static const char **text_of(int key, struct request *request)
{
	const char **const places[] = {
		[KEY_UIDS] = &request->uids,
		[KEY_NETWORK] = &request->network,
		[KEY_GRAPH] = &request->graph,
		[KEY_SHAPE] = &request->shape,
		[KEY_DIAGRAM] = &request->diagram,
		[KEY_DRAW_NETWORK] = &request->network_picture,
		[KEY_DRAW_VIEW] = &request->view_picture,
		[KEY_VIEW_OF] = &request->view_of,
		[KEY_LOG] = &request->log,
	};

	return (size_t)key < COUNT_OF(places) ? places[key] : NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct request *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &request->engine;
		state->child_inputs[1] = &request->graph_options.links;
		return 0;
	case ARGP_KEY_ARG:
		if (request->algorithm)
			return ARGP_ERR_UNKNOWN;
		request->algorithm = algorithm_named(value);
		return 0;
	case KEY_RING:
		request->ring = (uint32_t)option_unsigned("--ring", value, 1, NETWORK_MAX_NODES);
		return 0;
	case KEY_ORDER:
		request->order =
			option_choice("--order", value, (struct choices)CHOICES(order_names));
		request->order_given = true;
		return 0;
	case KEY_FORMAT:
		request->graph_options.format = option_choice(
			"--format", value, (struct choices)CHOICES(graph_format_names));
		return 0;
	case KEY_UNDIRECTED:
		request->undirected = true;
		return 0;
	case KEY_DIAMETER:
		request->diameter = option_unsigned("--diameter", value, 0, LAST_ROUND);
		request->diameter_given = true;
		return 0;
	case KEY_VIEW_DEPTH:
		request->view_depth =
			(unsigned)option_unsigned("--view-depth", value, 0, VIEW_MAX_DEPTH);
		request->view_depth_given = true;
		return 0;
	case KEY_STATES:
		request->states = true;
		return 0;
	case KEY_WAKE:
		join(&request->wakes, ",", value);
		return 0;
	case KEY_CRASH:
		join(&request->crashes, ",", value);
		return 0;
	case KEY_LOSE:
		join(&request->losses, ",", value);
		return 0;
	case KEY_LOSS_RATE:
		request->loss_rate = option_real("--loss-rate", value, 0, 1);
		return 0;
	case KEY_DELAY:
		request->max_delay = option_unsigned("--delay", value, 1, MAX_DELAY);
		return 0;
	case KEY_ANNOUNCE:
		request->announce = true;
		return 0;
	case ARGP_KEY_END:
		check_request(request);
		return 0;
	default:
		if (!text_of(key, request))
			return ARGP_ERR_UNKNOWN;
		*text_of(key, request) = value;
		return 0;
	}
}

static const struct argp_child children[] = {
	{.argp = &engine_argp, .header = "Running:", .group = 5},
	{.argp = &links_argp, .header = "If --graph is a table:", .group = 6},
	{0}};

const struct argp request_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "ALGORITHM",
	.doc = "Run a leader election, count its messages and rounds, and check the result.\v"
	       "Examples:\n"
	       "  wpool-elect probes --network '1 / 0 2 / 1' --draw-network network.svg\n"
	       "  wpool-elect views --shape path:3 --draw-view view.svg --view-of 0,2\n"
	       "  wpool-elect lcr --uids 3,7,2 --delay 3 --announce --states\n"
	       "  wpool-elect hs --uids 3,7,2,8,5 --diagram hs.svg",
	.children = children,
};

void request_free(struct request *request)
{
	free(request->wakes);
	free(request->crashes);
	free(request->losses);
}
