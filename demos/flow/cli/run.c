/* wpool-flow run, and wpool-flow agent */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <workpool/pool.h>

#include "common/alloc.h"
#include "flow/cli/cli.h"
#include "flow/input/platform.h"
#include "flow/remote/agent.h"
#include "flow/run/summary.h"

enum {
	KEY_JOURNAL = 0x300,
	KEY_RETRIES,
	KEY_TIMEOUT,
	KEY_NODE_TIMEOUT,
	KEY_HALT,
	KEY_COMMAND,
	KEY_SEND,
	KEY_RETURN
};

static const struct argp_option options[] = {
	{"slots", 'j', "N", 0, "Run N jobs at a time on this machine (default: one a CPU)", 0},
	{"command", KEY_COMMAND, "TEMPLATE", 0,
	 "Make a job of each line of JOBS, which takes the place of {}. {.} drops its extension, "
	 "{/} its folder and {/.} both; {//} is its folder",
	 0},
	{"send", KEY_SEND, "PATH", 0,
	 "With --command: each job needs this file, such as {}. May be repeated", 0},
	{"return", KEY_RETURN, "PATH", 0,
	 "With --command: each job writes this file, such as {}.gz. May be repeated", 0},
	{"null", '0', NULL, 0, "Each entry of JOBS ends in a NUL byte, not a newline", 0},
	{"journal", KEY_JOURNAL, "FILE", 0,
	 "Record results here, and skip the jobs that it shows to have succeeded", 0},
	{"retries", KEY_RETRIES, "N", 0, "Try a failed job up to N more times (default 0)", 0},
	{"timeout", KEY_TIMEOUT, "SECONDS", 0,
	 "Fail a job that runs for longer, and end all its processes", 0},
	{"node-timeout", KEY_NODE_TIMEOUT, "SECONDS", 0,
	 "Give up a node that is silent for so long (default 15)", 0},
	{"keep-order", 'k', NULL, 0, "Pass output on in the order of JOBS", 0},
	{"halt", KEY_HALT, NULL, 0, "Start no more jobs once one has failed", 0},
	{"quiet", 'q', NULL, 0, "Print no summary unless a job failed or was not run", 0},
	{0},
};

struct arguments {
	struct flow_flags flags;
	struct run_plan plan;
	const char *jobs, *template, *journal;
	struct path_list files[DIRECTIONS]; /* with placeholders */
	size_t slots;
	bool null, quiet;
};

static void check_arguments(const struct arguments *arguments)
{
	const char *template = arguments->template;

	if (!arguments->jobs)
		fail("expected a file of jobs, or - for standard input");
	if (arguments->slots && arguments->flags.platform)
		fail("--slots and --platform both say where jobs run; expected one of them");
	if (template &&
	    (!template[strspn(template, " \t\n")] || strlen(template) > MAX_COMMAND_BYTES))
		fail("--command must be a command of at most %d bytes", MAX_COMMAND_BYTES);
	if (!template && (arguments->files[SEND].count || arguments->files[RETURN].count))
		fail("--send and --return need --command; a table has the columns inputs and "
		     "outputs");
	if (arguments->journal && strcmp(arguments->journal, "-") == 0)
		fail("--journal is read and appended to; expected a file, not -");
	check_jobs_path(&arguments->flags, arguments->jobs);
	check_own_output(&arguments->flags, "--journal", arguments->journal);
}

static void add_path(struct path_list *list, const char *option, char *path)
{
	if (!*path || list->count == MAX_FILES)
		fail("%s takes a path that is not empty, at most %d times", option, MAX_FILES);
	list->paths = xrealloc(list->paths, list->count + 1, sizeof(char *));
	list->paths[list->count++] = path;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	struct arguments *arguments = state->input;
	struct run_plan *plan = &arguments->plan;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->flags;
		break;
	case 'j':
		arguments->slots = option_unsigned("--slots", value, 1, MAX_SLOTS);
		break;
	case KEY_COMMAND:
		arguments->template = value;
		break;
	case KEY_SEND:
		add_path(&arguments->files[SEND], "--send", value);
		break;
	case KEY_RETURN:
		add_path(&arguments->files[RETURN], "--return", value);
		break;
	case '0':
		arguments->null = true;
		break;
	case KEY_JOURNAL:
		arguments->journal = value;
		break;
	case KEY_RETRIES:
		plan->retries = option_unsigned("--retries", value, 0, 1000);
		break;
	case KEY_TIMEOUT:
		plan->timeout = option_real("--timeout", value, 0.001, 1e9);
		break;
	case KEY_NODE_TIMEOUT:
		plan->node_timeout = option_real("--node-timeout", value, 2, 1e9);
		break;
	case 'k':
		plan->keep_order = true;
		break;
	case KEY_HALT:
		plan->halt = true;
		break;
	case 'q':
		arguments->quiet = true;
		break;
	case ARGP_KEY_ARG:
		if (arguments->jobs)
			return ARGP_ERR_UNKNOWN;
		arguments->jobs = value;
		break;
	case ARGP_KEY_END:
		check_arguments(arguments);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp run_argp = {
	.options = options,
	.parser = parse,
	.args_doc = "JOBS",
	.doc = "Execute commands, here or on other machines. JOBS holds one command a line. "
	       "A .csv or .tsv file is a table with the columns command and, if they apply, "
	       "id, work, inputs and outputs. - is standard input.\v"
	       "Example:\n"
	       "  seq 5 | wpool-flow run - --keep-order --command 'echo job {}'",
	.children = (const struct argp_child[]){{.argp = &flow_argp}, {0}},
};

static struct job_list read_jobs(const struct arguments *arguments)
{
	const char *dot = strrchr(arguments->jobs, '.');
	bool is_table = dot && (strcasecmp(dot, ".csv") == 0 || strcasecmp(dot, ".tsv") == 0);

	if (is_table && !arguments->template && !arguments->null)
		return read_job_table(arguments->jobs, TO_RUN);

	struct job_list list =
		read_job_lines(arguments->jobs, arguments->null ? '\0' : '\n', arguments->template);

	for (enum resource way = SEND; way <= RETURN; way++) {
		run_declare_files(&list, way, arguments->files[way]);
		free(arguments->files[way].paths);
	}
	return list;
}

static struct platform choose_platform(const struct arguments *arguments)
{
	if (arguments->flags.platform)
		return read_platform(arguments->flags.platform);
	return platform_local(arguments->slots ? arguments->slots
					       : (size_t)lesser(wpool_usable_cpus(), MAX_SLOTS));
}

/* Also drops the jobs that have succeeded. */
static struct journal open_journal(const char *path, struct job_list *list)
{
	if (!path)
		return (struct journal){.fd = -1};

	bool *succeeded = xcalloc(list->workload.count, sizeof(bool));
	struct journal journal = journal_open(path, list, succeeded);

	job_list_drop(list, succeeded);
	free(succeeded);
	return journal;
}

static void tell(const struct arguments *arguments, const struct run_summary *summary)
{
	const struct run_outcome *outcome = summary->outcome;
	struct report report = {.scenario = {outcome->seen.workload, &outcome->seen.platform,
					     arguments->flags.strategy},
				.history = &outcome->history,
				.texts = summary->list->texts,
				.lower_bound = NAN};

	memcpy(report.savings, outcome->savings, sizeof(report.savings));
	if (!arguments->quiet && !stop_signal() && outcome->history.attempt_count)
		report_print(stderr, &report);
	if (!arguments->quiet || summary->failed || summary->unfinished)
		run_summary_print(stderr, summary);

	json_t *json = report_json(&report);

	run_summary_add_json(json, summary);
	publish(&arguments->flags, &report, json);
}

int run_command(int argc, char **argv)
{
	struct arguments arguments = {.plan.node_timeout = 15};
	struct run_plan *plan = &arguments.plan;

	parse_command_line(argc, argv, &arguments);
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

	struct platform platform = choose_platform(&arguments);
	struct job_list list = read_jobs(&arguments);
	size_t listed = list.workload.count;
	struct journal journal = open_journal(arguments.journal, &list);

	plan->list = &list;
	plan->platform = &platform;
	plan->strategy = arguments.flags.strategy;
	plan->journal = &journal;
	plan->output_fd = stdout_is_free(&arguments.flags) ? STDOUT_FILENO : STDERR_FILENO;
	run_prepare(plan);

	struct run_outcome outcome = run_jobs(plan);
	struct run_summary summary = run_summarize(&list, &outcome, listed - list.workload.count);
	int status = outcome.out_of_nodes ? STATUS_ERROR
		     : summary.failed     ? STATUS_BAD_NEWS
					  : STATUS_DONE;

	journal_close(&journal);
	tell(&arguments, &summary);
	if (stop_signal())
		die_of_stop_signal();
	if (outcome.out_of_nodes)
		notice("no node is left to run the remaining jobs");
	run_outcome_free(&outcome);
	job_list_free(&list);
	platform_free(&platform);
	return status;
}

const struct argp agent_argp = {
	.doc = "Serve a run from another machine. 'wpool-flow run' starts this through a node's "
	       "launcher, and talks to it over standard input and output.\v"
	       "Example:\n"
	       "  echo '{\"nodes\": [{\"slots\": 2, \"launcher\": [\"nice\"]}]}' > nodes.json\n"
	       "  echo pwd | wpool-flow run - --platform nodes.json",
};

int agent_command(int argc, char **argv)
{
	parse_command_line(argc, argv, NULL);
	return agent_serve();
}
