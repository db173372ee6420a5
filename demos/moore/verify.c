#include "moore/verify.h"

#include <stdlib.h>

#include "common/alloc.h"

enum mark {
	UNMARKED,
	TIGHT, /* the arc from its parent is */
	WALKING,
	ROOTED,
};

struct check {
	const struct graph *graph;
	const struct solution *solution;
	const uint32_t *parents;
	unsigned char *marks;
	struct problem *problem;
};

static bool reject(const struct check *check, uint32_t vertex, const char *fault)
{
	struct vertex_text scratch;

	return problem_at(check->problem, NULL, 0, "the result is wrong: vertex %s %s",
			  graph_vertex_name(check->graph, vertex, &scratch), fault);
}

static ALWAYS_INLINE bool check_arcs(enum sums sums, const struct check *check)
{
	const struct distances distances = check->solution->distances;

	for (uint32_t tail = 0; tail < check->graph->vertices; tail++) {
		int64_t key = key_at(sums, &distances, tail);

		if (key == unreached(sums))
			continue;
		for (uint32_t arc = distances.first[tail]; arc < distances.first[tail + 1]; arc++) {
			uint32_t head = head_of(sums, &distances, arc);
			int64_t offer = extend(sums, &distances, key, arc);
			int64_t held = key_at(sums, &distances, head);

			if (offer < held || held == unreached(sums))
				return reject(check, head, "has a shorter path");
			if (offer == held && check->parents[head] == tail)
				check->marks[head] = TIGHT;
		}
	}
	return true;
}

static bool check_tree(const struct check *check)
{
	const struct distances *distances = &check->solution->distances;
	uint32_t source = check->solution->source;
	unsigned char *marks = check->marks;

	if (key_at(distances->sums, distances, source) != origin(distances->sums))
		return reject(check, source, "is the source, and its distance is not 0");
	marks[source] = ROOTED;
	for (uint32_t vertex = 0; vertex < check->graph->vertices; vertex++) {
		uint32_t at = vertex;

		if (!is_reached(distances, vertex))
			continue;
		for (; marks[at] == TIGHT; at = check->parents[at])
			marks[at] = WALKING;
		if (marks[at] != ROOTED)
			return reject(check, at,
				      marks[at] == WALKING ? "is its own ancestor"
							   : "has no tight arc from its parent");
		for (at = vertex; marks[at] == WALKING; at = check->parents[at])
			marks[at] = ROOTED;
	}
	return true;
}

static void mark_reachable(const struct check *check)
{
	const struct graph *graph = check->graph;
	uint32_t *stack = xmalloc(graph->vertices, sizeof *stack);

	stack[0] = check->solution->source;
	check->marks[stack[0]] = ROOTED;
	for (size_t count = 1; count;) {
		uint32_t tail = stack[--count];

		for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++) {
			uint32_t head = graph_head(graph, arc);

			if (check->marks[head] != ROOTED)
				stack[count++] = head;
			check->marks[head] = ROOTED;
		}
	}
	free(stack);
}

static bool check_cycle(const struct check *check)
{
	struct cycle cycle = check->solution->cycle;
	struct amount weight;

	mark_reachable(check);
	for (uint32_t i = 0; i < cycle.length; i++) {
		uint32_t vertex = cycle.vertices[i];

		if (check->marks[vertex] != ROOTED)
			return reject(check, vertex,
				      check->marks[vertex] == WALKING
					      ? "is on the cycle twice"
					      : "is out of the source's reach");
		check->marks[vertex] = WALKING;
	}
	if (!cycle_weigh(check->graph, cycle, &weight))
		return reject(check, cycle.vertices[0], "starts a cycle that lacks an arc");
	return amount_less(weight, amount_zero(check->graph)) ||
	       reject(check, cycle.vertices[0], "starts a cycle that is not negative");
}

bool verify(const struct graph *graph, const struct solution *solution, const uint32_t *parents,
	    struct problem *problem)
{
	struct check check = {graph, solution, parents, xcalloc(graph->vertices, 1), problem};
	bool right = solution->cycle.vertices
			     ? check_cycle(&check)
			     : WITH_SUMS(solution->distances.sums, check_arcs, &check) &&
				       check_tree(&check);

	free(check.marks);
	return right;
}
