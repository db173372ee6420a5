/* The winner tells the others. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "run/orders.h"
#include "support/run.h"

TestSuite(announce, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

static void compare_with_silence(struct election election, const struct engine *engine)
{
	uint32_t n = election.network->n;
	bool on_ring = election.algorithm->rounds.runs_on == ON_A_RING;
	struct result silent = hold(&election, engine);

	election.announce = true;

	struct result told = hold(&election, engine);

	assert_passed(&election, &told);
	cr_assert_eq(told.outcome.halted, n);
	cr_assert_eq(told.outcome.announcements, on_ring ? n : election.network->arcs);
	for (uint32_t v = 0; v < n; v++)
		cr_assert_eq(told.outcome.verdicts[v],
			     silent.outcome.verdicts[v] == LEADER ? LEADER : FOLLOWER);
	cr_assert_eq(told.outcome.decided, silent.outcome.decided);
	if (!election.max_delay) {
		cr_assert_eq(told.outcome.messages, silent.outcome.messages);
		cr_assert_eq(told.outcome.total_bits, silent.outcome.total_bits);
		cr_assert_eq(told.outcome.last_round, silent.outcome.last_round);
		cr_assert_leq(told.outcome.last_halt, told.outcome.decided + n + 1);
	}
	result_free(&silent);
	result_free(&told);
}

Test(announce, every_process_ends_with_a_verdict_and_the_other_counts_stay)
{
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);

	for (uint64_t seed = 0; seed < (SANITIZED ? 36 : 240); seed++) {
		uint32_t n = 1 + seed % 12;
		uint64_t *uids = uids_in_order(n, ORDER_RANDOM, seed);
		struct network ring;

		network_ring(&ring, n, RING_TWO_WAY);
		for (const char *const *name = algorithm_names(); *name; name++) {
			struct election election = election_on(algorithm_named(*name), &ring, uids);

			election.diameter = n;
			election.seed = seed;
			if (!is_anonymous(election.algorithm))
				compare_with_silence(election, &engine);
			election.max_delay = 6;
			if (election.algorithm->rounds.tolerates_delays)
				compare_with_silence(election, &engine);
		}
		network_free(&ring);
		free(uids);
	}
	wpool_destroy(engine.pool);
}

Test(announce, its_lap_is_reported_and_logged_apart)
{
	struct run run = RUN(ELECT, "lcr", "--uids=3,7,2", "--announce", "--log=log", "--json");
	json_t *json = run_json(run, 0);

	cr_assert_eq(number_at(json, "messages"), 5);
	cr_assert_eq(number_at(json, "announcement_messages"), 3);
	cr_assert_eq(number_at(json, "last_halt"), 6);
	assert_contains(run.out, "\"verdicts\": [\"follower\", \"leader\", \"follower\"]");
	cr_assert_eq(occurrences(read_file("log"), "\"event\": \"halt\""), 3);
	cr_assert_eq(occurrences(read_file("log"), "\"announcement\": true"), 6,
		     "each is sent and received");
	assert_contains(RUN(ELECT, "floodmax", "--shape=path:1", "--announce").out,
			"0 more messages; 1 of 1 halted");
}

Test(announce, the_check_says_when_it_is_lost)
{
	const char *report = RUN(ELECT, "lcr", "--uids=3,7,2", "--announce", "--lose=5:2:next").out;

	assert_contains(report, "failed: only 1 of 3 processes heard the announcement");
	assert_contains(report, "lost in round 5, from position 2 to 0");
}
