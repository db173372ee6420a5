#include "meeting.h"

int attend(wpool_context *context, void *meeting)
{
	(void)context;
	model_meet(&((struct meeting *)meeting)->arrived, ((struct meeting *)meeting)->size);
	return 0;
}

int attend_as_span(wpool_cursor *at, const wpool_span *span, void *meeting)
{
	(void)at, (void)span;
	return attend(NULL, meeting);
}

int spawn_others_and_attend(wpool_context *context, void *meeting)
{
	for (unsigned i = 1; i < ((struct meeting *)meeting)->size; i++) {
		model_dawdle();
		model_expect(wpool_spawn(context, attend, meeting) == 0);
	}
	return attend(context, meeting);
}

static uintptr_t do_nothing(wpool_cursor *at, uintptr_t arg)
{
	(void)at;
	return arg;
}

void perhaps_stop_being_eager(wpool_cursor *at)
{
	if (model_choose(2)) {
		wpool_fork(at, do_nothing, 0);
		wpool_join(at, NULL);
	}
}

static uintptr_t attend_as_fork(wpool_cursor *at, uintptr_t meeting)
{
	(void)at;
	return (uintptr_t)attend(NULL, (void *)meeting);
}

uintptr_t fork_others_and_attend(wpool_cursor *at, uintptr_t meeting)
{
	unsigned size = ((const struct meeting *)meeting)->size;
	wpool_cursor *cursors[MODEL_THREADS] = {at};
	perhaps_stop_being_eager(at);
	for (unsigned i = 1; i < size; i++) {
		model_dawdle();
		cursors[i] = wpool_fork(cursors[i - 1], attend_as_fork, meeting);
	}
	attend_as_fork(at, meeting);
	for (unsigned i = size - 1; i > 0; i--)
		model_expect(wpool_join(cursors[i - 1], NULL));
	return 0;
}

/* Some of those who will attend a meeting. */
struct party {
	struct meeting *meeting;
	unsigned size;
};

static uintptr_t split_party(wpool_cursor *at, uintptr_t arg)
{
	const struct party *party = (const struct party *)arg;
	if (party->size == 1)
		return (uintptr_t)attend(NULL, party->meeting);
	struct party forked = {party->meeting, 1 + model_choose(party->size - 1)};
	struct party kept = {party->meeting, party->size - forked.size};
	perhaps_stop_being_eager(at);
	model_dawdle();
	split_party(wpool_fork(at, split_party, (uintptr_t)&forked), (uintptr_t)&kept);
	model_expect(wpool_join(at, NULL));
	return 0;
}

uintptr_t fork_tree_and_attend(wpool_cursor *at, uintptr_t meeting)
{
	struct party all = {(struct meeting *)meeting, ((struct meeting *)meeting)->size};
	return split_party(at, (uintptr_t)&all);
}
