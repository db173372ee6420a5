/* Optimised FloodMax. A process speaks only when it has heard of a greater UID. */
#include <inttypes.h>

#include "algorithms/algorithm.h"

struct flood {
	uint64_t greatest, decided;
};

static void start(struct process *self, void *state)
{
	struct flood *flood = state;

	flood->greatest = process_uid(self);
	process_send_all(self, (struct token){.uid = flood->greatest});
	process_set_alarm(self, process_diameter(self));
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct flood *flood = state;
	uint64_t known = flood->greatest;

	if (flood->decided)
		return;
	for (size_t i = 0; i < inbox->count; i++)
		flood->greatest = greater(flood->greatest, inbox->letters[i].token.uid);

	flood->decided = inbox->alarm;
	if (flood->decided && flood->greatest == process_uid(self))
		process_declare_leader(self);
	else if (flood->decided)
		process_declare_follower(self);
	else if (flood->greatest > known)
		process_send_all(self, (struct token){.uid = flood->greatest});
}

static struct bounds bounds(const struct facts *facts)
{
	return (struct bounds){
		.messages = {facts->arcs, times(facts->diameter, facts->arcs)},
		.decided = exactly(facts->diameter),
		.last_round = exactly(facts->diameter),
	};
}

static char *describe_state(const void *state)
{
	const struct flood *flood = state;

	return xasprintf("greatest %" PRIu64, flood->greatest);
}

const struct algorithm floodmax_opt_algorithm = {
	.name = "floodmax-opt",
	.title = "FloodMax (optimised)",
	.state_size = sizeof(struct flood),
	.describe_state = describe_state,
	.rounds.runs_on = ON_ANY_NETWORK,
	.rounds.needs_common_start = true,
	.rounds.needs_diameter = true,
	.rounds.start = start,
	.rounds.step = step,
	.rounds.bounds = bounds,
};
