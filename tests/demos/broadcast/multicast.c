/* Only some nodes need the message. checked_plan() holds each schedule to the model. */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "broadcast/planners/anneal.h"
#include "broadcast/planners/relaxation.h"
#include "model.h"
#include "reference.h"

TestSuite(multicast, .timeout = 300, .init = pool_setup, .fini = pool_teardown);

static struct network multicast_of(int nodes, int relays, uint64_t seed)
{
	struct network network = awkward_network(nodes, seed);

	choose_relays(&network, relays, seed);
	return network;
}

Test(multicast, the_optimum_equals_brute_force_and_no_bound_is_above_it)
{
	for (uint64_t seed = 0; seed < SCALED(1440); seed++) {
		int nodes = 2 + (int)(seed / 12 % 5);
		struct network network =
			multicast_of(nodes, 1 + (int)(seed / 60) % (nodes - 1), seed);
		int64_t least = brute_force(&network);

		cr_assert_eq(completion_of(&network, OPTIMUM), least, "seed %" PRIu64, seed);
		for (int id = FEF; id <= REFINED; id++)
			cr_assert_geq(completion_of(&network, id), least, "seed %" PRIu64, seed);
		network_free(&network);
	}
}

Test(multicast, the_relaxation_is_a_bound_and_mostly_meets_the_optimum)
{
	uint64_t seeds = SCALED(960), met = 0;

	for (uint64_t seed = 0; seed < seeds; seed++) {
		struct network network = multicast_of(10, 3 + (int)(seed / 12 % 7), seed);
		struct relaxation *relaxation = relaxation_solve(
			&(struct planning){.network = &network, .pool = test_pool()});
		struct schedule schedule = relaxation_schedule(relaxation);
		int64_t bound = relaxation_bound(relaxation, network.root);
		int64_t optimum = completion_of(&network, OPTIMUM);

		cr_assert(bound <= optimum && optimum <= schedule.completion, "seed %" PRIu64,
			  seed);
		met += bound == schedule.completion;
		schedule_free(&schedule);
		relaxation_free(relaxation);
		network_free(&network);
	}
	cr_assert_gt(met, seeds / 2);
}

Test(multicast, past_the_exact_search_auto_leads_and_its_bound_holds)
{
	for (uint64_t seed = SANITIZED ? 10 : 0; seed < 12; seed++) {
		struct network network = multicast_of(OPTIMUM_QUICK_NODES + 1, 1 + (int)seed, seed);
		struct schedule schedule = checked_plan(&network, AUTO);

		for (int id = FEF; id <= REFINED; id++)
			cr_assert_leq(schedule.completion, completion_of(&network, id));
		if (!SANITIZED && seed % 3 == 0)
			cr_assert_leq(schedule.proven_bound, completion_of(&network, OPTIMUM));
		schedule_free(&schedule);
		network_free(&network);
	}
}

/* All links cost 100, but those to and from one relay. */
Test(multicast, annealing_brings_in_a_relay_on_a_pool)
{
	enum {
		NODES = 20,
		RECEIVERS = 4,
		HUB = 11
	};
	struct network network = network_new(NODES);

	for (int i = 0; i < NODES * NODES; i++)
		network.costs[i] = i / NODES == HUB || i % NODES == HUB ? 1 : 100;
	network_prepare(&network);
	choose_relays(&network, NODES, 1);
	struct schedule start = schedule_new(&network);

	for (int node = 1; node <= RECEIVERS; node++) {
		network.is_relay[node] = false;
		schedule_add(&start, &network, 0, node);
	}
	struct schedule annealed =
		anneal(&(struct planning){&network, test_pool(), 1, false}, &start);

	cr_assert_eq(annealed.completion, 1 + RECEIVERS);
	cr_assert_eq(annealed.count, 1 + RECEIVERS);
	schedule_free(&annealed);
	schedule_free(&start);
	network_free(&network);
}
