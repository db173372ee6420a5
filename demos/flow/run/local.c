/* Jobs that run right here, in the current directory, with no agent between. */
#include "flow/run/runner.h"

static size_t job_of(const struct runner *runner, const struct local_slot *slot)
{
	return scheduler_attempt(runner->scheduler, slot->attempt)->job;
}

static void prepare_outputs(void *arg)
{
	struct local_slot *slot = arg;

	slot->stamps = outputs_prepare(slot->outputs);
}

void local_start(struct runner *runner, size_t id)
{
	const struct attempt *attempt = scheduler_attempt(runner->scheduler, id);
	const struct job_list *list = runner->plan->list;
	const struct job_text *text = &list->texts[attempt->job];
	struct local_slot *slot = &runner->slots[attempt->slot];

	slot->attempt = id;
	slot->outputs = text->files[RETURN];
	if (attempt->slot >= runner->slots_used)
		runner->slots_used = attempt->slot + 1;
	process_start(&slot->process,
		      &(struct process_options){
			      .arguments = job_arguments(list->form, text, attempt->slot),
			      .timeout = runner->plan->timeout,
			      .tasks = &runner->tasks,
			      .prepare = prepare_outputs,
			      .arg = slot});
}

void local_watch(struct runner *runner)
{
	bool congested = printer_is_congested(runner->printer);

	for (struct local_slot *slot = runner->slots; slot < runner->slots + runner->slots_used;
	     slot++)
		if (slot->attempt != NONE)
			process_watch(
				&slot->process, &runner->waiter,
				!(congested && passes_lines_on(runner, job_of(runner, slot))));
}

static void pass_lines_on(struct runner *runner, struct local_slot *slot)
{
	struct process *process = &slot->process;
	size_t job = job_of(runner, slot);

	if (process->launching || process->storing || !passes_lines_on(runner, job))
		return;

	struct spool lines[] = {spool_take_lines(&process->streams[0]),
				spool_take_lines(&process->streams[1])};

	if (lines[0].buffered || lines[1].buffered)
		pass_on(runner, job, lines);
}

static void conclude(struct runner *runner, struct local_slot *slot)
{
	struct spool *streams = slot->process.streams;
	struct delivery delivery = {
		.attempt = slot->attempt,
		.verdict = slot->process.verdict,
		.bytes = (double)(spool_size(&streams[0]) + spool_size(&streams[1])),
		.stamps = slot->stamps};

	for (int i = 0; i < STREAMS; i++)
		delivery.streams[i] = spool_take(&streams[i]);
	slot->attempt = NONE;
	conclude_computing(runner, delivery.attempt, delivery.verdict);
	deliver(runner, delivery);
}

void local_update(struct runner *runner)
{
	for (struct local_slot *slot = runner->slots; slot < runner->slots + runner->slots_used;
	     slot++) {
		if (slot->attempt == NONE)
			continue;
		if (process_update(&slot->process, &runner->waiter))
			conclude(runner, slot);
		else
			pass_lines_on(runner, slot);
	}
}

bool local_is_launching(const struct runner *runner)
{
	for (size_t i = 0; i < runner->slots_used; i++)
		if (runner->slots[i].process.launching)
			return true;
	return false;
}

void local_stop(struct runner *runner)
{
	for (size_t i = 0; i < runner->slots_used; i++)
		if (runner->slots[i].attempt != NONE)
			process_stop(&runner->slots[i].process);
}
