#include "flow/run/local.h"

#include "common/alloc.h"

struct local_slot {
	bool busy;
	size_t attempt;
	struct process process;
	struct path_list outputs;
	struct stamp *stamps;
};

struct local {
	const struct run_context *run;
	struct ledger *ledger;
	struct local_slot *end;    /* those from here on have never been used */
	struct local_slot slots[]; /* all of them; those of nodes with agents stay idle */
};

struct local *local_create(const struct run_context *run, struct ledger *ledger)
{
	size_t slots = platform_slots(run->plan->platform);
	struct local *local = xcalloc(1, sizeof(*local) + slots * sizeof(*local->slots));

	*local = (struct local){run, ledger, local->slots};
	return local;
}

static void prepare_outputs(void *arg)
{
	struct local_slot *slot = arg;

	slot->stamps = outputs_prepare(slot->outputs);
}

void local_start(struct local *local, size_t attempt)
{
	const struct run_context *run = local->run;
	size_t job = job_of(run, attempt), index = scheduler_attempt(run->scheduler, attempt)->slot;
	struct local_slot *slot = &local->slots[index];

	*slot = (struct local_slot){.busy = true,
				    .attempt = attempt,
				    .outputs = run->plan->list->texts[job].files[RETURN]};
	if (slot >= local->end) {
		local->end = slot + 1;
		run->outcome->slots_used = index + 1;
	}
	process_start(
		&slot->process,
		&(struct process_options){.arguments = job_arguments(run->plan->list, job, index),
					  .timeout = run->plan->timeout,
					  .tasks = run->tasks,
					  .prepare = slot->outputs.count ? prepare_outputs : NULL,
					  .arg = slot});
}

void local_watch(struct local *local, struct waiter *waiter)
{
	const struct run_context *run = local->run;
	bool congested = printer_is_congested(run->printer);

	for (struct local_slot *slot = local->slots; slot < local->end; slot++)
		if (slot->busy)
			process_watch(&slot->process, waiter,
				      !congested ||
					      !passes_lines_on(run, job_of(run, slot->attempt)));
}

static void tell_progress(const struct run_context *run, struct local_slot *slot)
{
	struct process *process = &slot->process;
	char *straggler = process_take_straggler(process);
	size_t job = job_of(run, slot->attempt);

	if (straggler)
		tell_straggler(run, slot->attempt, straggler);
	if (process->launching || process->storing || !passes_lines_on(run, job))
		return;

	struct spool lines[] = {spool_take_lines(&process->streams[0]),
				spool_take_lines(&process->streams[1])};

	if (lines[0].buffered || lines[1].buffered)
		pass_on(run, job, lines, false);
}

static void conclude(struct ledger *ledger, struct local_slot *slot)
{
	struct spool *streams = slot->process.streams;
	struct delivery delivery = {
		.attempt = slot->attempt,
		.verdict = slot->process.verdict,
		.bytes = (double)(spool_size(&streams[0]) + spool_size(&streams[1])),
		.stamps = slot->stamps};

	for (int i = 0; i < STREAMS; i++)
		delivery.streams[i] = spool_take(&streams[i]);
	slot->busy = false;
	ledger_computed(ledger, delivery.attempt, delivery.verdict);
	ledger_deliver(ledger, delivery);
}

void local_update(struct local *local, const struct waiter *waiter)
{
	for (struct local_slot *slot = local->slots; slot < local->end; slot++) {
		if (slot->busy && process_update(&slot->process, waiter))
			conclude(local->ledger, slot);
		else if (slot->busy)
			tell_progress(local->run, slot);
	}
}

bool local_is_launching(const struct local *local)
{
	for (const struct local_slot *slot = local->slots; slot < local->end; slot++)
		if (slot->process.launching)
			return true;
	return false;
}

void local_stop(struct local *local)
{
	for (struct local_slot *slot = local->slots; slot < local->end; slot++)
		if (slot->busy)
			process_stop(&slot->process);
}
