/* The executor that only does arithmetic, and jumps from one event to the next. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/simulate/network.h"
#include "flow/simulate/simulate.h"

struct computation {
	size_t attempt;
	double end; /* INFINITY: the slot is not computing */
};

struct simulator {
	struct network network;
	const struct platform *platform;
	struct computation *slots;
	size_t slot_count;
};

static void compute(void *self, size_t id)
{
	struct simulator *simulator = self;
	const struct network *network = &simulator->network;
	const struct attempt *attempt = scheduler_attempt(network->scheduler, id);

	simulator->slots[attempt->slot] = (struct computation){
		id, node_finish_time(&simulator->platform->nodes[attempt->node], network->now,
				     network->workload.jobs[attempt->job].true_work)};
}

static void cancel(void *self, size_t id)
{
	struct simulator *simulator = self;
	const struct attempt *attempt = scheduler_attempt(simulator->network.scheduler, id);

	if (attempt->stage == COMPUTING)
		simulator->slots[attempt->slot].end = INFINITY;
	network_cancel(&simulator->network, id);
}

static void advance(struct simulator *simulator, double deadline)
{
	double now = deadline;

	for (size_t i = 0; i < simulator->slot_count; i++)
		now = lesser(now, simulator->slots[i].end);
	if (isinf(now))
		fail("the simulation is stuck at %g s; this is a bug", simulator->network.now);
	network_advance(&simulator->network, now);
	for (size_t i = 0; i < simulator->slot_count; i++) {
		if (simulator->slots[i].end <= now) {
			simulator->slots[i].end = INFINITY;
			network_computed(&simulator->network, simulator->slots[i].attempt);
		}
	}
}

struct history simulate(const struct scenario *scenario)
{
	struct simulator simulator = {.platform = scenario->platform,
				      .slot_count = platform_slots(scenario->platform)};
	size_t step_count, step = 0;
	struct power_step *steps = platform_power_steps(scenario->platform, &step_count);

	simulator.slots = xmalloc(simulator.slot_count, sizeof(*simulator.slots));
	for (size_t i = 0; i < simulator.slot_count; i++)
		simulator.slots[i] = (struct computation){NONE, INFINITY};
	network_open(&simulator.network, scenario->workload, scenario->platform, scenario->strategy,
		     (struct executor){.self = &simulator, .compute = compute, .cancel = cancel});
	while (!network_is_done(&simulator.network)) {
		double next = network_decide(&simulator.network);

		while (step < step_count && steps[step].time <= simulator.network.now)
			step++;
		advance(&simulator, step < step_count ? lesser(next, steps[step].time) : next);
	}
	free(steps);
	free(simulator.slots);
	return network_close(&simulator.network);
}

double simulate_makespan(const struct scenario *scenario)
{
	struct history history = simulate(scenario);
	double makespan = history.makespan;

	history_free(&history);
	return makespan;
}
