#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"
#include "moore/queries/searcher.h"

static void append_arc(struct graph *graph, uint32_t head)
{
	uint32_t arc = graph->first[graph->rows]++;

	/* As a double, too, the weight is 0. */
	if (graph->kind == WEIGHTS_NARROW)
		graph->narrow[arc] = (struct narrow_arc){head, 0};
	else
		graph->wide[arc] = (struct wide_arc){.head = head};
}

/*
 * A copy of the graph with one more vertex, and an arc from that to each source. No arc leaves a
 * zone in it, so a source that is one brings its neighbours too.
 */
static struct graph add_root(const struct graph *graph, struct vertex_list sources)
{
	bool *is_start = xcalloc(graph->vertices, sizeof *is_start);
	size_t arcs = graph->first[graph->rows];
	size_t arc_size =
		graph->kind == WEIGHTS_NARROW ? sizeof *graph->narrow : sizeof *graph->wide;
	struct graph rooted = {.vertices = graph->vertices + 1,
			       .rows = graph->rows + 1,
			       .first = bulk_alloc((size_t)graph->rows + 2, sizeof *graph->first),
			       .narrow = bulk_alloc(arcs + graph->vertices, arc_size),
			       .kind = graph->kind,
			       .places = graph->places,
			       .lightest = graph->lightest,
			       .heaviest = fmax(graph->heaviest, 0),
			       .zones = graph->zones};

	if (arcs + graph->vertices > UINT32_MAX)
		fail("too many arcs and vertices for many queries with negative weights");
	memcpy(rooted.first, graph->first, rooted.rows * sizeof *graph->first);
	memcpy(rooted.narrow, graph->narrow, arcs * arc_size);
	rooted.first[rooted.rows] = (uint32_t)arcs;
	for (size_t i = 0; i < sources.count; i++) {
		uint32_t source = sources.vertices[i];

		is_start[source] = true;
		for (uint32_t arc = graph->first[source];
		     source < graph->zones && arc < graph->first[source + 1]; arc++)
			is_start[graph_head(graph, arc)] = true;
	}
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		if (is_start[vertex])
			append_arc(&rooted, vertex);
	graph_close_zones(&rooted, graph->vertices);
	free(is_start);
	return rooted;
}

/* The first source from which arcs lead to the vertex, which is no zone. */
static uint32_t find_source_of(const struct graph *graph, struct vertex_list sources,
			       uint32_t vertex)
{
	bool *seen = xcalloc(graph->vertices, sizeof *seen);
	uint32_t *stack = xmalloc(graph->vertices, sizeof *stack), source = NO_VERTEX;

	for (size_t i = 0; i < sources.count && !seen[vertex]; i++) {
		size_t count = !seen[sources.vertices[i]];

		stack[0] = source = sources.vertices[i];
		seen[source] = true;
		while (count) {
			uint32_t tail = stack[--count];

			for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1];
			     arc++) {
				uint32_t head = graph_head(graph, arc);

				if (head >= graph->zones && !seen[head]) {
					seen[head] = true;
					stack[count++] = head;
				}
			}
		}
	}
	free(stack);
	free(seen);
	return source;
}

bool find_potentials(struct graph *graph, struct vertex_list sources, wpool *pool,
		     struct distances *potentials, uint32_t *cycle_source, struct problem *problem)
{
	struct graph rooted = add_root(graph, sources);
	struct solution solution;
	bool sound =
		solve(&rooted, &(struct solve_options){.source = graph->vertices, .pool = pool},
		      &solution, problem);

	if (rooted.kind != graph->kind)
		graph_make_real(graph);
	if (sound && solution.cycle.vertices)
		*cycle_source = find_source_of(graph, sources, solution.cycle.vertices[0]);
	*potentials = (struct distances){.sums = solution.distances.sums,
					 .keys = solution.distances.keys};
	free(solution.cycle.vertices);
	graph_free(&rooted);
	return sound;
}
