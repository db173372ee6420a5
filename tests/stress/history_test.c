#include "history.h"
#include "stall.h"
#include "verdict.h"

#include <criterion/criterion.h>

#include <stdlib.h>

TestSuite(history, .timeout = 120);

struct entry {
	int thread;
	struct call call;
};

static bool accepts(const struct entry *entries, size_t count)
{
	struct history *history = zeroed(1, sizeof *history);
	for (size_t i = 0; i < count; i++) {
		struct thread_log *log = &history->threads[entries[i].thread];
		log->calls[log->count++] = entries[i].call;
	}
	bool accepted = history_is_linearizable(history);
	free(history);
	return accepted;
}

#define ACCEPTS(...)                           \
	accepts((struct entry[]){__VA_ARGS__}, \
		sizeof(struct entry[]){__VA_ARGS__} / sizeof(struct entry))

Test(history, overlapping_calls_may_take_effect_in_either_order)
{
	cr_assert(ACCEPTS({0, {PUSH, 1, 0, 3}}, {1, {STEAL, 0, 1, 2}}));
	cr_assert(ACCEPTS({0, {PUSH, 1, 1, 2}}, {1, {STEAL, 1, 0, 3}}));
	cr_assert(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {PUSH, 2, 2, 3}}, {1, {STEAL, 2, 4, 6}},
			  {2, {STEAL, 1, 5, 7}}));
}

Test(history, the_search_backs_out_of_a_wrong_start)
{
	/* The empty steal fits only between the pop and the second push. */
	cr_assert(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {POP, 1, 3, 4}}, {0, {PUSH, 2, 5, 6}},
			  {1, {STEAL, 0, 2, 7}}, {1, {STEAL, 2, 8, 9}}));
}

Test(history, an_item_taken_twice_is_rejected)
{
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {POP, 1, 2, 5}}, {1, {STEAL, 1, 3, 4}}));
}

Test(history, a_lost_item_is_rejected)
{
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {POP, 0, 2, 5}}, {1, {STEAL, 0, 3, 4}}));
}

Test(history, taking_from_the_wrong_end_is_rejected)
{
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {PUSH, 2, 2, 3}}, {0, {POP, 1, 4, 5}}));
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {PUSH, 2, 2, 3}}, {1, {STEAL, 2, 4, 5}},
			      {2, {STEAL, 1, 6, 7}}));
}

Test(history, an_order_against_the_clock_is_rejected)
{
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 2, 3}}, {1, {STEAL, 1, 0, 1}}));
	cr_assert_not(ACCEPTS({0, {PUSH, 1, 0, 1}}, {1, {STEAL, 0, 2, 3}}));
}

Test(history, a_lost_race_needs_a_winner)
{
	cr_assert(ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {POP, 1, 3, 4}}, {1, {LOST_RACE, 0, 2, 5}}));
	cr_assert_not(
		ACCEPTS({0, {PUSH, 1, 0, 1}}, {0, {POP, 1, 4, 5}}, {1, {LOST_RACE, 0, 2, 3}}));
}

static struct call *find(struct history *history, enum call_kind kind)
{
	struct thread_log *log = &history->threads[1];
	for (unsigned i = log->count; i-- > 0;)
		if (log->calls[i].kind == kind && (kind == LOST_RACE || log->calls[i].item))
			return &log->calls[i];
	return NULL;
}

/* It goes on until enough histories hold a real race, so that it cannot pass on serial ones. */
Test(history, recorded_histories_pass_until_one_answer_is_changed)
{
	for (uint64_t seed = 1, contested = 0; contested < 20; seed++) {
		plan_stalls(seed);
		struct history *history = history_record(seed);
		cr_assert(history_is_linearizable(history), "seed %d", (int)seed);
		struct call *stolen = find(history, STEAL);
		if (stolen && find(history, LOST_RACE)) {
			contested++;
			stolen->item = HISTORY_MOST_CALLS + 1;
			cr_assert_not(history_is_linearizable(history), "seed %d", (int)seed);
		}
		free(history);
	}
}
