/* What a run must do while the process has one thread. */
#include <sys/stat.h>

#include "flow/run/run.h"

enum {
	MAX_WORKERS = 16,             /* they launch jobs; more would only contend in the kernel */
	SPARE_WORKERS = 12,           /* for as many tasks as wait for a disk at once */
	WORKER_STACK_BYTES = 1 << 20, /* the arguments of a script without #! are copied to it */
	FILES_PER_WORKER = 2,         /* at a time */
	SPARE_FILES = 12              /* for the pool, and for starting a launcher */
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
		notice(FEW_FILES, possible, wanted);
	for (struct node *node = nodes; node < end; node++)
		if (!node_needs_agent(plan, node))
			node->slots = (size_t)greater(
				(double)(node->slots * possible) / (double)wanted, 1);
}

void run_begin(struct run_plan *plan, wpool_options *pool)
{
	/* With more workers than CPUs, idle ones do not spin on the cores that the jobs need. */
	if (!pool->workers)
		pool->workers = (unsigned)lesser(wpool_usable_cpus() + 1, MAX_WORKERS);
	if (pool->topology != WPOOL_STATIC)
		pool->spare_workers =
			(unsigned)lesser(SPARE_WORKERS, WPOOL_MAX_WORKERS - (double)pool->workers);
	pool->stack_size = WORKER_STACK_BYTES;
	umask(plan->umask = umask(0));
	signals_catch();
	guard_start(run_has_agents(plan) && declares_outputs(plan->list), plan->journal->fd);
	fit_local_slots(plan,
			SPARE_FILES + DIRECTIONS * count_agents(plan) +
				FILES_PER_WORKER * (size_t)(pool->workers + pool->spare_workers));
}
