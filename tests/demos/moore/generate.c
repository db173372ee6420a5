#include <criterion/criterion.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "moore/paths.h"
#include "support/run.h"

TestSuite(generate, .timeout = 300);

static void assert_shape(const char *shape, uint32_t vertices, uint32_t arcs, int greatest)
{
	struct graph graph =
		graph_of_recipe((struct recipe){.shape = shape, .weights = "1..1"}, NULL);
	struct solution solution =
		solve_verified(&graph, (struct solve_options){.algorithm = ALGORITHM_DIJKSTRA});
	struct summary summary = summarize(&graph, &solution);

	cr_assert(graph.vertices == vertices && summary.reached == vertices, "%s", shape);
	cr_assert(graph.listed_arcs == arcs && graph.first[vertices] == arcs, "%s", shape);
	cr_assert(summary.greatest.digits == greatest, "%s", shape);
	solution_free(&solution);
	graph_free(&graph);
}

Test(generate, shapes_have_their_sizes_and_diameters)
{
	assert_shape("grid:70x90", 6300, 2 * (69 * 90 + 70 * 89), 69 + 89);
	assert_shape("grid:1x1", 1, 0, 0);
	assert_shape("path:5000", 5000, 2 * 4999, 4999);
	assert_shape("star:5000", 5000, 2 * 4999, 1);
}

static bool same_arcs(const struct graph *a, const struct graph *b)
{
	return memcmp(a->first, b->first, (a->rows + 1) * sizeof *a->first) == 0 &&
	       memcmp(a->narrow, b->narrow, a->first[a->rows] * sizeof *a->narrow) == 0;
}

Test(generate, the_seed_decides_the_graph_and_the_pool_does_not)
{
	wpool *pool = make_pool(0, 5);
	struct graph graphs[] = {
		graph_of_recipe((struct recipe){.shape = "kron:12", .seed = 1}, NULL),
		graph_of_recipe((struct recipe){.shape = "kron:12", .seed = 1}, pool),
		graph_of_recipe((struct recipe){.shape = "kron:12", .seed = 2}, pool),
	};

	cr_assert(same_arcs(&graphs[0], &graphs[1]));
	cr_assert_not(same_arcs(&graphs[0], &graphs[2]));
	cr_assert(graphs[0].lightest == 1 && graphs[0].heaviest == 255);
	/* The first vertex is an end of an edge with chance 2 * 0.76^12, less loops. */
	cr_assert(graphs[0].first[1] > 4300 && graphs[0].first[1] < 5100);
	for (size_t i = 0; i < COUNT_OF(graphs); i++)
		graph_free(&graphs[i]);
	wpool_destroy(pool);
}

Test(generate, large_potentials_make_half_the_arcs_negative)
{
	struct graph graph =
		graph_of_recipe((struct recipe){.shape = "grid:40x40", .potential = 1000000}, NULL);
	uint64_t negative = 0;

	for (uint32_t arc = 0; arc < graph.listed_arcs; arc++)
		negative += graph_weight(&graph, arc) < 0;
	cr_assert_float_eq((double)negative / (double)graph.listed_arcs, 0.49, 0.01);
	graph_free(&graph);
}

Test(generate, a_bad_recipe_is_refused)
{
	static const char *const shapes[] = {
		"",           "grid",    "grid:3",          "grid:0x4",
		"grid:3x4x5", "ring:5",  "path:0",          "path:-1",
		"kron:27",    "kron:99", "star:2000000001", "grid:4294967296x4294967296",
	};
	struct graph graph;
	struct problem problem;

	for (size_t i = 0; i < COUNT_OF(shapes); i++)
		cr_assert_not(graph_generate(&graph, &(struct recipe){.shape = shapes[i]},
					     &(struct graph_options){0}, &problem),
			      "%s", shapes[i]);
	cr_assert_not(graph_generate(&graph, &(struct recipe){.shape = "path:2", .weights = "5..4"},
				     &(struct graph_options){0}, &problem));
}
