#include "broadcast/commands/request.h"

#include <inttypes.h>
#include <string.h>

#include "broadcast/bound.h"
#include "broadcast/matrix.h"
#include "common/output.h"

enum {
	KEY_SYMMETRIC = 0x200,
	KEY_SIZE,
	KEY_RANDOM,
	KEY_ALGORITHM,
	KEY_ROOT,
	KEY_GANTT
};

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
		flags->model.message_bytes = option_unsigned("--size", value, 0, MAX_MESSAGE_BYTES);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option model_options[] = {
	{"symmetric", KEY_SYMMETRIC, NULL, 0, "Give each link the same cost both ways", 0},
	{"size", KEY_SIZE, "BYTES", 0, "The message that random links carry (default 1000000)", 0},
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

static void check_request(const struct request *request)
{
	if (!request->matrix && !request->random_nodes)
		fail("there is no network; expected a file of costs, or --random N");
	if (request->matrix && request->random_nodes)
		fail("both '%.60s' and --random give the network; expected one", request->matrix);
	if (request->matrix && request->random.size_given)
		fail("--size is only for --random; a file's costs are used as they stand");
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
		return 0;
	case ARGP_KEY_ARG:
		if (request->matrix)
			return ARGP_ERR_UNKNOWN;
		request->matrix = value;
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
	 "Who has the message: a name or, if there are none, a row from 0 (default: the first)", 0},
	{"gantt", KEY_GANTT, "FILE", 0, "Draw the transfers as a Gantt chart, in SVG", 0},
	{0},
};

static const struct argp_child request_children[] = {
	{.argp = &model_argp},
	{.argp = &json_argp},
	{.argp = &seed_argp},
	{.argp = &pool_argp},
	{0},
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
	output_refuse_input(option, path, request->matrix);
	output_check(path);
}

static const char *file_name(const struct request *request)
{
	return request->matrix && !strcmp(request->matrix, "-") ? "standard input"
								: request->matrix;
}

static int find_root(const struct request *request, const struct network *network)
{
	if (!network->has_names)
		return (int)option_unsigned("--root", request->root, 0,
					    (uint64_t)network->nodes - 1);
	int root = network_find_name(network, request->root);

	if (root == NO_NODE)
		fail_at(file_name(request), 0,
			"--root is '%.60s'; expected the name of a node, such as '%.60s'",
			request->root, network->names[0]);
	return root;
}

/* People often fill in half of a symmetric matrix, and that is also a valid one-way network. */
static void check_links(const struct request *request, const struct network *network)
{
	static const char half_filled[] = "only half of the matrix is filled, so each link is "
					  "one-way unless you add --symmetric";
	bool is_triangle = network_is_triangle(network);
	int cut_off = unreachable_node(network);

	if (cut_off != NO_NODE)
		fail_at(file_name(request), 0, "node '%.60s' cannot be reached from '%.60s'; %s",
			network->names[cut_off], network->names[network->root],
			is_triangle ? half_filled
				    : "an empty cell means no link from its row to its column");
	if (is_triangle)
		notice("%s: %s", file_name(request), half_filled);
}

struct network request_network(const struct request *request)
{
	struct network network;
	struct problem problem;

	if (request->matrix) {
		if (!matrix_read(request->matrix, request->random.model.symmetric, &network,
				 &problem))
			fail("%s", problem.text);
		check_algorithm(request->algorithm, network.nodes, file_name(request));
	} else {
		check_algorithm(request->algorithm, request->random_nodes, NULL);
		check_model(&request->random.model, request->random_nodes);
		network =
			network_random(request->random_nodes, request->seed, request->random.model);
	}
	if (request->root)
		network.root = find_root(request, &network);
	check_links(request, &network);
	return network;
}
