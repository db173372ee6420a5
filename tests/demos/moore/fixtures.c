#include "fixtures.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "moore/paths.h"
#include "moore/verify.h"
#include "support/run.h"

wpool *make_pool(int kind, unsigned workers)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	wpool *pool;

	options.workers = workers;
	if (kind == POOL_KINDS - 1)
		options.polling = WPOOL_POLL_ROUND_ROBIN;
	else
		options.topology = (wpool_topology)kind;
	cr_assert_eq(wpool_create(&pool, &options), 0);
	return pool;
}

struct graph graph_of_edges(const char *text)
{
	struct graph graph;
	struct problem problem;

	write_file("edges.wel", text);
	cr_assert(graph_read(&graph, "edges.wel", &(struct graph_options){.links.columns = "1,2,3"},
			     &problem),
		  "%s", problem.text);
	return graph;
}

struct graph graph_of_arcs(uint32_t vertices, struct listed_arc *arcs, size_t count)
{
	struct arc_list list;
	struct graph graph;

	arc_list_init(&list, (struct graph_share){0}, false);
	arc_list_store(&list, arc_list_extend(&list, 1), arcs, count);
	graph_build(&graph, &list, vertices, NULL);
	arc_list_free(&list);
	return graph;
}

struct graph graph_of_recipe(struct recipe recipe, wpool *pool)
{
	struct graph graph;
	struct problem problem;

	cr_assert(graph_generate(&graph, &recipe, &(struct graph_options){.pool = pool}, &problem),
		  "%s", problem.text);
	return graph;
}

struct solution solve_verified(struct graph *graph, struct solve_options options)
{
	struct solution solution;
	struct problem problem;

	cr_assert(solve(graph, &options, &solution, &problem), "%s", problem.text);

	uint32_t *parents = solution.cycle.vertices ? NULL : derive_parents(graph, &solution);

	cr_assert(verify(graph, &solution, parents, &problem), "%s: %s",
		  algorithm_names[options.algorithm], problem.text);
	free(parents);
	return solution;
}
