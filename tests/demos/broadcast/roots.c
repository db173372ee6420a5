/* Choosing the root, against planning from each node in turn. */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "model.h"

TestSuite(roots, .timeout = 300, .init = pool_setup, .fini = pool_teardown);

static int64_t least_from_any_root(struct network network, enum algorithm_id algorithm)
{
	int64_t least = NEVER;

	for (network.root = 0; network.root < network.nodes; network.root++) {
		int64_t completion = completion_of(&network, algorithm);

		least = completion < least ? completion : least;
	}
	return least;
}

Test(roots, no_other_root_does_better_and_the_bound_holds_for_all_on_a_pool)
{
	for (uint64_t seed = 0; seed < SCALED(240); seed++) {
		int nodes = 1 + (int)(seed / 12 % 9);
		struct network network = awkward_network(nodes, seed);

		if (seed % 5 < 2)
			choose_relays(&network, nodes / 2, seed);
		network.root = NO_NODE;
		int64_t optimum = least_from_any_root(network, OPTIMUM);

		for (int id = FEF; id < ALGORITHM_COUNT; id++) {
			struct schedule schedule = checked_plan(&network, id);

			cr_assert_eq(schedule.completion, least_from_any_root(network, id),
				     "%s, seed %" PRIu64, algorithms[id].name, seed);
			cr_assert_leq(schedule.proven_bound, optimum);
			schedule_free(&schedule);
		}
		network_free(&network);
	}
}

Test(roots, auto_finds_the_best_root_for_a_few_receivers_among_many_nodes)
{
	struct network network = network_random(30, 1, (struct random_model){false, 1000000});

	choose_relays(&network, 27, 1);
	network.root = NO_NODE;
	cr_assert_eq(completion_of(&network, AUTO), least_from_any_root(network, AUTO));
	network_free(&network);
}

/* A chain towards node 0, with too many nodes for all to be ranked. */
Test(roots, the_only_root_that_reaches_all_is_found)
{
	enum {
		NODES = 700
	};
	struct network network = network_new(NODES);

	for (int i = 0; i < NODES * NODES; i++)
		network.costs[i] = i / NODES == i % NODES + 1 ? 1 : NO_LINK;
	network_prepare(&network);
	network.root = NO_NODE;
	cr_assert_eq(completion_of(&network, AUTO), NODES - 1);
	network_free(&network);
}
