/* The what-if test for a real run: simulations of the jobs, nodes and links that were observed. */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/runner.h"

static void observe_transfers(const struct runner *runner, struct observation *seen)
{
	for (size_t i = 0; i < runner->site_count; i++) {
		const struct traffic *total = runner->sites[i].total;

		for (int way = 0; way < DIRECTIONS; way++)
			if (total[way].seconds > 0)
				seen->platform.nodes[i].rate[way] =
					total[way].bytes / total[way].seconds;
	}
	for (size_t job = 0; job < seen->workload.count; job++)
		seen->workload.jobs[job].bytes[RETURN] = runner->results[job].output_bytes;
}

void add_hindsight(const struct runner *runner, struct run_outcome *outcome)
{
	const struct run_plan *plan = runner->plan;
	struct observation *seen = &outcome->seen;

	*seen = observe(&(struct scenario){plan->list->workload, plan->platform, plan->strategy},
			&outcome->history);
	observe_transfers(runner, seen);

	/* Nodes that did nothing useful are left out. This view shares the others' memory. */
	struct platform useful = seen->platform;
	struct scenario scenario = {seen->workload, &useful, plan->strategy};

	useful.nodes = xmalloc(runner->site_count, sizeof(struct node));
	useful.node_count = 0;
	for (size_t i = 0; i < runner->site_count; i++)
		if (runner->sites[i].proven || !runner->succeeded)
			useful.nodes[useful.node_count++] = seen->platform.nodes[i];
	if (!stop_signal()) /* whoever stops a run wants no wait */
		what_if(&scenario, simulate_makespan(&scenario), outcome->savings);
	free(useful.nodes);
}
