/* Graphs on which auto must change its mind. One worker's choices repeat, so they can be stated. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"
#include "fixtures.h"
#include "moore/solve/search.h"

TestSuite(adaptive, .timeout = 300);

/* Solves and verifies on three workers, then on one, whose effort it returns. Frees the graph. */
static struct effort effort_of_auto(struct graph graph)
{
	struct effort effort = {0};

	for (int workers = 3; workers > 0; workers -= 2) {
		wpool *pool = make_pool(0, (unsigned)workers);
		struct solution solution =
			solve_verified(&graph, (struct solve_options){.pool = pool});

		effort = solution.effort;
		solution_free(&solution);
		wpool_destroy(pool);
	}
	graph_free(&graph);
	return effort;
}

/* Bristles, then a long handle, then bristles again: the frontier widens, narrows and widens. */
Test(adaptive, nothing_is_lost_between_the_heap_and_the_pool)
{
	enum {
		BRISTLES = 10000,
		HANDLE = 30000,
		ENDS = 2 * BRISTLES + HANDLE
	};
	struct listed_arc *arcs = xcalloc(ENDS, 2 * sizeof *arcs);

	for (uint64_t i = 0; i < ENDS; i++) {
		uint64_t tail = i < BRISTLES ? 0 : i < BRISTLES + HANDLE ? i : BRISTLES + HANDLE;

		arcs[2 * i] = (struct listed_arc){tail, i + 1, (int64_t)(i % 97), 0, 0};
		/* A loop, so that a bristle is no dead end. */
		arcs[2 * i + 1] = (struct listed_arc){i + 1, i + 1, 1, 0, 0};
	}

	struct effort effort = effort_of_auto(graph_of_arcs(ENDS + 1, arcs, 2 * (size_t)ENDS));

	cr_assert_eq(effort.algorithm, ALGORITHM_BUCKETS);
	cr_assert_eq(effort.relaxations, UINT64_C(2) * ENDS);
	free(arcs);
}

Test(adaptive, only_the_dead_ends_of_a_hub_are_passed_over)
{
	enum {
		LEAVES = 20000
	};
	struct graph star = graph_of_recipe((struct recipe){.shape = "star:20001"}, NULL);

	/* The last leaf's one arc becomes the shortest way to the first. */
	star.narrow[0].weight = 10000;
	star.narrow[LEAVES - 1].weight = 1;
	star.narrow[2 * LEAVES - 1] = (struct narrow_arc){1, 1};
	cr_assert_eq(effort_of_auto(star).relaxations, LEAVES + 2);
}

Test(adaptive, buckets_that_are_nearly_empty_are_widened)
{
	struct graph grid = graph_of_recipe((struct recipe){.shape = "grid:150x150"}, NULL);
	uint64_t random = 1;

	/* Each order of magnitude is as likely as any other. */
	for (uint32_t arc = 0; arc < grid.listed_arcs; arc++)
		grid.narrow[arc].weight = 1 << random_below(&random, 24);
	grid.heaviest = 1 << 24;

	double first_delta = choose_delta(&grid);

	cr_assert_gt(effort_of_auto(grid).delta, first_delta);
}

Test(adaptive, buckets_that_waste_work_are_narrowed)
{
	struct graph grid = graph_of_recipe((struct recipe){.shape = "grid:400x400"}, NULL);
	uint64_t arcs = grid.listed_arcs;

	/* Heavy arcs decide delta, and all of the light fifth then fits in one bucket. */
	for (uint64_t arc = arcs / 5; arc < arcs; arc++)
		grid.narrow[arc].weight *= 100000;
	grid.heaviest *= 100000;

	double first_delta = choose_delta(&grid);

	cr_assert_lt(effort_of_auto(grid).delta, first_delta);
}

/* Solves by auto on 1 to 3 workers, and returns the greatest count of relaxations. */
static uint64_t most_relaxations(struct graph *graph, uint32_t source)
{
	uint64_t most = 0;

	for (unsigned workers = 1; workers <= 3; workers++) {
		wpool *pool = make_pool((int)((source + workers) % POOL_KINDS), workers);
		struct solution solution = solve_verified(
			graph, (struct solve_options){.source = source, .pool = pool});

		most = solution.effort.relaxations > most ? solution.effort.relaxations : most;
		solution_free(&solution);
		wpool_destroy(pool);
	}
	return most;
}

Test(adaptive, offers_that_the_horizon_drops_are_made_up_for)
{
	static const char *const weights[] = {"1..255", "7..7", "0..3", "1..60000000"};

	for (size_t i = 0; i < COUNT_OF(weights); i++) {
		struct graph kron =
			graph_of_recipe((struct recipe){"kron:12", .weights = weights[i]}, NULL);

		cr_assert_gt(choose_horizon(&kron), 0);
		for (uint32_t source = 0; source < 4; source++)
			most_relaxations(&kron, source);
		graph_free(&kron);
	}
}

/* A chain of cliques: most of the graph lies past the horizon, and pulling would not pay. */
Test(adaptive, a_horizon_that_leaves_most_of_the_graph_outside_costs_little)
{
	enum {
		CLIQUE = 140,
		VERTICES = 20 * CLIQUE
	};
	struct listed_arc *arcs = xcalloc(VERTICES, (CLIQUE + 2) * sizeof *arcs);
	uint64_t random = 1;
	size_t count = 0;

	for (uint64_t tail = 0; tail + 1 < VERTICES; tail++) {
		for (uint64_t head = tail + 1; head == tail + 1 || head % CLIQUE; head++) {
			int64_t weight = 1 + (int64_t)random_below(&random, 1000);

			arcs[count++] = (struct listed_arc){tail, head, weight, 0, 0};
			arcs[count++] = (struct listed_arc){head, tail, weight, 0, 0};
			if (head % CLIQUE == 0)
				break;
		}
	}

	struct graph graph = graph_of_arcs(VERTICES, arcs, count);

	graph.symmetric = true;
	cr_assert_gt(choose_horizon(&graph), 0);
	most_relaxations(&graph, 0);
	cr_assert_lt(effort_of_auto(graph).relaxations, count * 3 / 2);
	free(arcs);
}

Test(adaptive, mild_negative_weights_go_to_the_pool_and_others_to_tarjan)
{
	struct recipe mild = {"grid:150x150", .potential = 5000}, steep = mild, narrow = mild;

	steep.potential = 1000000;
	narrow.shape = "path:30000";
	cr_assert_eq(effort_of_auto(graph_of_recipe(mild, NULL)).algorithm, ALGORITHM_OWNER);
	cr_assert_eq(effort_of_auto(graph_of_recipe(steep, NULL)).algorithm, ALGORITHM_TARJAN);
	cr_assert_eq(effort_of_auto(graph_of_recipe(narrow, NULL)).algorithm, ALGORITHM_TARJAN);

	struct graph with_cycle = graph_of_recipe(mild, NULL);

	with_cycle.narrow[with_cycle.listed_arcs / 2].weight = -20000;
	with_cycle.lightest = -20000;
	effort_of_auto(with_cycle);
}
