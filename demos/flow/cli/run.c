/* wpool-flow run, and wpool-flow agent */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/json.h"
#include "flow/cli/run_flags.h"
#include "flow/input/platform.h"
#include "flow/remote/agent.h"
#include "flow/run/summary.h"
#include "flow/system/files.h"
#include "flow/template/shell.h"

/* A job that is a script without #! has its arguments copied to the stack of the worker. */
enum {
	WORKER_STACK_BYTES = 1 << 20
};

static struct job_list read_jobs(struct run_flags *flags)
{
	struct job_form *form = flags->form.text ? &flags->form : NULL;
	char terminator = flags->null ? '\0' : '\n';
	struct run_plan *plan = &flags->plan;

	if (flags->lists)
		return read_job_product(flags->lists, terminator, form);
	if (jobs_are_a_table(flags))
		return form ? read_item_table(flags->jobs, form)
			    : read_job_table(flags->jobs, TO_RUN);
	if (!flags->stream || flags->dry_run)
		return read_job_lines(flags->jobs, terminator, form);
	plan->stream = lines_open(flags->jobs, terminator, !form);
	return stream_table(plan->stream, form, platform_slots(plan->platform));
}

/* Also drops the jobs that have succeeded. A dry run leaves the file alone. */
static struct journal open_journal(struct run_flags *flags)
{
	struct journal journal = {.fd = -1};
	struct run_plan *plan = &flags->plan;

	if (!flags->journal)
		return journal;
	if (plan->stream) {
		plan->journaled = json_object();
		return journal_open(flags->journal, stream_note_success, plan->journaled);
	}

	struct journal_marks marks = {plan->list,
				      xcalloc(plan->list->workload.count, sizeof(bool))};

	if (flags->dry_run)
		journal_peek(flags->journal, journal_mark, &marks);
	else
		journal = journal_open(flags->journal, journal_mark, &marks);
	job_list_drop(plan->list, marks.succeeded);
	free(marks.succeeded);
	return journal;
}

static int print_commands(const struct run_plan *plan)
{
	const struct job_list *list = plan->list;
	size_t slots = platform_slots(plan->platform);

	for (size_t i = 0; i < list->workload.count; i++) {
		const struct job_text *text = &list->texts[i];
		struct job_values values = {text->fields, text->sequence, i % slots + 1};
		char *line = list->form ? template_line(&list->form->command, &values) : NULL;

		puts(line ? line : text->key.command);
		free(line);
	}
	return STATUS_DONE;
}

/* A stream keeps no history, so it has no chart and no verdict. */
static json_t *stream_json(const struct run_plan *plan, const struct history *history)
{
	return json_pack("{so sn sn sn ss sb}", "makespan", json_number(history->makespan),
			 "bottleneck", "savings", "advice", "policy",
			 policy_names[plan->strategy.policy], "copies", plan->strategy.copies);
}

static void tell(const struct run_flags *flags, const struct run_outcome *outcome)
{
	const struct run_plan *plan = &flags->plan;
	struct report report = {
		.scenario = {outcome->seen.workload, &outcome->seen.platform, plan->strategy},
		.history = &outcome->history,
		.texts = plan->list->texts,
		.advice = &outcome->advice,
		.lower_bound = NAN};
	bool wants_json = flags->flow.json || flags->flow.report;

	memcpy(report.savings, outcome->savings, sizeof(report.savings));
	if (!flags->quiet && !plan->stream && !stop_signal() && outcome->history.attempt_count)
		report_print(stderr, &report);
	if (!flags->quiet || outcome->succeeded < outcome->jobs)
		run_summary_print(stderr, plan, outcome);

	json_t *json = plan->stream ? stream_json(plan, &outcome->history) : report_json(&report);

	if (wants_json)
		run_summary_add_json(json, plan, outcome);
	pool_finish(plan->pool, &flags->pool, wants_json ? json : NULL, stderr);
	publish(&flags->flow, &report, json);
}

static void make_results_folder(const char *folder)
{
	char *inside = xasprintf("%s/.", folder);
	int result = make_parents(inside);

	if (result || access(inside, W_OK) != 0)
		fail_at(folder, 0, "cannot write results there: %s",
			strerror(result ? -result : errno));
	free(inside);
}

static int execute(struct run_flags *flags, size_t skipped)
{
	struct run_plan *plan = &flags->plan;
	wpool_options *options = &flags->pool.options;

	if (plan->results)
		make_results_folder(plan->results);
	if (!options->workers)
		options->workers = run_workers(plan);
	options->stack_size = WORKER_STACK_BYTES;
	run_begin(plan, options->workers);
	plan->pool = pool_start(&flags->pool);

	struct run_outcome outcome = run_jobs(plan);
	int status = *outcome.problem.text ? STATUS_ERROR
		     : outcome.failed      ? STATUS_BAD_NEWS
					   : STATUS_DONE;

	outcome.skipped += skipped;
	journal_close(plan->journal);
	tell(flags, &outcome);
	if (stop_signal())
		die_of_stop_signal();
	if (*outcome.problem.text)
		notice("%s", outcome.problem.text);
	run_outcome_free(&outcome, plan->list->workload.count);
	return status;
}

int run_command(int argc, char **argv)
{
	struct run_flags flags;
	struct run_plan *plan = &flags.plan;

	run_flags_parse(&flags, argc, argv);
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

	struct platform platform = flags.flow.platform ? read_platform(flags.flow.platform)
						       : platform_local(flags.slots);

	plan->platform = &platform;

	struct job_list list = read_jobs(&flags);
	size_t listed = list.workload.count;

	plan->list = &list;

	struct journal journal = open_journal(&flags);

	plan->journal = &journal;
	if (plan->flexible_slots && list.workload.count < flags.slots)
		platform.nodes->slots = list.workload.count ? list.workload.count : 1;
	run_prepare(plan);

	int status = flags.dry_run ? print_commands(plan)
				   : execute(&flags, listed - list.workload.count);

	if (plan->stream)
		lines_close(plan->stream);
	json_decref(plan->journaled);
	json_decref(plan->shared);
	job_list_free(&list);
	platform_free(&platform);
	run_flags_free(&flags);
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
