/*
 * Hirschberg and Sinclair. In phase k a process sends its UID 2^k hops out and back, both ways.
 * A greater UID swallows it, and only a process that gets both tokens back goes on.
 */
#include <inttypes.h>

#include "algorithms/algorithm.h"

enum direction {
	INBOUND,
	OUTBOUND
};

struct hs {
	uint64_t phase;
	uint64_t returned; /* of this phase's two tokens */
};

static void start_phase(struct process *self, void *state)
{
	struct hs *hs = state;

	process_send_all(self, (struct token){process_uid(self), 1U << hs->phase, OUTBOUND});
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct hs *hs = state;
	uint64_t own = process_uid(self);

	for (size_t i = 0; i < inbox->count; i++) {
		struct token token = inbox->letters[i].token;
		unsigned back = inbox->letters[i].port, on = opposite(back);

		if (token.kind == INBOUND && token.uid == own)
			hs->returned++;
		else if (token.kind == INBOUND)
			process_send(self, on, token);
		else if (token.uid == own)
			process_declare_leader(self);
		else if (token.uid > own && token.hops > 1)
			process_send(self, on, (struct token){token.uid, token.hops - 1, OUTBOUND});
		else if (token.uid > own)
			process_send(self, back, (struct token){token.uid, 1, INBOUND});
	}
	if (hs->returned == 2) {
		hs->returned = 0;
		hs->phase++;
		start_phase(self, hs);
	} else if (process_has_rounds(self)) {
		/* In rounds the two come back together or never, so a lone one is forgotten. */
		hs->returned = 0;
	}
}

static struct bounds bounds(const struct facts *facts)
{
	uint64_t n = facts->n, last_phase = ceil_log2(n);
	uint64_t decided = power_of_two(last_phase + 1) - 2 + n;

	/* At the least, the winner has two tokens out in each round, and the others start. */
	return (struct bounds){
		.messages = {2 * decided + 2 * (n - 1), 8 * n * (1 + last_phase)},
		.decided = exactly(decided),
		.last_round = exactly(decided),
	};
}

static uint32_t phase(const void *state)
{
	const struct hs *hs = state;

	return (uint32_t)hs->phase;
}

static char *describe(struct token token)
{
	if (token.kind == INBOUND)
		return xasprintf("%" PRIu64 " in", token.uid);
	return xasprintf("%" PRIu64 " out %" PRIu32, token.uid, token.hops);
}

static char *describe_state(const void *state)
{
	const struct hs *hs = state;

	return xasprintf("phase %" PRIu64 "%s", hs->phase, hs->returned ? ", one back" : "");
}

const struct algorithm hs_algorithm = {
	.name = "hs",
	.title = "HS",
	.state_size = sizeof(struct hs),
	.describe_state = describe_state,
	.rounds.tolerates_delays = true,
	.rounds.start = start_phase,
	.rounds.step = step,
	.rounds.bounds = bounds,
	.rounds.describe = describe,
	.rounds.phase = phase,
};
