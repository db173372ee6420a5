/*
 * TimeSlice for the greatest UID. The least UID takes its turn and sends a token round three
 * times: to silence the others, to collect the greatest UID, and to announce it.
 */
#include <inttypes.h>

#include "algorithms/algorithm.h"

enum lap {
	SILENCE = 1,
	COLLECT,
	ANNOUNCE
};

struct timeslice_max {
	uint64_t is_starter;
};

static void start(struct process *self, void *state)
{
	uint64_t own = process_uid(self), turn = plus(times(own - 1, process_count(self)), 1);

	(void)state;
	process_send_after(self, turn, NEXT, (struct token){.uid = own, .kind = SILENCE});
	process_set_alarm(self, turn);
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct timeslice_max *slice = state;

	if (inbox->alarm)
		slice->is_starter = true;
	if (inbox->count == 0)
		return;
	process_cancel(self);

	struct token token = inbox->letters[0].token;

	if (token.kind == ANNOUNCE && token.uid == process_uid(self))
		process_declare_leader(self);
	if (slice->is_starter)
		token.kind++;
	if (token.kind == COLLECT)
		token.uid = greater(token.uid, process_uid(self));
	if (token.kind <= ANNOUNCE)
		process_send(self, NEXT, token);
}

static struct bounds bounds(const struct facts *facts)
{
	uint64_t two_laps_done = times(facts->least_uid + 1, facts->n);

	return (struct bounds){
		.messages = exactly(3 * facts->n),
		.decided = exactly(plus(two_laps_done, facts->hops_to_greatest)),
		.last_round = exactly(plus(two_laps_done, facts->n)),
	};
}

static char *describe(struct token token)
{
	return xasprintf("%" PRIu64 " lap %" PRIu32, token.uid, token.kind);
}

static char *describe_state(const void *state)
{
	const struct timeslice_max *slice = state;

	return xstrdup(slice->is_starter ? "starter" : "");
}

const struct algorithm timeslice_max_algorithm = {
	.name = "timeslice-max",
	.title = "TimeSlice (maximum)",
	.state_size = sizeof(struct timeslice_max),
	.describe_state = describe_state,
	.rounds.needs_common_start = true,
	.rounds.one_way = true,
	.rounds.start = start,
	.rounds.step = step,
	.rounds.bounds = bounds,
	.rounds.describe = describe,
};
