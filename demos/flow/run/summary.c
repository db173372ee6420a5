/* What only a real run has to tell: how far it is, and which jobs failed or were not reached. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/json.h"
#include "common/progress.h"
#include "common/text.h"
#include "flow/run/run.h"
#include "flow/template/shell.h"

static void describe_start(struct reason *reason, const struct job_list *list, size_t job,
			   int error)
{
	char **arguments = job_arguments(list, job, 0);
	char *function = xasprintf("BASH_FUNC_%s%%%%", *arguments);

	snprintf(reason->text, sizeof(reason->text), "cannot start %.150s: %s", *arguments,
		 error != ENOENT || strchr(*arguments, '/') ? strerror(error)
		 : getenv(function) ? "it is a function of bash; add --shell bash"
				    : "no such program in PATH");
	free(function);
	words_free(arguments);
}

struct reason describe_failure(const struct job_list *list, size_t job,
			       const struct job_result *result)
{
	struct verdict verdict = result->verdict;
	struct reason reason;
	size_t size = sizeof(reason.text);

	if (verdict.ending == EXITED)
		snprintf(reason.text, size, "exit status %d", verdict.code);
	else if (verdict.ending == SIGNALLED)
		snprintf(reason.text, size, "killed by signal %d", verdict.code);
	else if (verdict.ending == TIMED_OUT || verdict.ending == STOPPED)
		snprintf(reason.text, size, verdict.ending == STOPPED ? "stopped" : "timed out");
	else if (verdict.ending == NOT_STARTED)
		describe_start(&reason, list, job, verdict.code);
	else if (verdict.ending == OUTPUT_MISSING || verdict.ending == OUTPUT_STALE)
		snprintf(reason.text, size, "it did not write the file %.180s%s",
			 list->texts[job].files[RETURN].paths[verdict.code],
			 verdict.ending == OUTPUT_STALE ? "; the one there is older than the job"
							: "");
	else if (verdict.ending == UNDECLARED)
		snprintf(reason.text, size,
			 "it wrote '%.200s', which does not come back; name it with --return or "
			 "under "
			 "outputs, or add --discard-undeclared",
			 result->undeclared);
	else
		snprintf(reason.text, size, "%s: %s",
			 verdict.ending == INPUT_LOST ? "cannot send its inputs"
						      : "cannot keep its output",
			 strerror(verdict.code));
	return reason;
}

void run_progress_show(const struct run_plan *plan, const struct run_outcome *outcome,
		       struct scheduler *scheduler, size_t tuned_slots)
{
	size_t done = outcome->succeeded + outcome->failed;
	double loads[RESOURCES];
	char failures[48] = "", left[48] = "", slots[48] = "", bound[48] = "";

	scheduler_loads(scheduler, loads);

	enum resource bottleneck = greatest_resource(loads);
	unsigned long seconds = (unsigned long)lesser(ceil(loads[bottleneck]), 1e9);

	if (outcome->failed)
		snprintf(failures, sizeof(failures), ", %zu failed", outcome->failed);
	if (outcome->succeeded)
		snprintf(left, sizeof(left), ", %lu:%02lu:%02lu left", seconds / 3600,
			 seconds / 60 % 60, seconds % 60);
	if (plan->tune_slots)
		snprintf(slots, sizeof(slots), ", %zu slots", tuned_slots);
	if (!platform_is_local(plan->platform))
		snprintf(bound, sizeof(bound), ", bottleneck: %s", resource_names[bottleneck]);
	if (plan->stream)
		progress_show("%zu jobs done%s%s", done, failures, slots);
	else
		progress_show("%zu of %zu jobs done%s%s%s%s", done, outcome->jobs, failures, slots,
			      left, bound);
}

static size_t count_unfinished(const struct run_outcome *outcome)
{
	return outcome->jobs - outcome->succeeded - outcome->failed;
}

static void print_failure(FILE *stream, const struct run_plan *plan, size_t job,
			  const struct job_result *result)
{
	const struct job_text *text = &plan->list->texts[job];

	fprintf(stream, "failed: line %zu, ", text->line);
	put_terminal(stream, job_name(text));
	if (plan->platform->node_count > 1) {
		fputs(", on ", stream);
		put_terminal(stream, plan->platform->nodes[result->node].name);
	}
	fputs(": ", stream);
	put_terminal(stream, describe_failure(plan->list, job, result).text);
	fputc('\n', stream);
}

/* A stream's failures have been told as they happened. */
void run_summary_print(FILE *stream, const struct run_plan *plan, const struct run_outcome *outcome)
{
	size_t total = outcome->jobs + outcome->skipped;

	for (size_t i = 0; !plan->stream && i < outcome->jobs; i++)
		if (outcome->results[i].state == JOB_FAILED)
			print_failure(stream, plan, i, &outcome->results[i]);
	fprintf(stream, "%zu job%s: %zu succeeded", total, total == 1 ? "" : "s",
		outcome->succeeded);
	if (outcome->failed)
		fprintf(stream, ", %zu failed", outcome->failed);
	if (count_unfinished(outcome))
		fprintf(stream, ", %zu unfinished", count_unfinished(outcome));
	if (outcome->skipped)
		fprintf(stream, ", %zu done in an earlier run", outcome->skipped);
	fputc('\n', stream);
}

static json_t *text_or_null(const char *text)
{
	return *text ? json_text(text) : json_null();
}

static json_t *failure_json(const struct run_plan *plan, size_t job,
			    const struct job_result *result)
{
	const struct job_text *text = &plan->list->texts[job];
	struct verdict verdict = result->verdict;

	return json_pack("{so so so so so so so}", "line", json_unsigned(text->line), "id",
			 text_or_null(text->key.id), "command", json_text(text->key.command),
			 "item", text_or_null(text->key.item), "node",
			 json_text(plan->platform->nodes[result->node].name), "exit_status",
			 verdict.ending == EXITED ? json_integer(verdict.code) : json_null(),
			 "reason", json_text(describe_failure(plan->list, job, result).text));
}

void run_summary_add_json(json_t *json, const struct run_plan *plan,
			  const struct run_outcome *outcome)
{
	json_t *failures = json_array();

	for (size_t i = 0; i < plan->list->workload.count; i++)
		if (outcome->results[i].state == JOB_FAILED)
			json_array_append_new(failures,
					      failure_json(plan, i, &outcome->results[i]));
	json_object_set_new(json, "jobs", json_unsigned(outcome->jobs + outcome->skipped));
	json_object_set_new(json, "succeeded", json_unsigned(outcome->succeeded));
	json_object_set_new(json, "failed", json_unsigned(outcome->failed));
	json_object_set_new(json, "unfinished", json_unsigned(count_unfinished(outcome)));
	json_object_set_new(json, "skipped", json_unsigned(outcome->skipped));
	json_object_set_new(json, "failures", failures);
}
