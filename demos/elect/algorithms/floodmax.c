/* FloodMax. For as many rounds as the diameter, all pass on the greatest UID that they know. */
#include <inttypes.h>

#include "algorithms/algorithm.h"

struct flood {
	uint64_t greatest, rounds;
};

static void flood_one_round(struct process *self, const struct flood *flood)
{
	process_send_all(self, (struct token){.uid = flood->greatest});
	process_set_alarm(self, 1);
}

static void start(struct process *self, void *state)
{
	struct flood *flood = state;

	flood->greatest = process_uid(self);
	flood_one_round(self, flood);
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct flood *flood = state;

	if (flood->rounds == process_diameter(self))
		return;
	for (size_t i = 0; i < inbox->count; i++)
		flood->greatest = greater(flood->greatest, inbox->letters[i].token.uid);
	/* The step of a process that a letter has just woken comes before its first round. */
	if (inbox->alarm)
		flood->rounds++;

	if (flood->rounds < process_diameter(self))
		flood_one_round(self, flood);
	else if (flood->greatest == process_uid(self))
		process_declare_leader(self);
	else
		process_declare_follower(self);
}

static struct bounds bounds(const struct facts *facts)
{
	return (struct bounds){
		.messages = exactly(times(facts->diameter, facts->arcs)),
		.decided = exactly(facts->diameter),
		.last_round = exactly(facts->diameter),
	};
}

static char *describe_state(const void *state)
{
	const struct flood *flood = state;

	return xasprintf("greatest %" PRIu64, flood->greatest);
}

const struct algorithm floodmax_algorithm = {
	.name = "floodmax",
	.title = "FloodMax",
	.state_size = sizeof(struct flood),
	.describe_state = describe_state,
	.rounds.runs_on = ON_ANY_NETWORK,
	.rounds.needs_common_start = true,
	.rounds.needs_diameter = true,
	.rounds.start = start,
	.rounds.step = step,
	.rounds.bounds = bounds,
};
