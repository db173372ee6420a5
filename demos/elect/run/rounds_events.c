/* Telling the observer what happens in a run in rounds. */
#include <inttypes.h>
#include <stdlib.h>

#include "run/rounds.h"

void tell_crashes(struct rounds *run, uint64_t round)
{
	while (is_due_by(&run->unseen_crashes, round)) {
		struct timed crash = heap_pop(&run->unseen_crashes);

		observe(&run->election->observer, (struct event){.kind = EVENT_CRASH,
								 .round = round_of(crash),
								 .position = (uint32_t)crash.id});
	}
}

static char *token_text(const struct rounds *run, struct token token)
{
	char *(*describe)(struct token) = run->election->algorithm->rounds.describe;

	if (token.kind == ANNOUNCEMENT)
		return xasprintf("%" PRIu64 " leads", token.uid);
	return describe ? describe(token) : xasprintf("%" PRIu64, token.uid);
}

void tell_message(struct rounds *run, enum event_kind kind, struct event event, struct token token)
{
	char *text = token_text(run, token);

	event.kind = kind;
	event.text = text;
	event.announcement = token.kind == ANNOUNCEMENT;
	tell_crashes(run, event.round);
	observe(&run->election->observer, event);
	free(text);
}

static struct event event_of(struct rounds *run, enum event_kind kind, uint64_t round,
			     uint32_t position)
{
	tell_crashes(run, round);
	return (struct event){.kind = kind,
			      .round = round,
			      .position = position,
			      .verdict = run->outcome->verdicts[position]};
}

static void tell_with_state(struct rounds *run, struct event event)
{
	const struct record *record = record_of(run, event.position);
	char *held = NULL;

	if (record->held_until) {
		char *token = token_text(run, record->held);

		held = record->held_until > LAST_ROUND
			       ? xasprintf("holds %s past the last round", token)
			       : xasprintf("holds %s until round %" PRIu64, token,
					   record->held_until);
		free(token);
	}
	tell_state(&run->told, event,
		   (struct process_state){record->state, held, event.verdict, record->halted});
	free(held);
}

void tell_step(struct rounds *run, uint32_t position, const struct turn *turn)
{
	const struct observer *observer = &run->election->observer;
	uint64_t round = round_of_step(run);

	if (turn->woke_by_letter)
		observe(observer, event_of(run, EVENT_WAKE, round, position));
	if (turn->decided)
		observe(observer, event_of(run, EVENT_VERDICT, round, position));
	if (turn->halted)
		observe(observer, event_of(run, EVENT_HALT, round, position));
	if (turn->stepped)
		tell_with_state(run, event_of(run, EVENT_STATE, round, position));
}

/* A turn without a step only prepares the next round: the process wakes, or a held token leaves. */
void tell_start_of_round(struct rounds *run, uint32_t position, const struct turn *turn)
{
	enum event_kind kind = turn->woke_by_itself ? EVENT_WAKE : EVENT_STATE;

	if (!turn->stepped)
		tell_with_state(run, event_of(run, kind, run->round + 1, position));
}
