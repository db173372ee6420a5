#include "flow/cli/run_flags.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/manual.h"
#include "flow/run/results.h"
#include "flow/template/shell.h"

enum {
	KEY_JOURNAL = 0x300,
	KEY_RETRIES,
	KEY_TIMEOUT,
	KEY_NODE_TIMEOUT,
	KEY_HALT,
	KEY_COMMAND,
	KEY_SEND,
	KEY_RETURN,
	KEY_MAX_SLOTS,
	KEY_DRY_RUN,
	KEY_STREAM,
	KEY_TAG,
	KEY_LINE_BUFFER,
	KEY_RESULTS,
	KEY_ESTIMATE,
	KEY_SHELL,
	KEY_HEADER,
	KEY_DISCARD
};

enum {
	AUTO_SLOTS_CEILING = 512
};

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "The jobs:", 1},
	{"command", KEY_COMMAND, "TEMPLATE", 0,
	 "Make a job of each item, which takes the place of {}. {.} drops its extension, {/} its "
	 "folder and {/.} both; {//} is its folder. {2} is the second value or column, {-1} the "
	 "last, {NAME} a column, {#} the job's number and {%} its slot",
	 0},
	{"colsep", 'C', "REGEX", 0,
	 "With --command: split each item into columns, as at , or '\\t'", 0},
	{"header", KEY_HEADER, ":", 0, "The first item, or that of each list, names the columns",
	 0},
	{"shell", KEY_SHELL, "PROGRAM", 0,
	 "Have this shell run every command, such as bash, with its exported functions", 0},
	{"send", KEY_SEND, "PATH", 0,
	 "With --command: each job needs this file, such as {}. May be repeated", 0},
	{"return", KEY_RETURN, "PATH", 0,
	 "With --command: each job writes this file, such as {}.gz. May be repeated", 0},
	{"discard-undeclared", KEY_DISCARD, NULL, 0,
	 "Let a remote or copied job succeed though it wrote files that do not come back", 0},
	{"null", '0', NULL, 0, "Each entry of JOBS ends in a NUL byte, not a newline", 0},
	{"stream", KEY_STREAM, NULL, 0, "Start jobs as the lines of JOBS arrive, in their order",
	 0},
	{"estimate", KEY_ESTIMATE, "size", 0,
	 "Take the size of an item's file as its work, so that large ones start first", 0},
	{"dry-run", KEY_DRY_RUN, NULL, 0, "Print the commands instead of running them", 0},
	{NULL, 0, NULL, 0, "Running them:", 2},
	{"slots", 'j', "N", 0,
	 "Run N jobs at a time on this machine (default: one a CPU). 200% is two a CPU, 0 is as "
	 "many as possible, and auto finds the number while the jobs run",
	 0},
	{"jobs", 0, NULL, OPTION_ALIAS, NULL, 0},
	{"max-slots", KEY_MAX_SLOTS, "N", 0, "The ceiling of --slots auto (default 512)", 0},
	{"journal", KEY_JOURNAL, "FILE", 0,
	 "Record results here, and skip the jobs that it shows to have succeeded", 0},
	{"retries", KEY_RETRIES, "N", 0, "Try a failed job up to N more times (default 0)", 0},
	{"timeout", KEY_TIMEOUT, "TIME", 0,
	 "Fail a job that runs for longer, and end all its processes. In seconds, or as 5m or "
	 "1h30m",
	 0},
	{"node-timeout", KEY_NODE_TIMEOUT, "TIME", 0,
	 "Give up a node that is silent for so long (default 15 seconds)", 0},
	{"halt", KEY_HALT, "WHEN", OPTION_ARG_OPTIONAL,
	 "Start no more jobs once one has failed. With now, also end the running ones; soon,fail=3 "
	 "or now,fail=3 waits for three failures",
	 0},
	{NULL, 0, NULL, 0, "Their output:", 3},
	{"keep-order", 'k', NULL, 0, "Pass output on in the order of JOBS", 0},
	{"line-buffer", KEY_LINE_BUFFER, NULL, 0, "Pass each line on as soon as it is whole", 0},
	{"tag", KEY_TAG, NULL, 0, "Begin each line with the job's item and a tab", 0},
	{"results", KEY_RESULTS, "PATH", 0,
	 "Write each job's output to PATH/1/ITEM/stdout and stderr instead; or, if PATH ends in "
	 ".csv or .tsv, to one table, with its values, exit status and time",
	 0},
	{"quiet", 'q', NULL, 0, "Print no summary unless a job failed or was not run", 0},
	{0},
};

bool jobs_are_a_table(const struct run_flags *flags)
{
	if (!flags->jobs || flags->null)
		return false;
	if (!flags->form.text)
		return is_table_name(flags->jobs) || flags->form.header;
	return is_table_name(flags->jobs) && !flags->form.colsep;
}

static _Noreturn void refuse_template_as_jobs(const char *word)
{
	fail("'%.60s' is taken for a file of jobs; give a template with --command, and its items "
	     "in a file, with - or after :::",
	     word);
}

static void check_jobs(const struct run_flags *flags)
{
	const char *text = flags->form.text, *jobs = flags->jobs;

	if (!jobs && !flags->lists)
		fail("expected a file of jobs, - for standard input, or ::: and a list");
	if (jobs && flags->lists && text)
		fail("both '%.60s' and ::: give the items; expected one, or :::: before a file",
		     jobs);
	if (jobs && !text && (flags->lists || (strpbrk(jobs, " {") && access(jobs, F_OK) != 0)))
		refuse_template_as_jobs(jobs);
	if (text && (!text[strspn(text, " \t\n")] || strlen(text) > MAX_COMMAND_BYTES))
		fail("--command must be a command of at most %d bytes", MAX_COMMAND_BYTES);
	if (!text && (flags->form.paths[SEND].count || flags->form.paths[RETURN].count))
		fail("--send and --return need --command; a table has the columns inputs and "
		     "outputs");
	if (!text && (flags->form.header || flags->form.colsep) && !jobs_are_a_table(flags))
		fail("--colsep and --header make the columns that a template uses; expected "
		     "--command, or a table with a header and a column 'command'");
}

static void check_paths(const struct run_flags *flags)
{
	struct named_path journal = {"--journal", flags->journal},
			  results = {"--results", flags->results};
	bool are_files = false;

	if (flags->journal && strcmp(flags->journal, "-") == 0)
		fail("--journal is read and appended to; expected a file, not -");
	if (flags->results && !results_are_a_table(flags->results))
		results.path = NULL;
	check_files(&flags->flow, &flags->pool, flags->jobs, journal, results);
	for (char **word = flags->lists; word && *word; word++) {
		if (is_list_mark(*word))
			are_files = strcmp(*word, "::::") == 0;
		else if (are_files)
			check_files(&flags->flow, &flags->pool, *word, journal, results);
	}
}

static void check_stream(const struct run_flags *flags)
{
	enum policy policy = flags->flow.strategy.policy;

	if (flags->lists || jobs_are_a_table(flags))
		fail("--stream reads lines; expected no :::, and no table without --colsep and "
		     "--command");
	if (flags->flow.gantt)
		fail("--stream keeps no history, so there is nothing for --gantt to draw");
	if (flags->plan.estimate_size || (policy != POLICY_AUTO && policy != POLICY_FIFO))
		fail("--stream starts jobs in their order; expected no --estimate and no --policy");
}

static void finish(struct run_flags *flags)
{
	struct run_plan *plan = &flags->plan;

	check_jobs(flags);
	if (flags->stream)
		check_stream(flags);
	if (flags->slots_given && flags->flow.platform)
		fail("--slots and --platform both say where jobs run; expected one of them");
	if (flags->max_slots && !plan->tune_slots)
		fail("--max-slots is the ceiling of --slots auto; expected that too");
	if (plan->line_buffer && flags->flow.strategy.copies)
		fail("with --line-buffer, both attempts of --copies would print; expected one of "
		     "them");
	if (flags->dry_run && !stdout_is_free(&flags->flow))
		fail("--dry-run prints commands on standard output; expected no --json");
	check_paths(flags);
	if (flags->results && results_are_a_table(flags->results))
		plan->line_buffer = false; /* a row is written whole */
	if (flags->form.header && !flags->form.colsep && !jobs_are_a_table(flags))
		flags->form.colsep = "\t";
	if (flags->max_slots)
		flags->slots = flags->max_slots;
	plan->strategy = flags->flow.strategy;
	if (flags->stream)
		plan->strategy.policy = POLICY_FIFO;
	plan->output_fd = stdout_is_free(&flags->flow) ? STDOUT_FILENO : STDERR_FILENO;
	plan->wants_advice = !flags->stream && (!flags->quiet || flags->flow.json ||
						flags->flow.report || flags->flow.gantt);
}

static void add_path(struct path_list *list, const char *option, char *path)
{
	if (!*path || list->count == MAX_FILES)
		fail("%s takes a path that is not empty, at most %d times", option, MAX_FILES);
	list->paths = xrealloc(list->paths, list->count + 1, sizeof(char *));
	list->paths[list->count++] = path;
}

static void read_slots(struct run_flags *flags, const char *text)
{
	size_t digits = strspn(text, "0123456789");
	double number = strtod(text, NULL);
	bool percent = digits && strcmp(text + digits, "%") == 0;

	flags->slots_given = true;
	flags->plan.tune_slots = strcmp(text, "auto") == 0;
	if (percent)
		number = greater(floor(number / 100 * wpool_usable_cpus()), 1);
	if (!flags->plan.tune_slots &&
	    (!digits || (text[digits] && !percent) || number > MAX_SLOTS))
		fail("--slots is '%.60s'; expected auto, a whole number from 0 to %d, or a share "
		     "of the CPUs such as 200%%",
		     text, MAX_SLOTS);
	flags->plan.flexible_slots = number == 0;
	flags->slots = flags->plan.tune_slots ? AUTO_SLOTS_CEILING
		       : number               ? (size_t)number
					      : MAX_SLOTS;
}

static double read_seconds(const char *option, const char *text, double least)
{
	static const char units[] = "smhd";
	static const double lengths[] = {1, 60, 3600, 86400};
	const double most = 1e9;
	double seconds = 0;
	const char *at = text;

	if (!strpbrk(text, units))
		return option_real(option, text, least, most);
	for (char *end; *at >= '0' && *at <= '9'; at = end + 1) {
		double number = strtod(at, &end);

		if (!*end || !strchr(units, *end))
			break;
		seconds += number * lengths[strchr(units, *end) - units];
	}
	if (*at || seconds < least || seconds > most)
		fail("%s is '%.60s'; expected at least %g seconds, or a time such as 90s, 5m or "
		     "1h30m",
		     option, text, least);
	return seconds;
}

/* As for GNU parallel, the rule may also be the next word, unless that names a file of jobs. */
static void read_halt(struct run_plan *plan, const char *rule, struct argp_state *state)
{
	const char *next = state->next < state->argc ? state->argv[state->next] : "";

	if (!rule && matches("^(now|soon)(,|$)", next) && access(next, F_OK) != 0)
		rule = state->argv[state->next++];
	plan->halt_after = 1;
	if (!rule)
		return;

	const char *count = strchr(rule, ',');

	if (!matches("^(now|soon)(,fail=|$)", rule))
		fail("--halt is '%.60s'; expected soon or now, perhaps followed by ,fail=N", rule);
	plan->halt_now = *rule == 'n';
	if (count)
		plan->halt_after =
			option_unsigned("--halt's fail=", count + strlen(",fail="), 1, MAX_JOBS);
}

/* Options that only set a flag, or keep their text. Returns false for any other. */
static bool store_option(struct run_flags *flags, int key, const char *value)
{
	const struct {
		int key;
		bool *flag;
		const char **text;
	} places[] = {
		{'0', .flag = &flags->null},
		{'k', .flag = &flags->plan.keep_order},
		{'q', .flag = &flags->quiet},
		{KEY_DRY_RUN, .flag = &flags->dry_run},
		{KEY_STREAM, .flag = &flags->stream},
		{KEY_TAG, .flag = &flags->plan.tag},
		{KEY_LINE_BUFFER, .flag = &flags->plan.line_buffer},
		{KEY_DISCARD, .flag = &flags->plan.discard_undeclared},
		{KEY_COMMAND, .text = &flags->form.text},
		{KEY_SHELL, .text = &flags->form.shell},
		{'C', .text = &flags->form.colsep},
		{KEY_JOURNAL, .text = &flags->journal},
	};

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		if (places[i].key != key)
			continue;
		if (places[i].flag)
			*places[i].flag = true;
		if (places[i].text)
			*places[i].text = value;
		return true;
	}
	return false;
}

static error_t parse(int key, char *value, struct argp_state *state)
{
	static const char *const estimates[] = {"size", NULL}, *const colon[] = {":", NULL};
	struct run_flags *flags = state->input;
	struct run_plan *plan = &flags->plan;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &flags->flow;
		state->child_inputs[1] = &flags->pool;
		break;
	case 'j':
		read_slots(flags, value);
		break;
	case KEY_MAX_SLOTS:
		flags->max_slots = option_unsigned("--max-slots", value, 1, MAX_SLOTS);
		break;
	case KEY_RESULTS:
		flags->results = *value ? value : ".";
		break;
	case KEY_HEADER:
		flags->form.header =
			!option_choice("--header", value, (struct choices)CHOICES(colon));
		break;
	case KEY_SEND:
		add_path(&flags->form.paths[SEND], "--send", value);
		break;
	case KEY_RETURN:
		add_path(&flags->form.paths[RETURN], "--return", value);
		break;
	case KEY_ESTIMATE:
		plan->estimate_size =
			!option_choice("--estimate", value, (struct choices)CHOICES(estimates));
		break;
	case KEY_RETRIES:
		plan->retries = option_unsigned("--retries", value, 0, 1000);
		break;
	case KEY_TIMEOUT:
		plan->timeout = read_seconds("--timeout", value, 0.001);
		break;
	case KEY_NODE_TIMEOUT:
		plan->node_timeout = read_seconds("--node-timeout", value, 2);
		break;
	case KEY_HALT:
		read_halt(plan, value, state);
		break;
	case ARGP_KEY_ARG:
		if (flags->jobs && !flags->form.text && access(flags->jobs, F_OK) != 0)
			refuse_template_as_jobs(strcmp(flags->jobs, "-") ? flags->jobs : value);
		if (flags->jobs)
			return ARGP_ERR_UNKNOWN;
		flags->jobs = value;
		break;
	default:
		return store_option(flags, key, value) ? 0 : ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp run_argp = {
	.options = options,
	.parser = parse,
	.args_doc = "JOBS\n--command TEMPLATE ::: VALUE... [::: VALUE...]",
	.doc = "Execute commands, here or on other machines. JOBS holds one command a line or, "
	       "with --command, one item. A .csv or .tsv file is a table with the columns command "
	       "and, if they apply, id, work, inputs and outputs; or with those that the template "
	       "names. - is standard input. Lists after ::: make a job of each combination.\v"
	       "Example:\n"
	       "  wpool-flow run --keep-order --command 'echo {1}-{2}' ::: a b ::: 1 2",
	.children = (const struct argp_child[]){{.argp = &flow_argp}, {.argp = &pool_argp}, {0}},
};

static void match_option(const struct argp_option *option, void *context)
{
	const char **word = context;

	if (*word && strlen(option->name) == strcspn(*word + 2, "=") &&
	    !strncmp(*word + 2, option->name, strlen(option->name)))
		*word = NULL;
}

static bool is_own_long_option(const char *word)
{
	if (strncmp(word, "--", 2) == 0)
		visit_options(&run_argp, match_option, &word);
	return !word;
}

/*
 * Take the lists out of argv, as values such as -1 and -O2 are no options. One of our own long
 * options ends a list, unless -- has come before. Returns how many words are left.
 */
static int take_lists(struct words *lists, int argc, char **argv)
{
	bool in_list = false, literal = false;
	int kept = 1;

	for (int i = 1; i < argc; i++) {
		literal |= !in_list && strcmp(argv[i], "--") == 0;
		in_list = is_list_mark(argv[i]) ||
			  (in_list && (literal || !is_own_long_option(argv[i])));
		if (in_list)
			words_add(lists, argv[i]);
		else
			argv[kept++] = argv[i];
	}
	argv[kept] = NULL;
	return kept;
}

void run_flags_parse(struct run_flags *flags, int argc, char **argv)
{
	struct words lists = {0};

	argc = take_lists(&lists, argc, argv);
	*flags = (struct run_flags){.plan.node_timeout = 15,
				    .lists = lists.list,
				    .slots = (size_t)lesser(wpool_usable_cpus(), MAX_SLOTS)};
	parse_command_line(argc, argv, flags);
	finish(flags);
}

void run_flags_free(struct run_flags *flags)
{
	free(flags->lists);
	for (int way = 0; way < DIRECTIONS; way++)
		free(flags->form.paths[way].paths);
}
