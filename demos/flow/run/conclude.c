/* What the end of an attempt means for its job: done, tried again, or failed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/run/runner.h"
#include "flow/template/shell.h"

static void describe_start(struct reason *reason, const struct job_list *list, size_t job,
			   int error)
{
	char **arguments = job_arguments(list->form, &list->texts[job], 0);

	snprintf(reason->text, sizeof(reason->text), "cannot start %.150s: %s", *arguments,
		 error == ENOENT && !strchr(*arguments, '/') ? "no such program in PATH"
							     : strerror(error));
	words_free(arguments);
}

struct reason describe_failure(const struct job_list *list, size_t job, struct verdict verdict)
{
	struct reason reason;
	size_t size = sizeof(reason.text);

	if (verdict.ending == EXITED)
		snprintf(reason.text, size, "exit status %d", verdict.code);
	else if (verdict.ending == SIGNALLED)
		snprintf(reason.text, size, "killed by signal %d", verdict.code);
	else if (verdict.ending == TIMED_OUT)
		snprintf(reason.text, size, "timed out");
	else if (verdict.ending == NOT_STARTED)
		describe_start(&reason, list, job, verdict.code);
	else if (verdict.ending == OUTPUT_MISSING || verdict.ending == OUTPUT_STALE)
		snprintf(reason.text, size, "it did not write the file %.180s%s",
			 list->texts[job].files[RETURN].paths[verdict.code],
			 verdict.ending == OUTPUT_STALE ? "; the one there is older than the job"
							: "");
	else
		snprintf(reason.text, size, "%s: %s",
			 verdict.ending == INPUT_LOST ? "cannot send its inputs"
						      : "cannot keep its output",
			 strerror(verdict.code));
	return reason;
}

/* A failure says nothing about speed. */
void conclude_computing(struct runner *runner, size_t attempt, struct verdict verdict)
{
	scheduler_computed(runner->scheduler, attempt,
			   verdict_is_success(verdict) ? verdict.seconds : 0);
	tuner_note_job(&runner->monitor.tuner, verdict.cpu_seconds, verdict.seconds);
	runner->has_news = true;
}

/* The attempt ended through no fault of the job's, which therefore keeps its retries. */
void conclude_abandoned(struct runner *runner, size_t attempt)
{
	size_t job = scheduler_attempt(runner->scheduler, attempt)->job;

	if (scheduler_failed(runner->scheduler, attempt))
		scheduler_retry(runner->scheduler, job);
	runner->has_news = true;
}

static void succeed(struct runner *runner, size_t id, double output_bytes)
{
	const struct attempt *attempt = scheduler_attempt(runner->scheduler, id);
	struct job_result *result = &runner->results[attempt->job];

	result->state = JOB_SUCCEEDED;
	result->output_bytes = output_bytes;
	runner->outcome.succeeded++;
	runner->surplus_output +=
		output_bytes - runner->plan->list->workload.jobs[attempt->job].bytes[RETURN];
	scheduler_expect_output(
		runner->scheduler,
		greater(runner->surplus_output / (double)runner->outcome.succeeded, 0));
	scheduler_returned(runner->scheduler, id);
	health_note_success(runner, &runner->sites[result->node]);
}

/* A command that never started may try each node, as it has not yet run even once. */
static bool takes_retry(struct runner *runner, size_t job)
{
	struct job_result *result = &runner->results[job];

	if ((result->verdict.ending == NOT_STARTED || result->verdict.ending == INPUT_LOST) &&
	    result->failure_count < runner->site_count && health_has_untried_node(runner, job))
		return true;
	if (result->retries_used == runner->plan->retries)
		return false;
	result->retries_used++;
	return true;
}

static void fail_attempt(struct runner *runner, size_t attempt, size_t job)
{
	struct job_result *result = &runner->results[job];
	const struct job_text *text = &runner->plan->list->texts[job];
	bool was_last = scheduler_failed(runner->scheduler, attempt);

	health_note_failure(runner, &runner->sites[result->node], job);
	result->failed_on = xrealloc(result->failed_on, result->failure_count + 1, sizeof(size_t));
	result->failed_on[result->failure_count++] = result->node;
	if (!was_last)
		return;
	if (takes_retry(runner, job)) {
		printer_note(runner->printer, "job %.100s, on %.60s: %s; it will be tried again",
			     job_name(text), runner->sites[result->node].node->name,
			     describe_failure(runner->plan->list, job, result->verdict).text);
		scheduler_retry(runner->scheduler, job);
		return;
	}
	result->state = JOB_FAILED;
	runner->outcome.failed++;
	if (runner->plan->stream) /* the summary may be far off */
		printer_note(runner->printer, "job %.100s failed: %s", job_name(text),
			     describe_failure(runner->plan->list, job, result->verdict).text);
	if (runner->outcome.failed == runner->plan->halt_after) {
		runner_close(runner);
		runner->must_stop |= runner->plan->halt_now;
	}
}

/* Only the output of the attempt that settles the job is passed on, unless lines were. */
void conclude_attempt(struct runner *runner, size_t id, struct verdict verdict,
		      struct spool streams[STREAMS], double output_bytes)
{
	const struct attempt *attempt = scheduler_attempt(runner->scheduler, id);
	size_t job = attempt->job;
	struct job_result *result = &runner->results[job];

	result->verdict = verdict;
	result->node = attempt->node;
	if (verdict.ending == STOPPED)
		conclude_abandoned(runner, id);
	else if (verdict_is_success(verdict))
		succeed(runner, id, output_bytes);
	else
		fail_attempt(runner, id, job);
	if (result->state != JOB_UNFINISHED || passes_lines_on(runner, job))
		pass_on(runner, job, streams);
	for (int i = 0; i < STREAMS; i++)
		spool_free(&streams[i]);
	runner->has_news = true;
}

/* Only now is a job recorded: had we been killed earlier, its output would have been lost. */
void conclude_printed(void *context, size_t job)
{
	struct runner *runner = context;
	const struct job_result *result = &runner->results[job];
	const struct job_text *text = &runner->plan->list->texts[job];
	char *failure =
		result->state == JOB_FAILED
			? xasprintf("failed: %s",
				    describe_failure(runner->plan->list, job, result->verdict).text)
			: NULL;

	journal_append(runner->plan->journal,
		       &(struct journal_record){.result = failure ? failure : JOURNAL_OK,
						.seconds = result->verdict.seconds,
						.node = runner->sites[result->node].node->name,
						.key = text->key});
	free(failure);
	if (runner->plan->stream)
		stream_forget(runner, job);
}
