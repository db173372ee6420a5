/* Exact sums, their limits, and negative cycles, for every algorithm. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "fixtures.h"
#include "moore/paths.h"
#include "support/run.h"

TestSuite(arithmetic, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

static void describe(FILE *stream, const struct graph *graph, const struct solution *solution)
{
	struct amount_text texts[2];
	struct vertex_text name;

	fputs(graph->kind == WEIGHTS_REAL ? "rounded" : "exact", stream);
	if (solution->cycle.vertices) {
		fputs(" cycle", stream);
		for (uint32_t i = 0; i < solution->cycle.length; i++)
			fprintf(stream, " %s",
				graph_vertex_name(graph, solution->cycle.vertices[i], &name));
		return;
	}

	struct summary summary = summarize(graph, solution);

	fprintf(stream, " %u %s %s", summary.reached, amount_format(summary.sum, &texts[0]),
		amount_format(summary.greatest, &texts[1]));
}

/* `expected` is "exact" or "rounded", then "REACHED SUM GREATEST" or "cycle VERTEX...". */
static void assert_solves(const char *edges, const char *expected)
{
	wpool *pool = make_pool(0, 3);

	for (enum algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
		struct graph graph = graph_of_edges(edges);
		char found[256] = "";

		if (algorithm != ALGORITHM_DIJKSTRA || graph.lightest >= 0) {
			struct solution solution = solve_verified(
				&graph, (struct solve_options){algorithm, 0, 0, pool});
			FILE *stream = fmemopen(found, sizeof found - 1, "w");

			describe(stream, &graph, &solution);
			fclose(stream);
			cr_assert_str_eq(found, expected, "%s gives \"%s\", not \"%s\"",
					 algorithm_names[algorithm], found, expected);
			solution_free(&solution);
		}
		graph_free(&graph);
	}
	wpool_destroy(pool);
}

Test(arithmetic, decimals_are_exact)
{
	assert_solves("0 1 0.3\n1 2 0.6\n2 0 -0.9\n", "exact 3 1.2 0.9");
	assert_solves("0 1 0.000000001\n1 2 1000000000\n",
		      "exact 3 1000000000.000000002 1000000000.000000001");
	assert_solves("0 1 -0.05\n", "exact 2 -0.05 0");
}

Test(arithmetic, sums_pass_32_bits)
{
	char edges[2048], *at = edges;

	assert_solves("0 1 1500000000\n1 2 1500000000\n2 3 1500000000\n0 3 2147483647\n",
		      "exact 4 6647483647 3000000000");
	for (int tail = 0; tail < 100; tail++)
		at += sprintf(at, "%d %d 50000000\n", tail, tail + 1);
	assert_solves(edges, "exact 101 252500000000 5000000000");
}

Test(arithmetic, distances_are_exact_up_to_63_bits_and_their_sum_beyond)
{
	assert_solves("0 1 9223372036854775807\n0 2 9223372036854775806\n",
		      "exact 3 18446744073709551613 9223372036854775807");
	assert_solves("0 1 9000000000000000001\n1 2 9000000000000000001\n0 2 1\n",
		      "exact 3 9000000000000000002 9000000000000000001");
}

Test(arithmetic, greater_distances_become_doubles)
{
	assert_solves("0 1 6e18\n1 2 6e18\n", "rounded 3 1.8e+19 1.2e+19");
	assert_solves("0 1 -6e18\n1 2 -6e18\n", "rounded 3 -1.8e+19 0");
	assert_solves("0 1 1e300\n0 2 0.5\n", "rounded 3 1e+300 1e+300");
}

Test(arithmetic, rounding_makes_no_cycle_negative)
{
	assert_solves("0 1 1e16\n1 2 0.9\n2 3 0.9\n3 1 -1.5\n0 4 1e-9\n",
		      "rounded 5 3.000000000000001e+16 10000000000000004");
}

Test(arithmetic, a_distance_beyond_doubles_is_refused)
{
	struct graph graph = graph_of_edges("0 1 1e308\n1 2 1e308\n");
	struct solution solution;
	struct problem problem;

	cr_assert_not(solve(&graph, &(struct solve_options){0}, &solution, &problem));
	assert_contains(problem.text, "too great");
	graph_free(&graph);
}

Test(arithmetic, a_negative_cycle_counts_only_within_reach)
{
	assert_solves("0 1 1\n1 1 -1\n", "exact cycle 1");
	assert_solves("0 1 5\n1 2 1\n2 3 9\n2 3 1\n3 1 -2.001\n3 4 1\n", "exact cycle 1 2 3");
	assert_solves("0 1 5\n2 3 -1\n3 2 -1\n3 1 -7\n", "exact 2 5 5");
}

Test(arithmetic, a_negative_cycle_is_found_whatever_its_size)
{
	assert_solves("0 1 4000000000000000000\n1 0 -4000000000000000001\n", "exact cycle 0 1");
	assert_solves("0 1 -1e300\n1 0 0.5\n", "rounded cycle 0 1");
}

Test(arithmetic, of_several_cycles_all_report_the_same)
{
	assert_solves("0 1 90\n0 2 1\n1 1 -1\n2 3 1\n3 2 -2\n", "exact cycle 1");
}
