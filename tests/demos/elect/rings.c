/* The ring algorithms on every small ring, and with wake-ups and faults at random. */
#include <stdlib.h>

#include "common/random.h"
#include "fixture.h"
#include "permutation.h"
#include "plain_ring.h"
#include "run/orders.h"

TestSuite(rings, .timeout = 240);

enum {
	EVERY_ORDER = SANITIZED ? 5 : 6,
	SCENARIOS = SANITIZED ? 600 : 6000
};

static void assert_same(const struct outcome *a, const struct outcome *b, uint32_t n)
{
	cr_assert_arr_eq(a->verdicts, b->verdicts, n * sizeof(*a->verdicts));
	cr_assert(a->messages == b->messages && a->decided == b->decided &&
		  a->last_round == b->last_round && a->message_bits == b->message_bits &&
		  a->state_bits == b->state_bits);
}

static void try_every_order(const struct algorithm *algorithm, bool least_wins)
{
	struct engine pool = pool_engine(2, WPOOL_DISTRIBUTED),
		      threads = thread_engine(EVERY_ORDER);
	uint32_t ranks[] = {0, 1, 2, 3, 4, 5};
	unsigned orders = 0;

	for (uint32_t n = 1; n <= EVERY_ORDER; n++) {
		struct network ring;

		network_ring(&ring, n, RING_TWO_WAY);
		do {
			uint64_t *uids = uids_from_ranks(ranks, n);
			struct election election = election_on(algorithm, &ring, uids);
			struct result on_pool = hold(&election, &pool);
			struct result on_threads = hold(&election, &threads);

			assert_passed(&election, &on_pool);
			cr_assert_eq(uids[first_with(&election, &on_pool, LEADER)],
				     least_wins ? 1 : n);
			assert_same(&on_pool.outcome, &on_threads.outcome, n);
			result_free(&on_pool);
			result_free(&on_threads);
			free(uids);
			orders++;
		} while (next_permutation(ranks, n));
		network_free(&ring);
	}
	cr_assert_eq(orders, 1 + 2 + 6 + 24 + 120 + (SANITIZED ? 0 : 720));
	wpool_destroy(pool.pool);
	wpool_destroy(threads.pool);
}

Test(rings, lcr_on_every_order)
{
	try_every_order(algorithm_named("lcr"), false);
}

Test(rings, hs_on_every_order)
{
	try_every_order(algorithm_named("hs"), false);
}

Test(rings, timeslice_on_every_order)
{
	try_every_order(algorithm_named("timeslice"), true);
}

Test(rings, timeslice_max_on_every_order)
{
	try_every_order(algorithm_named("timeslice-max"), false);
}

Test(rings, variable_speeds_on_every_order)
{
	try_every_order(algorithm_named("variable-speeds"), true);
}

/* The example of docs/elect-extending.md. */
extern const struct algorithm le_lann_algorithm;

Test(rings, the_manuals_own_algorithm_on_every_order)
{
	try_every_order(&le_lann_algorithm, false);
}

struct scenario {
	uint64_t wakes[PLAIN_MAX_PROCESSES], crashes[PLAIN_MAX_PROCESSES];
	struct loss losses[2];
};

static void invent(struct scenario *scenario, struct election *election, bool faults,
		   uint64_t *random)
{
	uint32_t n = election->network->n;

	for (uint32_t v = 0; v < n; v++) {
		scenario->wakes[v] = random_below(random, 3) ? 1 + random_below(random, 8) : 0;
		scenario->crashes[v] =
			faults && random_below(random, 8) == 0 ? 1 + random_below(random, 20) : 0;
	}
	scenario->wakes[0] = 1 + random_below(random, 4);
	for (size_t i = 0; i < COUNT_OF(scenario->losses); i++) {
		scenario->losses[i].round = 1 + 6 * i + random_below(random, 6);
		scenario->losses[i].arc = (uint32_t)random_below(random, election->network->arcs);
	}
	election->wakes = scenario->wakes;
	election->crashes = scenario->crashes;
	election->losses = scenario->losses;
	election->loss_count = faults ? random_below(random, 3) : 0;
}

Test(rings, wake_ups_and_faults_agree_with_a_plain_simulation)
{
	static const char *const names[] = {"lcr", "hs", "variable-speeds"};
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);

	for (uint64_t seed = 0; seed < SCENARIOS; seed++) {
		uint64_t random = seed;
		uint32_t n = 1 + (uint32_t)random_below(&random, PLAIN_MAX_PROCESSES);
		uint64_t *uids = uids_in_order(n, ORDER_RANDOM, seed);
		struct network ring;
		struct scenario scenario;

		network_ring(&ring, n, RING_TWO_WAY);

		struct election election =
			election_on(algorithm_named(names[seed % 3]), &ring, uids);
		bool faults = seed % 2;

		invent(&scenario, &election, faults, &random);

		struct result result = hold(&election, &engine);
		/* No token waits longer than 2^n rounds, so nothing can come after that silence. */
		struct plain_result plain =
			play_plainly(&election, result.outcome.last_round + 10 + power_of_two(n));

		cr_assert(result.outcome.messages == plain.messages &&
				  result.outcome.decided == plain.decided &&
				  result.outcome.last_round == plain.last_round,
			  "scenario %d", (int)seed);
		for (uint32_t v = 0; v < n; v++)
			cr_assert_eq(result.outcome.verdicts[v] == LEADER, plain.leads[v]);
		if (!faults)
			assert_passed(&election, &result);
		result_free(&result);
		network_free(&ring);
		free(uids);
	}
	wpool_destroy(engine.pool);
}
