#include <string.h>

#include "common/alloc.h"
#include "common/json.h"
#include "common/output.h"
#include "flow/cli/cli.h"

enum {
	KEY_PLATFORM = 0x200,
	KEY_POLICY,
	KEY_COPIES,
	KEY_LAMBDA,
	KEY_GANTT,
	KEY_REPORT
};

static const struct argp_option options[] = {
	{"platform", KEY_PLATFORM, "FILE", 0, "The nodes and their links, in JSON", 0},
	{"policy", KEY_POLICY, "NAME", 0,
	 "rr, fifo, lpt, complete, effective, switch or auto (the default)", 0},
	{"copies", KEY_COPIES, NULL, 0,
	 "Let an idle slot race a job that is late; a job may then run twice", 0},
	{"lambda", KEY_LAMBDA, "L", 0,
	 "Search for the best places of the last L jobs a slot, at most 8 in all (default 1)", 0},
	{"gantt", KEY_GANTT, "FILE", 0, "Draw the run as a Gantt chart, in SVG", 0},
	{"report", KEY_REPORT, "FILE", 0, "Write the JSON result to a file", 0},
	{0},
};

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct flow_flags *flags = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		*flags = (struct flow_flags){.strategy = {.policy = POLICY_AUTO, .lambda = 1}};
		state->child_inputs[0] = &flags->json;
		return 0;
	case KEY_PLATFORM:
		flags->platform = value;
		return 0;
	case KEY_POLICY:
		flags->strategy.policy = (enum policy)option_choice(
			"--policy", value, (struct choices)CHOICES(policy_names));
		return 0;
	case KEY_COPIES:
		flags->strategy.copies = true;
		return 0;
	case KEY_LAMBDA:
		flags->strategy.lambda = option_real("--lambda", value, 0, 1e6);
		return 0;
	case KEY_GANTT:
		flags->gantt = value;
		return 0;
	case KEY_REPORT:
		flags->report = value;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp flow_argp = {.options = options,
			       .parser = parse,
			       .children = (const struct argp_child[]){{.argp = &json_argp}, {0}}};

void check_files(const struct flow_flags *flags, const struct pool_flags *pool, const char *input,
		 struct named_path own, struct named_path other)
{
	const struct named_path all[] = {{"--gantt", flags->gantt},
					 {"--report", flags->report},
					 {"--trace", pool->trace},
					 own,
					 other};

	if (flags->platform && input && !strcmp(flags->platform, "-") && !strcmp(input, "-"))
		fail("the jobs and the platform cannot both be standard input");
	for (size_t i = 0; i < COUNT_OF(all); i++) {
		if (flags->json)
			output_refuse_stdout(all[i].option, all[i].path, "--json");
		output_refuse_input(all[i].option, all[i].path, flags->platform);
		output_refuse_input(all[i].option, all[i].path, input);
		for (size_t k = 0; k < i; k++)
			output_refuse_same(all[k].option, all[k].path, all[i].option, all[i].path);
	}
	output_check(flags->gantt);
	output_check(flags->report);
}

bool stdout_is_free(const struct flow_flags *flags)
{
	return !flags->json && !output_is_stdout(flags->gantt) && !output_is_stdout(flags->report);
}

void publish(const struct flow_flags *flags, const struct report *report, json_t *json)
{
	if (flags->gantt) {
		FILE *svg = output_open(flags->gantt);

		report_gantt(svg, report);
		output_close(svg);
	}
	if (flags->report) {
		FILE *file = output_open(flags->report);

		json_print(file, json_incref(json));
		output_close(file);
	}
	if (flags->json)
		json_print(stdout, json_incref(json));
	json_decref(json);
}
