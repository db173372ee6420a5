/* Le Lann. Every UID goes right round. The manual's example, whose row is left to the reader. */
#include <inttypes.h>

#include "algorithms/algorithm.h"

struct le_lann {
	uint64_t greatest;
};

static void start(struct process *self, void *state)
{
	(void)state;
	process_send(self, NEXT, (struct token){.uid = process_uid(self)});
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct le_lann *known = state;
	struct token token = inbox->letters[0].token;

	known->greatest = greater(known->greatest, token.uid);
	if (token.uid != process_uid(self))
		process_send(self, NEXT, token);
	else if (token.uid == known->greatest)
		process_declare_leader(self);
	else
		process_declare_follower(self);
}

static struct bounds bounds(const struct facts *facts)
{
	return (struct bounds){.messages = exactly(facts->n * facts->n),
			       .decided = exactly(facts->n)};
}

static char *describe_state(const void *state)
{
	const struct le_lann *known = state;

	return xasprintf("greatest %" PRIu64, known->greatest);
}

const struct algorithm le_lann_algorithm = {
	.name = "le-lann",
	.title = "Le Lann",
	.state_size = sizeof(struct le_lann),
	.describe_state = describe_state,
	.rounds = {.one_way = true, .start = start, .step = step, .bounds = bounds},
};
