/* VariableSpeeds. UID v waits 2^v rounds before each hop, so the least overtakes all others. */
#include <inttypes.h>

#include "algorithms/algorithm.h"

struct speeds {
	uint64_t least;
};

static void adopt(struct process *self, struct speeds *speeds, uint64_t uid)
{
	speeds->least = uid;
	process_send_after(self, power_of_two(uid), NEXT, (struct token){.uid = uid});
}

static void start(struct process *self, void *state)
{
	adopt(self, state, process_uid(self));
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct speeds *speeds = state;
	uint64_t uid = inbox->letters[0].token.uid;

	if (uid < speeds->least)
		adopt(self, speeds, uid);
	else if (uid == speeds->least && uid == process_uid(self))
		process_declare_leader(self);
}

static struct bounds bounds(const struct facts *facts)
{
	struct range lap = exactly(times(facts->n, power_of_two(facts->least_uid)));

	return (struct bounds){
		.messages = {facts->n, 2 * facts->n - 1},
		.decided = lap,
		.last_round = lap,
	};
}

static char *describe_state(const void *state)
{
	const struct speeds *speeds = state;

	return xasprintf("least %" PRIu64, speeds->least);
}

const struct algorithm variable_speeds_algorithm = {
	.name = "variable-speeds",
	.title = "VariableSpeeds",
	.state_size = sizeof(struct speeds),
	.describe_state = describe_state,
	.rounds = {.elects = LEAST_UID,
		   .one_way = true,
		   .start = start,
		   .step = step,
		   .bounds = bounds},
};
