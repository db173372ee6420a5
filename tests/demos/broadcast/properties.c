/* Seeded networks with all that is awkward. checked_plan() holds each schedule to the model. */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "broadcast/bound.h"
#include "model.h"
#include "reference.h"

TestSuite(properties, .timeout = 300, .init = pool_setup, .fini = pool_teardown);

/* Seeds come in twelve kinds, and each kind meets each size. */
static struct network network_of(uint64_t seed, int most_nodes)
{
	return awkward_network(1 + (int)((seed + seed / 12) % (uint64_t)most_nodes), seed);
}

static void compare_with_reference(enum algorithm_id algorithm, int most_nodes, uint64_t seeds)
{
	for (uint64_t seed = 0; seed < seeds; seed++) {
		struct network network = network_of(seed, most_nodes);
		struct schedule got = checked_plan(&network, algorithm);
		struct schedule wanted = reference_plan(&network, algorithm);

		assert_same_schedule(&got, &wanted, seed);
		schedule_free(&got);
		schedule_free(&wanted);
		network_free(&network);
	}
}

Test(properties, the_greedy_rules_follow_their_definitions_ties_included)
{
	for (int rule = FEF; rule <= IMPROVED; rule++)
		compare_with_reference(rule, 36, SCALED(800));
}

Test(properties, refined_follows_its_definition_ties_included)
{
	compare_with_reference(REFINED, 12, SCALED(600));
}

Test(properties, the_optimum_breaks_ties_as_defined)
{
	compare_with_reference(OPTIMUM, 6, SCALED(600));
}

Test(properties, the_optimum_equals_brute_force)
{
	for (uint64_t seed = 0; seed < SCALED(1200); seed++) {
		struct network network = network_of(seed, 6);

		cr_assert_eq(completion_of(&network, OPTIMUM), brute_force(&network),
			     "seed %" PRIu64, seed);
		network_free(&network);
	}
}

Test(properties, the_bound_is_at_least_the_greatest_distance_and_nothing_beats_the_optimum)
{
	for (uint64_t seed = 0; seed < SCALED(480); seed++) {
		struct network network = network_of(seed, 10);
		int64_t optimum = completion_of(&network, OPTIMUM);

		cr_assert_geq(lower_bound(&network), greatest_distance(&network));
		for (int id = FEF; id <= REFINED; id++)
			cr_assert_geq(completion_of(&network, id), optimum, "seed %" PRIu64, seed);
		cr_assert_eq(completion_of(&network, AUTO), optimum);
		network_free(&network);
	}
}

Test(properties, the_bound_knows_that_the_informed_can_only_double)
{
	struct network network = network_new(33);

	for (int i = 0; i < 33 * 33; i++)
		network.costs[i] = 7;
	network_prepare(&network);
	cr_assert_eq(lower_bound(&network), 6L * 7);
	cr_assert_eq(completion_of(&network, AUTO), 6L * 7);
	network_free(&network);
}

static void assert_auto_leads(struct network network, enum algorithm_id last_rival)
{
	int64_t completion = completion_of(&network, AUTO);

	for (int id = FEF; id <= (int)last_rival; id++)
		cr_assert_leq(completion, completion_of(&network, id), "%s, on %d nodes",
			      algorithms[id].name, network.nodes);
	network_free(&network);
}

Test(properties, annealing_is_never_worse_than_the_simpler_plans)
{
	for (uint64_t seed = SANITIZED ? 10 : 0; seed < 12; seed++)
		assert_auto_leads(awkward_network(OPTIMUM_QUICK_NODES + 1, seed), REFINED);
}

#if !SANITIZED
static const struct random_model asymmetric = {false, DEFAULT_MESSAGE_BYTES};

Test(properties, auto_is_exact_at_sixteen_nodes_and_leads_the_greedy_rules_past_two_hundred)
{
	struct network network = network_random(16, 1, asymmetric);
	struct schedule schedule = checked_plan(&network, AUTO);

	cr_assert_eq(schedule.proven_bound, schedule.completion);
	schedule_free(&schedule);
	network_free(&network);
	assert_auto_leads(awkward_network(201, 2), IMPROVED);
}

Test(properties, the_greedy_rules_plan_two_thousand_nodes)
{
	struct network network = network_random(2000, 1, asymmetric);

	for (int rule = FEF; rule <= IMPROVED; rule++)
		cr_assert_gt(completion_of(&network, rule), 0);
	network_free(&network);
}
#endif

static void assert_same_on_every_pool(int nodes, enum algorithm_id algorithm)
{
	struct network network = network_random(nodes, 3, (struct random_model){true, 1000000});
	struct schedule wanted = checked_plan(&network, algorithm);
	int topologies = algorithm != AUTO ? WPOOL_STATIC + 1 : SANITIZED ? 1 : 2;

	for (int topology = 0; topology < topologies; topology++) {
		wpool_options options = WPOOL_OPTIONS_INIT;
		struct planning planning = {.network = &network, .seed = 1};

		options.topology = topology;
		options.workers = 5 - (unsigned)topology;
		cr_assert_eq(wpool_create(&planning.pool, &options), 0);
		struct schedule got = algorithms[algorithm].plan(&planning);

		assert_same_schedule(&got, &wanted, (uint64_t)topology);
		schedule_free(&got);
		cr_assert_eq(wpool_destroy(planning.pool), 0);
	}
	schedule_free(&wanted);
	network_free(&network);
}

Test(properties, no_schedule_depends_on_the_pool)
{
	assert_same_on_every_pool(11, OPTIMUM);
	assert_same_on_every_pool(30, REFINED);
	assert_same_on_every_pool(17, AUTO);
}
