#include "flow/run/summary.h"

#include "common/json.h"
#include "common/text.h"

struct run_summary run_summarize(const struct job_list *list, const struct run_outcome *outcome,
				 size_t skipped)
{
	struct run_summary summary = {.list = list, .outcome = outcome, .skipped = skipped};

	for (size_t i = 0; i < list->workload.count; i++) {
		summary.succeeded += outcome->results[i].state == JOB_SUCCEEDED;
		summary.failed += outcome->results[i].state == JOB_FAILED;
		summary.unfinished += outcome->results[i].state == JOB_UNFINISHED;
	}
	return summary;
}

static const char *node_of(const struct run_summary *summary, size_t job)
{
	return summary->outcome->seen.platform.nodes[summary->outcome->results[job].node].name;
}

static void print_failure(FILE *stream, const struct run_summary *summary, size_t job)
{
	const struct job_text *text = &summary->list->texts[job];

	fprintf(stream, "failed: line %zu, ", text->line);
	put_terminal(stream, job_name(text));
	if (summary->outcome->seen.platform.node_count > 1) {
		fputs(", on ", stream);
		put_terminal(stream, node_of(summary, job));
	}
	fputs(": ", stream);
	put_terminal(stream, describe_failure(text, summary->outcome->results[job].verdict).text);
	fputc('\n', stream);
}

void run_summary_print(FILE *stream, const struct run_summary *summary)
{
	size_t total = summary->list->workload.count + summary->skipped;

	for (size_t i = 0; i < summary->list->workload.count; i++)
		if (summary->outcome->results[i].state == JOB_FAILED)
			print_failure(stream, summary, i);
	fprintf(stream, "%zu job%s: %zu succeeded", total, total == 1 ? "" : "s",
		summary->succeeded);
	if (summary->failed)
		fprintf(stream, ", %zu failed", summary->failed);
	if (summary->unfinished)
		fprintf(stream, ", %zu unfinished", summary->unfinished);
	if (summary->skipped)
		fprintf(stream, ", %zu done in an earlier run", summary->skipped);
	fputc('\n', stream);
}

static json_t *text_or_null(const char *text)
{
	return *text ? json_text(text) : json_null();
}

static json_t *failure_json(const struct run_summary *summary, size_t job)
{
	const struct job_text *text = &summary->list->texts[job];
	struct verdict verdict = summary->outcome->results[job].verdict;

	return json_pack("{so so so so so so so}", "line", json_unsigned(text->line), "id",
			 text_or_null(text->key.id), "command", json_text(text->key.command),
			 "item", text_or_null(text->key.item), "node",
			 json_text(node_of(summary, job)), "exit_status",
			 verdict.ending == EXITED ? json_integer(verdict.code) : json_null(),
			 "reason", json_text(describe_failure(text, verdict).text));
}

void run_summary_add_json(json_t *json, const struct run_summary *summary)
{
	size_t count = summary->list->workload.count;
	json_t *failures = json_array();

	for (size_t i = 0; i < count; i++)
		if (summary->outcome->results[i].state == JOB_FAILED)
			json_array_append_new(failures, failure_json(summary, i));
	json_object_set_new(json, "jobs", json_unsigned(count + summary->skipped));
	json_object_set_new(json, "succeeded", json_unsigned(summary->succeeded));
	json_object_set_new(json, "failed", json_unsigned(summary->failed));
	json_object_set_new(json, "unfinished", json_unsigned(summary->unfinished));
	json_object_set_new(json, "skipped", json_unsigned(summary->skipped));
	json_object_set_new(json, "failures", failures);
}
