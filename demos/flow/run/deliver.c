/* The last step of an attempt: a task checks a local job's outputs, or moves a remote one's in. */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/runner.h"
#include "flow/system/files.h"

struct delivery_task {
	struct delivery delivery;
	struct runner *runner;
	struct job_result *result;
	struct path_list outputs;
};

/* The paths are the job's own; the agent has only filled the staged files. */
static void place_outputs(void *arg)
{
	struct delivery_task *task = arg;
	struct delivery *delivery = &task->delivery;
	int result = 0;

	if (delivery->stamps)
		delivery->verdict = outputs_check(task->outputs, delivery->stamps,
						  delivery->verdict, &delivery->bytes);
	for (size_t i = STREAMS; !result && i < delivery->staged.count; i++) {
		const char *path = task->outputs.paths[i - STREAMS];

		result = make_parents(path);
		if (!result)
			result = move_file(delivery->staged.parts[i].path, path);
	}
	if (result)
		delivery->verdict = verdict_with(delivery->verdict, OUTPUT_LOST, -result);
	bundle_free(&delivery->staged);
}

static void conclude(struct runner *runner, struct delivery *delivery)
{
	conclude_attempt(runner, delivery->attempt, delivery->verdict, delivery->streams,
			 delivery->bytes);
	bundle_free(&delivery->staged);
	free(delivery->stamps);
}

static void outputs_placed(void *arg)
{
	struct delivery_task *task = arg;

	task->result->delivering = false;
	conclude(task->runner, &task->delivery);
	free(task);
}

void deliver(struct runner *runner, struct delivery delivery)
{
	static const struct task_kind kind = {"place outputs", place_outputs, outputs_placed};
	size_t job = scheduler_attempt(runner->scheduler, delivery.attempt)->job;
	struct path_list outputs = runner->plan->list->texts[job].files[RETURN];
	struct job_result *result = &runner->results[job];

	if (result->delivering) /* its copy has won, and their files must not be mixed */
		delivery.verdict.ending = STOPPED;
	if (!outputs.count || !verdict_is_success(delivery.verdict)) {
		conclude(runner, &delivery);
		return;
	}

	struct delivery_task *task = xmalloc(1, sizeof(*task));

	*task = (struct delivery_task){delivery, runner, result, outputs};
	result->delivering = true;
	tasks_submit(&runner->tasks, &kind, task);
}
