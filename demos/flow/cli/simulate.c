/* wpool-flow simulate */
#include "common/json.h"
#include "common/pool.h"
#include "flow/cli/cli.h"
#include "flow/input/platform.h"

enum {
	KEY_COMPARE = 0x300,
	COMPARED = 2 * POLICIES /* without copies, and with */
};

struct arguments {
	struct flow_flags flags;
	struct pool_flags pool;
	const char *jobs;
	bool compare;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct arguments *arguments = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->flags;
		state->child_inputs[1] = &arguments->pool;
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
		check_files(&arguments->flags, &arguments->pool, arguments->jobs,
			    (struct named_path){0}, (struct named_path){0});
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
	.children = (const struct argp_child[]){{.argp = &flow_argp}, {.argp = &pool_argp}, {0}},
};

/* The table is printed unless `text` is NULL. */
static json_t *tell_comparison(const struct variant *variants, double bound, FILE *text)
{
	json_t *rows = json_array();

	if (text)
		fprintf(text, "\n%-10s %14s %8s %14s %8s\n", "policy", "makespan", "/ bound",
			"with copies", "/ bound");
	for (const struct variant *row = variants; row < variants + COMPARED; row++) {
		const char *policy = policy_names[row->scenario.strategy.policy];
		bool copies = row->scenario.strategy.copies;

		json_array_append_new(rows,
				      json_pack("{ss sb so}", "policy", policy, "copies", copies,
						"makespan", json_number(row->makespan)));
		if (text)
			fprintf(text, "%-*s %14s %8.3f%s", copies ? 0 : 10, copies ? "" : policy,
				format_seconds(row->makespan).text,
				bound > 0 ? row->makespan / bound : 1, copies ? "\n" : "");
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
	struct variant variants[COMPARED];
	struct history history;
	struct report report = {.scenario = scenario,
				.history = &history,
				.texts = list.texts,
				.lower_bound = lower_bound(list.workload, &platform)};
	FILE *text = stdout_is_free(&arguments.flags) ? stdout : NULL;
	wpool *pool = pool_start(&arguments.pool);

	for (int i = 0; i < COMPARED; i++) {
		variants[i].scenario = scenario;
		variants[i].scenario.strategy.policy = (enum policy)(i / 2);
		variants[i].scenario.strategy.copies = i % 2;
	}
	history = what_if(pool, &scenario, report.savings, variants,
			  arguments.compare ? COMPARED : 0);

	json_t *json = report_json(&report);

	if (text)
		report_print(text, &report);
	if (arguments.compare)
		json_object_set_new(json, "policies",
				    tell_comparison(variants, report.lower_bound, text));
	pool_finish(pool, &arguments.pool, text ? NULL : json, text);
	publish(&arguments.flags, &report, json);
	history_free(&history);
	platform_free(&platform);
	job_list_free(&list);
	return STATUS_DONE;
}
