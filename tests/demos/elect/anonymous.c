/* The anonymous algorithms: worked values, every small network, and any schedule. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/random.h"
#include "fixture.h"
#include "plain_probes.h"

TestSuite(anonymous, .timeout = 240);

enum {
	MOST_NODES = 8
};

static const struct worked {
	const char *network;
	uint32_t ranks[5];
	int leader;
	uint64_t strings, bits, probes, unpruned, dones;
} worked[] = {
	{"", {0}, 0, 0, 0, 0, 0, 0},
	{"1 / 0", {0, 0}, -1, 4, 66, 20, 20, 2},
	{"1 / 0 2 / 1", {1, 0, 2}, 1, 16, 915, 86, 254, 8},
	{"1 2 / 2 0 / 0 1", {0, 0, 0}, -1, 24, 2628, 372, 492, 12},
	{"1 / 0 2 / 3 1 / 2", {1, 0, 0, 1}, -1, 36, 6312, 932, 3184, 18},
	{"1 / 0 2 / 1 3 / 2", {1, 0, 2, 3}, 1, 36, 6234, 248, 1120, 18},
	{"3 1 / 2 0 / 3 1 / 0 2", {1, 3, 2, 0}, 3, 48, 16920, 300, 1178, 24},
	{"1 2 3 / 0 3 2 / 3 0 1 / 2 1 0", {0, 0, 0, 0}, -1, 72, 123228, 18456, 41112, 36},
	{"2 1 3 / 0 3 2 / 3 0 1 / 2 1 0", {2, 3, 0, 1}, 2, 72, 123228, 4338, 9704, 36},
	{"1 / 0 2 / 1 3 / 2 4 / 3", {1, 0, 2, 3, 4}, 1, 64, 34128, 454, 7878, 32},
};

static void expect(const struct worked *row, const char *algorithm, uint64_t messages,
		   const struct engine *engine, uint64_t max_delay)
{
	struct network network = paired_network(row->network);
	struct election election = election_on(algorithm_named(algorithm), &network, NULL);

	election.max_delay = max_delay;

	struct result result = hold(&election, engine);

	assert_passed(&election, &result);
	cr_assert_eq(result.outcome.messages, messages, "%s on %s", algorithm, row->network);
	cr_assert_eq(first_with(&election, &result, LEADER), row->leader);
	cr_assert_eq(first_with(&election, &result, IMPOSSIBLE), row->leader < 0 ? 0 : -1);
	cr_assert_arr_eq(result.judgement.ranks, row->ranks, network.n * sizeof(*row->ranks));
	result_free(&result);
	network_free(&network);
}

static void expect_worked_values(struct engine engine, uint64_t max_delay)
{
	for (const struct worked *row = worked; row < worked + COUNT_OF(worked); row++) {
		if (SANITIZED && row->bits > 7000)
			continue;
		expect(row, "views", row->strings, &engine, max_delay);
		expect(row, "probes", row->probes + row->dones, &engine, max_delay);
		expect(row, "view-bits", row->bits, &engine, max_delay);
	}
	expect(&worked[3], "one-bit", 78, &engine, max_delay);
	if (!SANITIZED)
		expect(&worked[8], "one-bit", 636, &engine, max_delay);
	wpool_destroy(engine.pool);
}

Test(anonymous, worked_values_on_threads)
{
	expect_worked_values(thread_engine(5), 0);
}

Test(anonymous, worked_values_on_every_topology)
{
	for (wpool_topology topology = 0; topology <= WPOOL_STATIC; topology++)
		expect_worked_values(pool_engine(3, topology), 0);
}

Test(anonymous, worked_values_under_random_delays)
{
	expect_worked_values(pool_engine(2, WPOOL_DISTRIBUTED), 50);
}

Test(anonymous, the_plain_probes_give_the_worked_values_pruned_or_not)
{
	for (const struct worked *row = worked; row < worked + COUNT_OF(worked); row++) {
		struct network network = paired_network(row->network);
		enum verdict pruned[MOST_NODES], unpruned[MOST_NODES];

		cr_assert_eq(probe_plainly(&network, true, pruned), row->probes);
		cr_assert_eq(probe_plainly(&network, false, unpruned), row->unpruned);
		cr_assert_arr_eq(pruned, unpruned, network.n * sizeof(*pruned));
		network_free(&network);
	}
}

Test(anonymous, forecasts_match_the_known_costs_of_symmetric_networks)
{
	static const struct {
		const char *algorithm, *network;
		uint32_t ring;
		double messages; /* to two digits */
	} rows[] = {
		{"probes", NULL, 16, 3.6e6},
		{"view-bits", NULL, 8, 9.4e6},
		{"view-bits", "1 2 3 4 / 2 3 4 0 / 3 4 0 1 / 4 0 1 2 / 0 1 2 3", 0, 1.2e7},
		{"probes", "1 2 4 / 0 3 5 / 3 0 6 / 2 1 7 / 5 6 0 / 4 7 1 / 7 4 2 / 6 5 3", 0,
		 1.0e7},
		{"probes", "1 2 3 4 5 / 2 3 4 5 0 / 3 4 5 0 1 / 4 5 0 1 2 / 5 0 1 2 3 / 0 1 2 3 4",
		 0, 3.9e7},
		{"probes", NULL, 32, 1.2e8},
	};

	for (size_t i = 0; i < (SANITIZED ? 3 : COUNT_OF(rows)); i++) {
		struct network network;
		char digits[16];

		if (rows[i].ring)
			network_ring(&network, rows[i].ring, RING_OF_EDGES);
		else
			network = paired_network(rows[i].network);

		struct forecast forecast =
			algorithm_named(rows[i].algorithm)->anonymous.forecast(&network, INT64_MAX);

		snprintf(digits, sizeof(digits), "%.1e", (double)forecast.messages);
		cr_assert_eq(strtod(digits, NULL), rows[i].messages, "row %zu: %s", i, digits);
		network_free(&network);
	}
}

struct census {
	const char *algorithm;
	unsigned one_in; /* of the networks of 4 nodes; smaller ones are all tried */
	struct engine engine;
	uint64_t random;
	unsigned seen, tried, solved;
};

static void try_network(const struct network *network, void *data)
{
	struct census *census = data;
	struct election election = election_on(algorithm_named(census->algorithm), network, NULL);
	enum verdict verdicts[MOST_NODES];

	census->seen++;
	if (network->n == 4 && random_below(&census->random, census->one_in))
		return;

	struct result result = hold(&election, &census->engine);
	uint64_t probes = probe_plainly(network, true, verdicts);

	assert_passed(&election, &result);
	cr_assert_arr_eq(result.outcome.verdicts, verdicts, network->n * sizeof(*verdicts));
	if (strcmp(census->algorithm, "probes") == 0)
		cr_assert_eq(result.outcome.messages,
			     probes + (network->n - 1) * (uint64_t)network->arcs);
	census->tried++;
	census->solved += result.judgement.leaders;
	result_free(&result);
}

/* With ELECT_TEST_ALL in the environment, nothing is left to a sample. */
static void try_small_networks(const char *algorithm, unsigned one_in)
{
	static const unsigned networks[] = {1, 1, 14, 2568}, solvable[] = {1, 0, 12, 2352};
	struct census census = {
		.algorithm = algorithm,
		.one_in = getenv("ELECT_TEST_ALL") ? 1 : one_in,
		.engine = pool_engine(1, WPOOL_DISTRIBUTED),
	};

	for (uint32_t n = 1; n <= 4; n++) {
		census.seen = census.tried = census.solved = 0;
		network_for_each(n, try_network, &census);
		cr_assert_eq(census.seen, networks[n - 1]);
		if (census.tried == census.seen)
			cr_assert_eq(census.solved, solvable[n - 1]);
		else
			cr_assert(0 < census.solved && census.solved < census.tried,
				  "the sample lacks one kind of network");
	}
	wpool_destroy(census.engine.pool);
}

Test(anonymous, views_on_small_networks)
{
	try_small_networks("views", SANITIZED ? 20 : 1);
}

Test(anonymous, view_bits_on_small_networks)
{
	try_small_networks("view-bits", SANITIZED ? 160 : 20);
}

Test(anonymous, probes_on_small_networks)
{
	try_small_networks("probes", SANITIZED ? 80 : 1);
}

Test(anonymous, one_bit_on_small_networks)
{
	try_small_networks("one-bit", SANITIZED ? 20 : 1);
}

Test(anonymous, larger_networks_with_random_ports)
{
	static const char *const shapes[] = {"ring:6", "path:7", "random:5", "grid:2x3", "star:6"};
	struct census census = {.one_in = 1, .engine = pool_engine(1, WPOOL_DISTRIBUTED)};

	for (uint64_t seed = 0; seed < (SANITIZED ? 5 : 30); seed++) {
		struct network network;
		struct problem problem;
		const char *phrase;

		cr_assert(network_shape(&network, shapes[seed % 5], seed, &phrase, &problem));
		network_shuffle_ports(&network, &census.random);
		census.algorithm = "views";
		try_network(&network, &census);
		census.algorithm = "probes";
		try_network(&network, &census);
		network_free(&network);
	}
	wpool_destroy(census.engine.pool);
}

/* An upper bound with a small constant, which a node that stored any view would break. */
Test(anonymous, probes_keep_to_n_log_d_bits)
{
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);

	for (uint64_t n = 3; n <= (SANITIZED ? 5 : 8); n++) {
		struct network ring;

		network_ring(&ring, (uint32_t)n, RING_OF_EDGES);

		struct election election = election_on(algorithm_named("probes"), &ring, NULL);
		struct result result = hold(&election, &engine);

		cr_assert(2 * n < result.outcome.state_bits && result.outcome.state_bits < 16 * n);
		cr_assert(2 * n < result.outcome.message_bits &&
			  result.outcome.message_bits < 8 * n);
		result_free(&result);
		network_free(&ring);
	}
	wpool_destroy(engine.pool);
}
