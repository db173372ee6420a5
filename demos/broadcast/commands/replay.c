#include <stdlib.h>
#include <string.h>

#include "broadcast/commands/commands.h"
#include "broadcast/commands/report.h"
#include "broadcast/commands/request.h"
#include "common/error.h"
#include "common/output.h"
#include "common/program.h"

enum {
	KEY_SECONDS = 0x100
};

#define LEAST_SECONDS 0.001
#define MOST_SECONDS 86400

struct settings {
	struct request request;
	double seconds;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct settings *settings = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &settings->request;
	else if (key == KEY_SECONDS)
		settings->seconds = option_real("--seconds", value, LEAST_SECONDS, MOST_SECONDS);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option options[] = {
	{"seconds", KEY_SECONDS, "S", 0,
	 "Scale the delays so that the plan takes S seconds (default 1)", 0},
	{0},
};

const struct argp replay_argp = {
	.options = options,
	.parser = parse,
	.args_doc = REQUEST_FORMS,
	.doc = "Carry a plan out with one thread a node, and time it. Each transfer is a sleep in "
	       "proportion to its cost; nothing is sent over a network. The pool's options concern "
	       "the planning."
	       "\vExample:\n  wpool-broadcast replay --random 12 --seconds 0.5",
	.children = (const struct argp_child[]){{.argp = &request_argp}, {0}},
};

static void add_measurements(json_t *json, const struct replay *replay)
{
	json_t *transfer;
	size_t i;

	json_object_set_new(json, "measured_completion", json_number(replay->completion));
	json_object_set_new(json, "measured_seconds", json_real(replay->seconds));
	json_array_foreach(json_object_get(json, "transfers"), i, transfer)
	{
		json_object_set_new(transfer, "measured_start",
				    json_number(replay->transfers[i].start));
		json_object_set_new(transfer, "measured_end",
				    json_number(replay->transfers[i].end));
	}
}

static void print_measurements(FILE *text, const struct plan *plan, const struct replay *replay)
{
	const struct network *network = plan->network;
	double planned = time_value(network, plan->schedule.completion);
	struct decimal_text rounded = time_rounded(network, plan->schedule.completion);
	const char *point = strchr(rounded.text, '.');

	plan_print_root(text, plan);
	fprintf(text, "planned completion:  %s%s, by %s\n", rounded.text, unit_suffix(network).text,
		algorithms[plan->algorithm].name);
	fprintf(text, "measured completion: %.*f%s, %.2f%% later (%.4f s on %d threads)\n",
		point ? (int)strlen(point) : 1, replay->completion, unit_suffix(network).text,
		100 * (replay->completion / planned - 1), replay->seconds, network->nodes);
}

int replay_command(int argc, char **argv)
{
	struct settings settings = {.seconds = 1};
	const struct request *request = &settings.request;

	parse_command_line(argc, argv, &settings);
	struct network network = request_network(request);
	struct planning planning = {&network, start_planning_pool(request->pool), request->seed,
				    true};
	struct plan plan = plan_make(&planning, request->algorithm);

	network.root = plan.schedule.root;
	if (plan.schedule.completion == 0)
		fail("the plan takes no time, so it cannot be scaled; expected a cost above 0");
	struct replay replay = replay_run(&network, &plan.schedule, settings.seconds);
	FILE *text = output_is_stdout(request->gantt) ? stderr : stdout;
	json_t *json = request->json ? plan_json(&plan) : NULL;

	if (request->gantt)
		plan_write_gantt(request->gantt, &plan, &replay);
	if (json)
		add_measurements(json, &replay);
	else
		print_measurements(text, &plan, &replay);
	pool_finish(planning.pool, &request->pool, json, text);
	if (json)
		json_print(stdout, json);
	free(replay.transfers);
	schedule_free(&plan.schedule);
	network_free(&network);
	request_free(&settings.request);
	return STATUS_DONE;
}
