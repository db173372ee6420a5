/* Le Lann; Chang and Roberts. Each UID goes round the ring until it meets a greater one. */
#include "algorithms/algorithm.h"

static void start(struct process *self, void *state)
{
	(void)state;
	process_send(self, NEXT, (struct token){.uid = process_uid(self)});
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct token token = inbox->letters[0].token;

	(void)state;
	if (token.uid > process_uid(self))
		process_send(self, NEXT, token);
	else if (token.uid == process_uid(self))
		process_declare_leader(self);
}

static struct bounds bounds(const struct facts *facts)
{
	uint64_t n = facts->n;

	return (struct bounds){
		.messages = {2 * n - 1, n * (n + 1) / 2},
		.decided = exactly(n),
		.last_round = exactly(n),
	};
}

const struct algorithm lcr_algorithm = {
	.name = "lcr",
	.title = "LCR",
	.rounds.tolerates_delays = true,
	.rounds.one_way = true,
	.rounds.start = start,
	.rounds.step = step,
	.rounds.bounds = bounds,
};
