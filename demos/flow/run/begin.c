/* What a run must do while the process has one thread. */
#include "flow/run/runner.h"

enum {
	MAX_LAUNCHERS = 16,    /* workers; more would only contend in the kernel */
	MAX_FILE_WORKERS = 16, /* for the files of agents */
	SERIAL_WORKERS = 4,   /* for the output, the journal's writes, its syncs, and the monitor */
	FILES_PER_WORKER = 2, /* at a time */
	SPARE_FILES = 12      /* for the pool, and for starting a launcher */
};

static size_t count_agents(const struct run_plan *plan)
{
	size_t count = 0;

	for (size_t i = 0; i < plan->platform->node_count; i++)
		count += node_needs_agent(plan, &plan->platform->nodes[i]);
	return count;
}

bool run_has_agents(const struct run_plan *plan)
{
	return count_agents(plan) > 0;
}

unsigned run_workers(const struct run_plan *plan)
{
	return (unsigned)(lesser(wpool_usable_cpus(), MAX_LAUNCHERS) + SERIAL_WORKERS +
			  lesser(DIRECTIONS * (double)count_agents(plan), MAX_FILE_WORKERS));
}

static bool declares_outputs(const struct job_list *list)
{
	for (size_t i = 0; i < list->workload.count; i++)
		if (list->texts[i].files[RETURN].count)
			return true;
	return list->form && list->form->paths[RETURN].count;
}

static void fit_local_slots(struct run_plan *plan, size_t spare_files)
{
	struct node *nodes = plan->platform->nodes, *end = nodes + plan->platform->node_count;
	size_t wanted = 0;

	for (const struct node *node = nodes; node < end; node++)
		wanted += node_needs_agent(plan, node) ? 0 : node->slots;

	size_t possible = spawn_prepare(wanted, spare_files);

	if (possible >= wanted)
		return;
	if (!plan->flexible_slots && (plan->stream || plan->list->workload.count > possible))
		notice("the limit on open files lets only %zu jobs run at once, not %zu; 'ulimit "
		       "-n' raises it",
		       possible, wanted);
	for (struct node *node = nodes; node < end; node++)
		if (!node_needs_agent(plan, node))
			node->slots = (size_t)greater(
				(double)(node->slots * possible) / (double)wanted, 1);
}

void run_begin(struct run_plan *plan, unsigned workers)
{
	signals_catch();
	guard_start(run_has_agents(plan) && declares_outputs(plan->list), plan->journal->fd);
	fit_local_slots(plan, SPARE_FILES + FILES_PER_WORKER * (size_t)workers +
				      DIRECTIONS * count_agents(plan));
}
