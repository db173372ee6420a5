#include <string.h>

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

static void protect_input(const struct flow_flags *flags, const char *input)
{
	output_refuse_input("--gantt", flags->gantt, input);
	output_refuse_input("--report", flags->report, input);
}

static void check_outputs(const struct flow_flags *flags)
{
	if (flags->json) {
		output_refuse_stdout("--gantt", flags->gantt, "--json");
		output_refuse_stdout("--report", flags->report, "--json");
	}
	output_refuse_same("--gantt", flags->gantt, "--report", flags->report);
	protect_input(flags, flags->platform);
	output_check(flags->gantt);
	output_check(flags->report);
}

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
	case ARGP_KEY_END:
		check_outputs(flags);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp flow_argp = {.options = options,
			       .parser = parse,
			       .children = (const struct argp_child[]){{.argp = &json_argp}, {0}}};

void check_jobs_path(const struct flow_flags *flags, const char *jobs)
{
	if (flags->platform && strcmp(flags->platform, "-") == 0 && strcmp(jobs, "-") == 0)
		fail("the jobs and the platform cannot both be standard input");
	protect_input(flags, jobs);
}

void check_own_output(const struct flow_flags *flags, const char *option, const char *path)
{
	output_refuse_same(option, path, "--gantt", flags->gantt);
	output_refuse_same(option, path, "--report", flags->report);
	output_refuse_input(option, path, flags->platform);
}

void check_trace(const struct flow_flags *flags, const struct pool_flags *pool, const char *jobs)
{
	check_own_output(flags, "--trace", pool->trace);
	output_refuse_input("--trace", pool->trace, jobs);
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
