#include "broadcast/commands/commands.h"
#include "broadcast/commands/comparison.h"
#include "broadcast/commands/report.h"
#include "broadcast/commands/request.h"
#include "common/error.h"
#include "common/output.h"
#include "common/program.h"

enum {
	KEY_COMPARE = 0x100,
	KEY_OUTPUT,
	KEY_TREE
};

struct settings {
	struct request request;
	bool compare;
	const char *output, *tree;
};

static void check_outputs(const struct settings *settings)
{
	const struct request *request = &settings->request;

	request_check_output(request, "--output", settings->output);
	request_check_output(request, "--tree", settings->tree);
	output_refuse_same("--output", settings->output, "--tree", settings->tree);
	output_refuse_same("--output", settings->output, "--gantt", request->gantt);
	output_refuse_same("--output", settings->output, "--trace", request->pool.trace);
	output_refuse_same("--tree", settings->tree, "--gantt", request->gantt);
	output_refuse_same("--tree", settings->tree, "--trace", request->pool.trace);
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct settings *settings = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &settings->request;
		return 0;
	case KEY_COMPARE:
		settings->compare = true;
		return 0;
	case KEY_OUTPUT:
		settings->output = value;
		return 0;
	case KEY_TREE:
		settings->tree = value;
		return 0;
	case ARGP_KEY_END:
		check_outputs(settings);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{"compare", KEY_COMPARE, NULL, 0, "Also run the other algorithms, and list their results",
	 0},
	{"output", KEY_OUTPUT, "FILE", 0, "Write the transfers as CSV, in place of printing them",
	 0},
	{"tree", KEY_TREE, "FILE", 0, "Draw who sends to whom, and the critical path, in SVG", 0},
	{0},
};

const struct argp plan_argp = {
	.options = options,
	.parser = parse,
	.args_doc = REQUEST_FORMS,
	.doc = "Plan who sends to whom, and when. TABLE has the time that the message takes over "
	       "each link: as a matrix, from its row to its column, or as one row for each link. "
	       "An "
	       "empty cell means no link. With --symmetric, one direction of each is enough."
	       "\vExample:\n  wpool-broadcast plan --random 9 --compare --tree plan.svg",
	.children = (const struct argp_child[]){{.argp = &request_argp}, {0}},
};

static void print_result(FILE *text, const struct settings *settings, const struct plan *plan,
			 const struct comparison *comparison)
{
	if (!settings->output) {
		plan_print_transfers(text, plan);
		fputc('\n', text);
	}
	plan_print_summary(text, plan);
	if (settings->compare) {
		fputc('\n', text);
		comparison_print(text, comparison);
	}
}

int plan_command(int argc, char **argv)
{
	struct settings settings = {0};
	const struct request *request = &settings.request;

	parse_command_line(argc, argv, &settings);
	struct network network = request_network(request);
	struct planning planning = {&network, start_planning_pool(request->pool), request->seed,
				    true};
	struct plan plan = plan_make(&planning, request->algorithm);
	struct comparison comparison =
		settings.compare ? compare_with(&plan, &planning) : (struct comparison){0};

	network.root = plan.schedule.root;
	bool is_stdout_taken = output_is_stdout(request->gantt) ||
			       output_is_stdout(settings.tree) || output_is_stdout(settings.output);
	FILE *text = is_stdout_taken ? stderr : stdout;
	json_t *json = request->json ? plan_json(&plan) : NULL;

	if (request->gantt)
		plan_write_gantt(request->gantt, &plan, NULL);
	if (settings.tree)
		plan_write_tree(settings.tree, &plan);
	if (settings.output)
		plan_write_csv(settings.output, &plan);
	if (!json)
		print_result(text, &settings, &plan, &comparison);
	else if (settings.compare)
		json_object_set_new(json, "comparison", comparison_json(&comparison));
	pool_finish(planning.pool, &request->pool, json, text);
	if (json)
		json_print(stdout, json);
	schedule_free(&plan.schedule);
	network_free(&network);
	request_free(&settings.request);
	return STATUS_DONE;
}
