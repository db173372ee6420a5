#include "broadcast/commands/request.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "broadcast/paths.h"
#include "broadcast/planners/roots.h"
#include "common/alloc.h"
#include "common/output.h"
#include "common/textfile.h"

enum {
	KEY_SYMMETRIC = 0x200,
	KEY_SIZE,
	KEY_RANDOM,
	KEY_ALGORITHM,
	KEY_ROOT,
	KEY_RECEIVERS,
	KEY_GANTT
};

#define MOST_SIZE 1e18

static uint64_t option_size(const char *text)
{
	double bytes;

	if (!parse_size(text, &bytes) || bytes > MOST_SIZE)
		fail("--size is '%.60s'; expected bytes up to %g, or a size such as 500MB, 4GiB or "
		     "8Gbit",
		     text, MOST_SIZE);
	return (uint64_t)llround(bytes);
}

static error_t parse_model(int key, char *value, struct argp_state *state)
{
	struct model_flags *flags = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		*flags = (struct model_flags){.model.message_bytes = DEFAULT_MESSAGE_BYTES};
		return 0;
	case KEY_SYMMETRIC:
		flags->model.symmetric = true;
		return 0;
	case KEY_SIZE:
		flags->size_given = true;
		flags->model.message_bytes = option_size(value);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option model_options[] = {
	{"symmetric", KEY_SYMMETRIC, NULL, 0, "Give each link the same cost both ways", 0},
	{"size", KEY_SIZE, "SIZE", 0,
	 "Of the message, in bytes or such as 1GB (for random links, 1MB by default)", 0},
	{0},
};

const struct argp model_argp = {.options = model_options, .parser = parse_model};

void check_model(const struct random_model *model, int nodes)
{
	if (model->message_bytes > greatest_message_bytes(nodes))
		fail("--size is %" PRIu64 "; expected at most %" PRIu64 " for %d nodes",
		     model->message_bytes, greatest_message_bytes(nodes), nodes);
}

void check_algorithm(enum algorithm_id algorithm, int nodes, const char *file)
{
	if (nodes > algorithms[algorithm].max_nodes)
		fail_at(file, 0, "%d nodes are over the limit of %d for %s; use auto", nodes,
			algorithms[algorithm].max_nodes, algorithms[algorithm].name);
}

/* Every worker may take a guest's forks, which would make one thread more than --workers says. */
wpool *start_planning_pool(struct pool_flags flags)
{
	flags.options.no_guests = true;
	return pool_start(&flags);
}

/* The table that names the nodes, or NULL. */
static const char *file_name(const struct request *request)
{
	const struct table_options *tables = request->input.options.tables;
	const char *path = tables[TIME].path ? tables[TIME].path : tables[RATE].path;

	return path ? textfile_name(path) : NULL;
}

static void check_request(struct request *request)
{
	const char *file = file_name(request);
	bool has_rates = request->input.options.tables[RATE].path;

	if (!file && !request->random_nodes)
		fail("there is no network; expected a file of costs, --bandwidth FILE or --random "
		     "N");
	if (file && request->random_nodes)
		fail("both '%.60s' and --random give the network; expected one", file);
	input_flags_finish(&request->input);
	if (request->random.model.symmetric && request->input.options.links.directed)
		fail("both --directed and --symmetric; expected one");
	if (!file && request->input.first_given)
		fail("--%s is only for a table, not for --random", request->input.first_given);
	if (file && !has_rates && request->random.size_given)
		fail("--size is only for --random and --bandwidth; a table of times is used as it "
		     "stands");
	if (has_rates && !request->random.size_given)
		fail("--bandwidth needs the size of the message, as in --size 1GB");
	request_check_output(request, "--gantt", request->gantt);
	request_check_output(request, "--trace", request->pool.trace);
	output_refuse_same("--gantt", request->gantt, "--trace", request->pool.trace);
}

static error_t parse_request(int key, char *value, struct argp_state *state)
{
	struct request *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		request->algorithm = AUTO;
		state->child_inputs[0] = &request->random;
		state->child_inputs[1] = &request->json;
		state->child_inputs[2] = &request->seed;
		state->child_inputs[3] = &request->pool;
		state->child_inputs[4] = &request->input;
		return 0;
	case ARGP_KEY_ARG:
		if (request->input.options.tables[TIME].path)
			return ARGP_ERR_UNKNOWN;
		request->input.options.tables[TIME].path = value;
		return 0;
	case KEY_RANDOM:
		request->random_nodes = (int)option_unsigned("--random", value, 1, MAX_NODES);
		return 0;
	case KEY_ALGORITHM:
		request->algorithm =
			option_choice("--algorithm", value, (struct choices)CHOICES(algorithms));
		return 0;
	case KEY_ROOT:
		request->root = value;
		return 0;
	case KEY_RECEIVERS:
		option_names("--receivers", value, &request->receivers);
		return 0;
	case KEY_GANTT:
		request->gantt = value;
		return 0;
	case ARGP_KEY_END:
		check_request(request);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option request_options[] = {
	{"random", KEY_RANDOM, "N", 0, "A random network of N nodes, in place of a file", 0},
	{"algorithm", KEY_ALGORITHM, "NAME", 0,
	 "auto (default), fef, ecef, lookahead, improved, refined or optimum", 0},
	{"root", KEY_ROOT, "NODE", 0,
	 "Who has the message: a name or, if there are none, a row from 0 (default: the first). "
	 "'best' chooses one",
	 0},
	{"receivers", KEY_RECEIVERS, "LIST", 0,
	 "Only these nodes need the message; the others may relay it", 0},
	{"gantt", KEY_GANTT, "FILE", 0, "Draw the transfers as a Gantt chart, in SVG", 0},
	{0},
};

static const struct argp_child request_children[] = {
	{.argp = &model_argp}, {.argp = &json_argp},  {.argp = &seed_argp},
	{.argp = &pool_argp},  {.argp = &input_argp}, {0},
};

const struct argp request_argp = {
	.options = request_options,
	.parser = parse_request,
	.children = request_children,
};

void request_check_output(const struct request *request, const char *option, const char *path)
{
	if (request->json)
		output_refuse_stdout(option, path, "--json");
	for (int quantity = 0; quantity < QUANTITIES; quantity++)
		output_refuse_input(option, path, request->input.options.tables[quantity].path);
	output_check(path);
}

/* `names` holds those of the network. */
static int find_node(const struct request *request, const struct network *network,
		     const struct name_list *names, const char *option, const char *name)
{
	const struct input_options *input = &request->input.options;
	bool has_all = !input->only.count && !input->without.count;

	if (!network->has_names && has_all)
		return (int)option_unsigned(option, name, 0, (uint64_t)network->nodes - 1);
	int node = name_list_find(names, name);

	if (node == NO_NAME)
		fail_at(file_name(request), 0,
			"%s is '%.60s'; expected the name of a node%s, such as '%.60s'", option,
			name, has_all ? "" : " that is in use", network->names[0]);
	return node;
}

static void set_root(const struct request *request, struct network *network,
		     const struct name_list *names)
{
	bool says_best = strcmp(request->root, "best") == 0;

	if (says_best && name_list_find(names, request->root) == NO_NAME) {
		network->root = NO_NODE;
		return;
	}
	if (says_best)
		notice("--root best is taken for the node of that name; rename it to have one "
		       "chosen");
	network->root = find_node(request, network, names, "--root", request->root);
}

static void set_receivers(const struct request *request, struct network *network,
			  const struct name_list *names)
{
	network->is_relay = xmalloc((size_t)network->nodes, sizeof *network->is_relay);
	for (int node = 0; node < network->nodes; node++)
		network->is_relay[node] = node != network->root;
	for (int i = 0; i < request->receivers.count; i++)
		network->is_relay[find_node(request, network, names, "an item of --receivers",
					    request->receivers.items[i])] = false;
	if (!memchr(network->is_relay, true, (size_t)network->nodes)) {
		free(network->is_relay);
		network->is_relay = NULL;
	}
}

static void set_roles(const struct request *request, struct network *network)
{
	struct name_list names = {0};

	for (int node = 0; node < network->nodes; node++)
		name_list_add(&names, network->names[node]);
	if (request->root)
		set_root(request, network, &names);
	if (request->receivers.count)
		set_receivers(request, network, &names);
	name_list_free(&names);
}

static void check_reach(const struct request *request, const struct network *network)
{
	const char *reason =
		network->is_from_list
			? "a row is a link in one direction, unless you add --symmetric"
			: "an empty cell means no link from its row to its column";

	if (network->root == NO_NODE) {
		if (!has_possible_root(network))
			fail_at(file_name(request), 0, "no node can reach all %s; %s",
				network->is_relay ? "receivers" : "the others", reason);
		return;
	}
	bool *reached = reachable_nodes(network, network->root, NULL);
	int missed = first_missed(network, reached);

	free(reached);
	if (missed != NO_NODE)
		fail_at(file_name(request), 0, "node '%.60s' cannot be reached from '%.60s'; %s",
			network->names[missed], network->names[network->root], reason);
}

struct network request_network(const struct request *request)
{
	struct input_options input = request->input.options;
	struct network network;
	struct problem problem;

	if (request->random_nodes) {
		check_algorithm(request->algorithm, request->random_nodes, NULL);
		check_model(&request->random.model, request->random_nodes);
		network =
			network_random(request->random_nodes, request->seed, request->random.model);
	} else {
		input.symmetric = request->random.model.symmetric;
		input.message_bytes = request->random.model.message_bytes;
		if (!input_read(&input, &network, &problem))
			fail("%s", problem.text);
		check_algorithm(request->algorithm, network.nodes, file_name(request));
	}
	set_roles(request, &network);
	check_reach(request, &network);
	return network;
}

void request_free(struct request *request)
{
	input_options_free(&request->input.options);
	name_list_free(&request->receivers);
}
