/* wpool-flow simulate */
#include "common/json.h"
#include "flow/cli/cli.h"
#include "flow/input/platform.h"

enum {
	KEY_COMPARE = 0x300
};

struct arguments {
	struct flow_flags flags;
	const char *jobs;
	bool compare;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->flags;
		return 0;
	case KEY_COMPARE:
		arguments->compare = true;
		return 0;
	case ARGP_KEY_ARG:
		if (arguments->jobs)
			return ARGP_ERR_UNKNOWN;
		arguments->jobs = value;
		return 0;
	case ARGP_KEY_END:
		if (!arguments->jobs || !arguments->flags.platform)
			fail("expected a table of jobs and --platform FILE");
		check_jobs_path(&arguments->flags, arguments->jobs);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp simulate_argp = {
	.options = (const struct argp_option[]){{"compare", KEY_COMPARE, NULL, 0,
						 "Add a table of every policy's makespan", 0},
						{0}},
	.parser = parse,
	.args_doc = "JOBS.csv --platform FILE",
	.doc = "Predict a run's makespan and its bottleneck. JOBS.csv has the columns work "
	       "(seconds at speed 1) and, if they apply, id, input_bytes, output_bytes and "
	       "true_work.\v"
	       "Example:\n"
	       "  printf 'work,input_bytes\\n9,4e6\\n5,4e6\\n3,8e6\\n' > jobs.csv\n"
	       "  echo '{\"send_rate\": 1e6, \"nodes\": [{\"speed\": 4}, {}]}' > platform.json\n"
	       "  wpool-flow simulate jobs.csv --platform platform.json --compare",
	.children = (const struct argp_child[]){{.argp = &flow_argp}, {0}},
};

/* Every policy, without copies and with. The table is printed unless `text` is NULL. */
static json_t *compare_policies(const struct report *report, FILE *text)
{
	struct scenario scenario = report->scenario;
	json_t *rows = json_array();

	if (text)
		fprintf(text, "\n%-10s %14s %8s %14s %8s\n", "policy", "makespan", "/ bound",
			"with copies", "/ bound");
	for (enum policy policy = POLICY_RR; policy < POLICIES; policy++) {
		if (text)
			fprintf(text, "%-10s", policy_names[policy]);
		for (int copies = 0; copies < 2; copies++) {
			scenario.strategy.policy = policy;
			scenario.strategy.copies = copies;

			double makespan = simulate_makespan(&scenario), bound = report->lower_bound;

			json_array_append_new(rows,
					      json_pack("{ss sb so}", "policy",
							policy_names[policy], "copies", copies,
							"makespan", json_number(makespan)));
			if (text)
				fprintf(text, " %14s %8.3f%s", format_seconds(makespan).text,
					bound > 0 ? makespan / bound : 1, copies ? "\n" : "");
		}
	}
	return rows;
}

int simulate_command(int argc, char **argv)
{
	struct arguments arguments = {0};

	parse_command_line(argc, argv, &arguments);

	struct job_list list = read_job_table(arguments.jobs, TO_SIMULATE);
	struct platform platform = read_platform(arguments.flags.platform);
	struct scenario scenario = {list.workload, &platform, arguments.flags.strategy};
	struct history history = simulate(&scenario);
	struct report report = {.scenario = scenario,
				.history = &history,
				.texts = list.texts,
				.lower_bound = lower_bound(list.workload, &platform)};
	FILE *text = stdout_is_free(&arguments.flags) ? stdout : NULL;

	what_if(&scenario, history.makespan, report.savings);

	json_t *json = report_json(&report);

	if (text)
		report_print(text, &report);
	if (arguments.compare)
		json_object_set_new(json, "policies", compare_policies(&report, text));
	publish(&arguments.flags, &report, json);
	history_free(&history);
	platform_free(&platform);
	job_list_free(&list);
	return STATUS_DONE;
}
