/* TimeSlice. The u-th stretch of n rounds belongs to UID u, and the first to use its turn wins. */
#include "algorithms/algorithm.h"

struct timeslice {
	uint64_t had_turn;
};

static void start(struct process *self, void *state)
{
	uint64_t turn = plus(times(process_uid(self) - 1, process_count(self)), 1);

	(void)state;
	process_send_after(self, turn, NEXT, (struct token){.uid = process_uid(self)});
	process_set_alarm(self, turn);
}

static void step(struct process *self, void *state, const struct inbox *inbox)
{
	struct timeslice *slice = state;

	if (inbox->alarm) {
		slice->had_turn = true;
		process_declare_leader(self);
	} else if (!slice->had_turn) {
		process_cancel(self);
		process_send(self, NEXT, inbox->letters[0].token);
	}
}

static struct bounds bounds(const struct facts *facts)
{
	uint64_t silence = times(facts->least_uid - 1, facts->n);

	return (struct bounds){
		.messages = exactly(facts->n),
		.decided = exactly(plus(silence, 1)),
		.last_round = exactly(plus(silence, facts->n)),
	};
}

static char *describe_state(const void *state)
{
	const struct timeslice *slice = state;

	return xstrdup(slice->had_turn ? "had its turn" : "");
}

const struct algorithm timeslice_algorithm = {
	.name = "timeslice",
	.title = "TimeSlice",
	.state_size = sizeof(struct timeslice),
	.describe_state = describe_state,
	.rounds.elects = LEAST_UID,
	.rounds.needs_common_start = true,
	.rounds.one_way = true,
	.rounds.start = start,
	.rounds.step = step,
	.rounds.bounds = bounds,
};
