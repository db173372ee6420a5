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

	cr_assert_eq(effort.algorithm, ALGORITHM_OWNER);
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
