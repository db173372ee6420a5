/* LCR and HS without rounds. */
#include <stdlib.h>

#include "fixture.h"
#include "run/orders.h"

TestSuite(delays, .timeout = 240);

/* How far a token gets depends on the UIDs alone, so no timing changes the messages. */
static void compare_with_rounds(struct election election, const struct engine *engine)
{
	static const uint64_t max_delays[] = {1, 2, 7, 1000};
	struct result rounds = hold(&election, engine);

	for (size_t i = 0; i < COUNT_OF(max_delays); i++) {
		election.max_delay = max_delays[i];

		struct result delayed = hold(&election, engine);
		uint64_t ticks = delayed.outcome.last_round;

		assert_passed(&election, &delayed);
		cr_assert_eq(first_with(&election, &delayed, LEADER),
			     first_with(&election, &rounds, LEADER));
		cr_assert_eq(delayed.outcome.messages, rounds.outcome.messages);
		cr_assert_geq(ticks, rounds.outcome.last_round);
		if (max_delays[i] == 1)
			cr_assert_eq(ticks, rounds.outcome.last_round);
		if (max_delays[i] == 1000 && election.network->n > 3)
			cr_assert_gt(ticks, 10 * rounds.outcome.last_round);
		result_free(&delayed);
	}
	result_free(&rounds);
}

Test(delays, change_neither_the_leader_nor_the_messages)
{
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);

	for (uint64_t seed = 0; seed < (SANITIZED ? 60 : 600); seed++) {
		uint32_t n = 1 + seed % 20;
		uint64_t *uids = uids_in_order(n, ORDER_RANDOM, seed);
		struct network ring;

		network_ring(&ring, n, RING_TWO_WAY);
		for (int hs = 0; hs < 2; hs++) {
			struct election election =
				election_on(algorithm_named(hs ? "hs" : "lcr"), &ring, uids);

			election.seed = seed;
			compare_with_rounds(election, &engine);
		}
		network_free(&ring);
		free(uids);
	}
	wpool_destroy(engine.pool);
}

/* In rounds, the woken 1 would drop its own token for the 2 that woke it. */
Test(delays, two_tokens_that_want_one_link_both_go_in_order)
{
	static const uint64_t uids[] = {2, 1}, wakes[] = {1, 0};
	struct engine engine = thread_engine(2);
	struct network ring;

	network_ring(&ring, 2, RING_TWO_WAY);

	struct election election = election_on(algorithm_named("lcr"), &ring, uids);

	election.wakes = wakes;
	election.max_delay = 1;

	struct result result = hold(&election, &engine);

	assert_passed(&election, &result);
	cr_assert_eq(result.outcome.messages, 3);
	cr_assert_eq(result.outcome.decided, 3);
	result_free(&result);
	network_free(&ring);
	wpool_destroy(engine.pool);
}
