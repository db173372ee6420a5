/* The executor that only does arithmetic, and jumps from one event to the next. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/heap.h"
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
	struct heap ends; /* of slots; an entry is void unless the slot still has that end */
};

static void compute(void *self, size_t id)
{
	struct simulator *simulator = self;
	const struct network *network = &simulator->network;
	const struct attempt *attempt = scheduler_attempt(network->scheduler, id);

	simulator->slots[attempt->slot] = (struct computation){
		id, node_finish_time(&simulator->platform->nodes[attempt->node], network->now,
				     network->workload.jobs[attempt->job].true_work)};
	heap_push(&simulator->ends,
		  (struct timed){real_time_key(simulator->slots[attempt->slot].end),
				 (int)attempt->slot});
}

static void cancel(void *self, size_t id)
{
	struct simulator *simulator = self;
	const struct attempt *attempt = scheduler_attempt(simulator->network.scheduler, id);

	if (attempt->stage == COMPUTING)
		simulator->slots[attempt->slot].end = INFINITY;
	network_cancel(&simulator->network, id);
}

/* The computation that ends first, or NULL. */
static struct computation *next_to_end(struct simulator *simulator)
{
	for (; simulator->ends.count; heap_pop(&simulator->ends)) {
		struct timed first = simulator->ends.entries[0];

		if (first.time == real_time_key(simulator->slots[first.id].end))
			return &simulator->slots[first.id];
	}
	return NULL;
}

static void advance(struct simulator *simulator, double deadline)
{
	struct computation *next = next_to_end(simulator);
	double now = next ? lesser(deadline, next->end) : deadline;

	if (isinf(now))
		fail("the simulation is stuck at %g s; this is a bug", simulator->network.now);
	network_advance(&simulator->network, now);
	while ((next = next_to_end(simulator)) && next->end <= now) {
		next->end = INFINITY;
		network_computed(&simulator->network, next->attempt);
	}
}

struct history simulate(const struct scenario *scenario)
{
	struct simulator simulator = {
		.platform = scenario->platform,
		.slots = xcalloc(platform_slots(scenario->platform), sizeof(struct computation))};
	struct step *steps = platform_steps(scenario->platform, COMPUTE), *step = steps;

	network_open(&simulator.network, scenario->workload, scenario->platform, scenario->strategy,
		     (struct executor){.self = &simulator, .compute = compute, .cancel = cancel});
	while (!network_is_done(&simulator.network)) {
		double next = network_decide(&simulator.network);

		while (step->change.time <= simulator.network.now)
			step++;
		advance(&simulator, lesser(next, step->change.time));
	}
	free(steps);
	free(simulator.ends.entries);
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
