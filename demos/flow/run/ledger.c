#include "flow/run/ledger.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "flow/system/files.h"

struct ledger {
	const struct run_context *run;
	struct health *health;
	struct monitor *monitor;
	double surplus_output; /* bytes that successes returned beyond what they declared */
};

struct ledger *ledger_create(const struct run_context *run, struct health *health,
			     struct monitor *monitor)
{
	struct ledger *ledger = xmalloc(1, sizeof(*ledger));

	*ledger = (struct ledger){run, health, monitor, 0};
	return ledger;
}

/* A failure says nothing about speed. */
void ledger_computed(struct ledger *ledger, size_t attempt, struct verdict verdict)
{
	scheduler_computed(ledger->run->scheduler, attempt,
			   verdict_is_success(verdict) ? verdict.seconds : 0);
	monitor_note_job(ledger->monitor, verdict);
}

bool ledger_abandon(struct ledger *ledger, size_t attempt)
{
	size_t job = job_of(ledger->run, attempt);
	bool was_last = scheduler_failed(ledger->run->scheduler, attempt);

	if (was_last)
		scheduler_retry(ledger->run->scheduler, job);
	return was_last;
}

static void succeed(struct ledger *ledger, size_t attempt, size_t job, double output_bytes)
{
	const struct run_context *run = ledger->run;
	struct job_result *result = &run->outcome->results[job];

	result->state = JOB_SUCCEEDED;
	result->output_bytes = output_bytes;
	run->outcome->succeeded++;
	ledger->surplus_output += output_bytes - run->plan->list->workload.jobs[job].bytes[RETURN];
	scheduler_expect_output(
		run->scheduler,
		greater(ledger->surplus_output / (double)run->outcome->succeeded, 0));
	scheduler_returned(run->scheduler, attempt);
	health_note_success(ledger->health, result->node);
}

/* A command that never started may try each node, as it has not yet run even once. */
static bool takes_retry(const struct ledger *ledger, size_t job)
{
	const struct run_plan *plan = ledger->run->plan;
	struct job_result *result = &ledger->run->outcome->results[job];

	if (health_is_closed(ledger->health))
		return false;
	if ((result->verdict.ending == NOT_STARTED || result->verdict.ending == INPUT_LOST) &&
	    result->failure_count < plan->platform->node_count &&
	    health_has_untried_node(ledger->health, job))
		return true;
	return result->retries_used++ < plan->retries;
}

static void fail_attempt(struct ledger *ledger, size_t attempt, size_t job)
{
	const struct run_context *run = ledger->run;
	const struct run_plan *plan = run->plan;
	struct job_result *result = &run->outcome->results[job];
	const char *name = job_name(&plan->list->texts[job]);
	bool was_last = scheduler_failed(run->scheduler, attempt);

	health_note_failure(ledger->health, result->node, job);
	result->failed_on = xrealloc(result->failed_on, result->failure_count + 1, sizeof(size_t));
	result->failed_on[result->failure_count++] = result->node;
	if (!was_last)
		return;
	if (takes_retry(ledger, job)) {
		printer_note(run->printer, "job %.100s, on %.60s: %s; it will be tried again", name,
			     plan->platform->nodes[result->node].name,
			     describe_failure(plan->list, job, result).text);
		scheduler_retry(run->scheduler, job);
		return;
	}
	result->state = JOB_FAILED;
	if (plan->stream) /* the summary may be far off */
		printer_note(run->printer, "job %.100s failed: %s", name,
			     describe_failure(plan->list, job, result).text);
	if (++run->outcome->failed == plan->halt_after)
		health_close(ledger->health);
}

/* Only the output of a job's last attempt is passed on, unless lines were. */
static void conclude(struct ledger *ledger, struct delivery *delivery)
{
	const struct run_context *run = ledger->run;
	size_t attempt = delivery->attempt, job = job_of(run, attempt);
	struct job_result *result = &run->outcome->results[job];
	bool is_last = false;

	result->verdict = delivery->verdict;
	result->node = scheduler_attempt(run->scheduler, attempt)->node;
	free(result->undeclared);
	result->undeclared = delivery->undeclared;
	if (result->verdict.ending == STOPPED)
		is_last = ledger_abandon(ledger, attempt) && health_is_closed(ledger->health);
	else if (verdict_is_success(result->verdict))
		succeed(ledger, attempt, job, delivery->bytes);
	else
		fail_attempt(ledger, attempt, job);
	is_last |= result->state != JOB_UNFINISHED;
	if (is_last || passes_lines_on(run, job))
		pass_on(run, job, delivery->streams, is_last);
	for (int i = 0; i < STREAMS; i++)
		spool_free(&delivery->streams[i]);
	bundle_free(&delivery->staged);
	free(delivery->stamps);
}

struct delivery_task {
	struct delivery delivery;
	struct ledger *ledger;
	struct job_result *result;
	struct path_list outputs;
};

/* Check a local job's outputs, or move a remote one's in. No path comes from the agent. */
static void place_outputs(void *arg)
{
	struct delivery_task *task = arg;
	struct delivery *delivery = &task->delivery;
	bool shares_files = ~task->ledger->run->plan->umask & 066; /* so privacy was asked for */
	int result = 0;

	if (delivery->stamps)
		delivery->verdict = outputs_check(task->outputs, delivery->stamps,
						  delivery->verdict, &delivery->bytes);
	for (size_t i = STREAMS; !result && i < delivery->staged.count; i++) {
		const struct spool *file = &delivery->staged.parts[i];

		result = move_file(file->path, task->outputs.paths[i - STREAMS],
				   shares_files && !(file->mode & 077));
	}
	if (result)
		delivery->verdict = verdict_with(delivery->verdict, OUTPUT_LOST, -result);
	bundle_free(&delivery->staged);
}

static void outputs_placed(void *arg)
{
	struct delivery_task *task = arg;

	task->result->delivering = false;
	conclude(task->ledger, &task->delivery);
	free(task);
}

void ledger_deliver(struct ledger *ledger, struct delivery delivery)
{
	static const struct task_kind kind = {"place outputs", place_outputs, outputs_placed, true};
	const struct run_context *run = ledger->run;
	size_t job = job_of(run, delivery.attempt);
	struct path_list outputs = run->plan->list->texts[job].files[RETURN];
	struct job_result *result = &run->outcome->results[job];

	if (delivery.undeclared && !run->plan->discard_undeclared)
		delivery.verdict.ending = UNDECLARED;
	if (result->delivering) /* its copy has won, and their files must not be mixed */
		delivery.verdict.ending = STOPPED;
	if (!outputs.count || !verdict_is_success(delivery.verdict)) {
		conclude(ledger, &delivery);
		return;
	}

	struct delivery_task *task = xmalloc(1, sizeof(*task));

	*task = (struct delivery_task){delivery, ledger, result, outputs};
	result->delivering = true;
	tasks_submit(run->tasks, &kind, task);
}

void ledger_record(const struct ledger *ledger, size_t job)
{
	const struct run_plan *plan = ledger->run->plan;
	const struct job_result *result = &ledger->run->outcome->results[job];
	const struct job_text *text = &plan->list->texts[job];
	char *failure =
		result->state == JOB_FAILED
			? xasprintf("failed: %s", describe_failure(plan->list, job, result).text)
			: NULL;

	if (result->state != JOB_UNFINISHED)
		journal_append(plan->journal,
			       &(struct journal_record){failure ? failure : JOURNAL_OK,
							result->verdict.seconds,
							plan->platform->nodes[result->node].name,
							text->key, text->sequence});
	free(failure);
}
