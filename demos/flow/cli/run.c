/* wpool-flow run, and wpool-flow agent */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/json.h"
#include "common/text.h"
#include "flow/cli/run_flags.h"
#include "flow/input/platform.h"
#include "flow/remote/agent.h"
#include "flow/run/results.h"

static struct job_list read_jobs(struct run_flags *flags)
{
	struct job_form *form = flags->form.text ? &flags->form : NULL;
	struct run_plan *plan = &flags->plan;

	if (flags->lists)
		return read_job_product(flags->lists, flags->null, form);
	if (jobs_are_a_table(flags))
		return form ? read_item_table(flags->jobs, form)
			    : read_job_table(flags->jobs, TO_RUN);
	if (!flags->stream || flags->dry_run)
		return read_job_lines(flags->jobs, flags->null, form);
	plan->stream = items_open(flags->jobs, flags->null, form);
	return stream_table(plan->stream, form, platform_slots(plan->platform));
}

static int print_commands(const struct run_plan *plan)
{
	const struct job_list *list = plan->list;
	size_t slots = platform_slots(plan->platform);
	bool on_terminal = isatty(STDOUT_FILENO);

	for (size_t i = 0; i < list->workload.count; i++) {
		const struct job_text *text = &list->texts[i];
		struct job_values values = {text->fields, text->sequence, i % slots + 1};
		char *line = list->form ? template_line(&list->form->command, &values)
					: xstrdup(text->key.command);

		if (on_terminal)
			put_terminal(stdout, line);
		puts(on_terminal ? "" : line);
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
		.is_local = platform_is_local(plan->platform),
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

static int execute(struct run_flags *flags, size_t skipped)
{
	struct run_plan *plan = &flags->plan;

	if (flags->results)
		plan->results = results_open(flags->results, plan);
	journal_flush(plan->journal); /* the jobs' numbers */
	run_begin(plan, &flags->pool.options);
	plan->pool = pool_start(&flags->pool);

	struct run_outcome outcome = run_jobs(plan);
	int status = *outcome.problem.text ? STATUS_ERROR
		     : outcome.failed      ? STATUS_BAD_NEWS
					   : STATUS_DONE;

	outcome.skipped += skipped;
	journal_close(plan->journal);
	results_close(plan->results);
	plan->wants_advice &= !stop_signal(); /* whoever stops a run wants no wait */
	run_advise(plan, &outcome);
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
	const char *own_files[] = {flags.journal, flags.results, flags.flow.report,
				   flags.flow.gantt};
	struct journal journal = {.fd = -1};
	struct intake intake = {.past.form = list.form,
				.counts_equals = flags.journal || flags.results,
				.has_journal = flags.journal != NULL};

	for (size_t i = 0; i < COUNT_OF(own_files); i++)
		if (own_files[i])
			run_claim_file(&intake, own_files[i], NONE);
	list.shell = flags.form.shell;
	plan->list = &list;
	plan->journal = &journal;
	plan->intake = &intake;
	if (flags.journal && flags.dry_run)
		journal_peek(flags.journal, past_note, &intake.past);
	else if (flags.journal)
		journal = journal_open(flags.journal, past_note, &intake.past);

	size_t skipped = run_prepare(plan);

	if (plan->flexible_slots && list.workload.count < flags.slots)
		platform.nodes->slots = list.workload.count ? list.workload.count : 1;

	int status = flags.dry_run ? print_commands(plan) : execute(&flags, skipped);

	if (plan->stream)
		items_close(plan->stream);
	free(intake.past.tally.entries);
	free(intake.seen.entries);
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
