/* The executor that only does arithmetic, and jumps from one event to the next. */
#include <math.h>
#include <stdlib.h>

#include "common/error.h"
#include "flow/simulate/network.h"
#include "flow/simulate/simulate.h"

struct simulator {
	struct network network;
	const struct platform *platform;
};

static void compute(void *self, size_t id)
{
	struct simulator *simulator = self;
	struct network *network = &simulator->network;
	const struct attempt *attempt = scheduler_attempt(network->scheduler, id);

	network_compute_until(network, id,
			      node_finish_time(&simulator->platform->nodes[attempt->node],
					       network->now,
					       network->workload.jobs[attempt->job].true_work));
}

struct history simulate(const struct scenario *scenario)
{
	struct simulator simulator = {.platform = scenario->platform};
	struct step *steps = platform_steps(scenario->platform, COMPUTE), *step = steps;

	network_open(&simulator.network, scenario->workload, scenario->platform, scenario->strategy,
		     (struct executor){.self = &simulator, .compute = compute});
	while (!network_is_done(&simulator.network)) {
		double next = network_decide(&simulator.network);

		while (step->change.time <= simulator.network.now)
			step++;
		next = lesser(next, step->change.time);
		if (isinf(next))
			fail("the simulation is stuck at %g s; this is a bug",
			     simulator.network.now);
		network_advance(&simulator.network, next);
	}
	free(steps);
	return network_close(&simulator.network);
}

double simulate_makespan(const struct scenario *scenario)
{
	struct history history = simulate(scenario);
	double makespan = history.makespan;

	history_free(&history);
	return makespan;
}
