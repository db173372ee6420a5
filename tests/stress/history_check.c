/*
 * A depth-first search for an order of the calls (Wing and Gong, 1993). One owner pushes each item
 * once, so how far each thread has got fixes the deque's contents, and a dead end is tried once.
 */
#include "history.h"

#include "verdict.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct search {
	const struct history *history;
	unsigned done[HISTORY_THREADS];
	uint32_t items[HISTORY_MOST_CALLS];
	unsigned oldest, end;
	void *dead_ends;
};

static const struct call *next_call(const struct search *search, int thread)
{
	const struct thread_log *log = &search->history->threads[thread];
	return search->done[thread] < log->count ? &log->calls[search->done[thread]] : NULL;
}

static bool may_come_next(const struct search *search, const struct call *call)
{
	for (int thread = 0; thread < HISTORY_THREADS; thread++) {
		const struct call *other = next_call(search, thread);
		if (other && other->ended < call->began)
			return false;
	}
	return true;
}

/* Returns false, with nothing changed, if a sequential deque would have answered otherwise. */
static bool apply(struct search *search, const struct call *call)
{
	bool empty = search->oldest == search->end;
	if (call->kind == LOST_RACE)
		return true;
	if (call->kind == PUSH) {
		search->items[search->end++] = call->item;
		return true;
	}
	if (empty || call->item == 0)
		return empty && call->item == 0;
	if (search->items[call->kind == POP ? search->end - 1 : search->oldest] != call->item)
		return false;
	if (call->kind == POP)
		search->end--;
	else
		search->oldest++;
	return true;
}

static void undo(struct search *search, const struct call *call)
{
	if (call->kind == PUSH)
		search->end--;
	else if (call->kind == POP && call->item)
		search->items[search->end++] = call->item;
	else if (call->kind == STEAL && call->item)
		search->oldest--;
}

static int compare_progress(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(unsigned[HISTORY_THREADS]));
}

static bool can_finish(struct search *search)
{
	if (tfind(search->done, &search->dead_ends, compare_progress))
		return false;
	bool finished = true;
	for (int thread = 0; thread < HISTORY_THREADS; thread++) {
		const struct call *call = next_call(search, thread);
		finished &= !call;
		if (!call || !may_come_next(search, call) || !apply(search, call))
			continue;
		search->done[thread]++;
		if (can_finish(search))
			return true;
		search->done[thread]--;
		undo(search, call);
	}
	if (!finished) {
		void *progress =
			memcpy(zeroed(1, sizeof search->done), search->done, sizeof search->done);
		expect(tsearch(progress, &search->dead_ends, compare_progress));
	}
	return finished;
}

static bool overlaps_a_taking(const struct history *history, const struct call *call)
{
	for (int thread = 0; thread < HISTORY_THREADS; thread++)
		for (unsigned i = 0; i < history->threads[thread].count; i++) {
			const struct call *other = &history->threads[thread].calls[i];
			if (other->kind != PUSH && other->item && other->began < call->ended &&
			    call->began < other->ended)
				return true;
		}
	return false;
}

bool history_is_linearizable(const struct history *history)
{
	for (int thread = 0; thread < HISTORY_THREADS; thread++)
		for (unsigned i = 0; i < history->threads[thread].count; i++) {
			const struct call *call = &history->threads[thread].calls[i];
			if (call->kind == LOST_RACE && !overlaps_a_taking(history, call))
				return false;
		}
	struct search search = {.history = history};
	bool found = can_finish(&search);
	tdestroy(search.dead_ends, free);
	return found;
}
