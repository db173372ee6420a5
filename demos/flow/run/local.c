/* Jobs that run right here, in the current directory, with no agent between. */
#include <sys/stat.h>

#include "flow/run/runner.h"
#include "flow/system/files.h"

static const struct job_text *text_of(const struct runner *runner, size_t attempt)
{
	return &runner->plan->list->texts[scheduler_attempt(runner->scheduler, attempt)->job];
}

void local_start(struct runner *runner, size_t attempt)
{
	struct local_slot *slot =
		&runner->slots[scheduler_attempt(runner->scheduler, attempt)->slot];
	const struct job_text *text = text_of(runner, attempt);
	const struct job_key *key = &text->key;

	/* As an agent does. If this fails, so will the job, with a better message. */
	for (size_t i = 0; i < text->files[RETURN].count; i++)
		make_parents(text->files[RETURN].paths[i]);
	slot->attempt = attempt;
	process_start(&slot->process, &(struct process_options){.command = key->command,
								.item = key->item,
								.timeout = runner->plan->timeout});
}

void local_watch(struct runner *runner)
{
	for (size_t i = 0; i < runner->slot_count; i++)
		if (runner->slots[i].attempt != NONE)
			process_watch(&runner->slots[i].process, &runner->waiter);
}

static void conclude(struct runner *runner, struct local_slot *slot)
{
	const struct path_list *outputs = &text_of(runner, slot->attempt)->files[RETURN];
	struct process *process = &slot->process;
	struct verdict verdict = process->verdict;
	double bytes =
		(double)(spool_size(&process->streams[0]) + spool_size(&process->streams[1]));
	struct stat status;

	for (size_t i = 0; verdict_is_success(verdict) && i < outputs->count; i++) {
		if (stat(outputs->paths[i], &status) == 0)
			bytes += (double)status.st_size;
		else
			verdict = (struct verdict){OUTPUT_MISSING, (int)i, verdict.seconds};
	}
	conclude_computing(runner, slot->attempt, verdict);
	conclude_attempt(runner, slot->attempt, verdict, process->streams, bytes);
	slot->attempt = NONE;
}

void local_update(struct runner *runner)
{
	for (struct local_slot *slot = runner->slots; slot < runner->slots + runner->slot_count;
	     slot++)
		if (slot->attempt != NONE && process_update(&slot->process, &runner->waiter))
			conclude(runner, slot);
}

void local_stop(struct runner *runner)
{
	for (size_t i = 0; i < runner->slot_count; i++)
		if (runner->slots[i].attempt != NONE)
			process_stop(&runner->slots[i].process);
}
