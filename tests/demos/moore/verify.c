/* Planted faults. The other suites show that right results pass. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "fixtures.h"
#include "moore/paths.h"
#include "moore/verify.h"
#include "support/run.h"

static struct graph graph;
static struct solution solution;
static uint32_t *parents;

/* Each vertex is its own number. 2 and 3 form a cycle of weight zero, and 5 is out of reach. */
static void set_up(void)
{
	scratch_enter();
	graph = graph_of_edges("0 1 2\n1 2 3\n0 2 9\n2 3 0\n3 2 0\n3 4 1\n5 5 -1\n4 1 -4\n");
	solution = solve_verified(&graph, (struct solve_options){0});
	parents = derive_parents(&graph, &solution);
}

static void tear_down(void)
{
	free(parents);
	solution_free(&solution);
	graph_free(&graph);
	scratch_leave();
}

TestSuite(verify, .timeout = 300, .init = set_up, .fini = tear_down);

static void assert_rejected(const char *words)
{
	struct problem problem;

	cr_assert_not(verify(&graph, &solution, parents, &problem));
	assert_contains(problem.text, words);
}

Test(verify, rejects_any_one_wrong_distance)
{
	const struct distances *distances = &solution.distances;

	for (uint32_t vertex = 0; vertex < graph.vertices; vertex++) {
		int64_t right = key_at(distances->sums, distances, vertex);
		int64_t planted[] = {right - 1, vertex == 5 ? 7 : right + 1,
				     vertex == 5 ? 0 : unreached(distances->sums)};

		for (int i = vertex == 5; i < 3; i++) {
			set_key(distances->sums, distances, vertex, planted[i]);
			assert_rejected("the result is wrong");
		}
		set_key(distances->sums, distances, vertex, right);
	}
}

Test(verify, rejects_a_parent_whose_arc_is_not_tight)
{
	parents[2] = 0;
	assert_rejected("vertex 2 has no tight arc");
}

Test(verify, rejects_parents_that_go_round_a_cycle_of_weight_zero)
{
	parents[2] = 3;
	assert_rejected("is its own ancestor");
}

static void assert_cycle_rejected(const char *vertices, const char *words)
{
	free(solution.cycle.vertices);
	solution.cycle = cycle_create((uint32_t)strlen(vertices));
	for (uint32_t i = 0; vertices[i]; i++)
		solution.cycle.vertices[i] = (uint32_t)(vertices[i] - '0');
	assert_rejected(words);
}

Test(verify, rejects_a_false_cycle)
{
	assert_cycle_rejected("1234", "not negative");
	assert_cycle_rejected("14", "lacks an arc");
	assert_cycle_rejected("2323", "twice");
	assert_cycle_rejected("5", "reach");
}
