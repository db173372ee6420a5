#include "flow/run/summary.h"

#include "common/json.h"
#include "common/text.h"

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
	put_terminal(stream, describe_failure(plan->list, job, result->verdict).text);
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
			 "reason", json_text(describe_failure(plan->list, job, verdict).text));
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
