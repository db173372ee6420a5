#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "moore/paths.h"
#include "moore/verify.h"

enum {
	MAX_VERTICES = 1 << 12, /* a larger header only makes the fuzzer wait for memory */
	BLOCK_BYTES = 1 << 12,
	MAX_TINY_BLOCK_BYTES = 23
};

static void insist(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "inconsistent: %s\n", what);
	abort();
}

static void check_graph(const struct graph *graph)
{
	struct vertex_text scratch;
	uint32_t last = graph->vertices - 1;

	insist(graph->vertices > 0 && graph->first[0] == 0, "the first row");
	insist(graph->first[graph->vertices] == graph->listed_arcs, "the count of arcs");
	insist(graph_find_vertex(graph, graph_vertex_name(graph, last, &scratch)) == last,
	       "a name");
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		insist(graph->first[vertex] <= graph->first[vertex + 1], "the order of rows");
	for (uint32_t arc = 0; arc < graph->listed_arcs; arc++) {
		double weight = graph->kind == WEIGHTS_REAL ? graph->wide[arc].real
							    : (double)graph_weight(graph, arc);

		insist(graph_head(graph, arc) < graph->vertices, "a head");
		insist(weight >= graph->lightest && weight <= graph->heaviest, "a weight");
	}
}

static void check_solution(struct graph *graph)
{
	struct solve_options options = {.algorithm = graph->lightest < 0 ? ALGORITHM_TARJAN
									 : ALGORITHM_DIJKSTRA};
	struct solution solution;
	struct problem problem;
	struct amount_text text;
	uint32_t *parents = NULL;

	if (!solve(graph, &options, &solution, &problem)) {
		insist(graph->kind == WEIGHTS_REAL, problem.text);
		return;
	}
	if (!solution.cycle.vertices) {
		parents = derive_parents(graph, &solution);
		insist(*amount_format(summarize(graph, &solution).sum, &text), "the sum");
	}
	insist(verify(graph, &solution, parents, &problem), problem.text);
	free(parents);
	solution_free(&solution);
}

static bool are_equal(const struct graph *a, const struct graph *b)
{
	size_t arc_size = a->kind == WEIGHTS_NARROW ? sizeof *a->narrow : sizeof *a->wide;

	return a->vertices == b->vertices && a->kind == b->kind && a->places == b->places &&
	       memcmp(a->first, b->first, (a->vertices + 1) * sizeof *a->first) == 0 &&
	       memcmp(a->narrow, b->narrow, a->listed_arcs * arc_size) == 0;
}

/* Where the blocks are cut must not matter. `expected` is NULL for a file that was refused. */
static void check_other_blocks(const char *path, struct graph_options options, size_t size,
			       const struct graph *expected)
{
	struct graph graph;
	struct problem problem;

	options.block_bytes = 1 + size % MAX_TINY_BLOCK_BYTES;
	if (graph_read(&graph, path, &options, &problem))
		insist(expected && are_equal(expected, &graph), "the graph from tiny blocks");
	else
		insist(!expected, problem.text);
	graph_free(&graph);
}

bool exercise_reader(enum graph_format format, const char *columns, const void *bytes, size_t size)
{
	struct graph_options options = {.format = format,
					.links.columns = columns,
					.max_vertices = MAX_VERTICES,
					.block_bytes = BLOCK_BYTES};
	int fd = memfd_create("graph", 0);
	char path[32];
	struct graph graph;
	struct problem problem;

	insist(fd >= 0 && write(fd, bytes, size) == (ssize_t)size, "the scratch file");
	snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

	bool is_graph = graph_read(&graph, path, &options, &problem);

	check_other_blocks(path, options, size, is_graph ? &graph : NULL);
	close(fd);
	if (!is_graph) {
		insist(strncmp(problem.text, path, strlen(path)) == 0,
		       "the file's name in the error");
		return false;
	}
	check_graph(&graph);
	check_solution(&graph);
	graph_free(&graph);
	return true;
}
