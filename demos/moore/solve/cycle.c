#include "moore/solve/cycle.h"

#include <stdlib.h>

#include "common/alloc.h"

struct cycle cycle_create(uint32_t length)
{
	return (struct cycle){xmalloc(length, sizeof(uint32_t)), length};
}

void cycle_rotate(struct cycle *cycle)
{
	struct cycle turned = cycle_create(cycle->length);
	uint32_t lowest = 0;

	for (uint32_t i = 1; i < cycle->length; i++)
		lowest = cycle->vertices[i] < cycle->vertices[lowest] ? i : lowest;
	for (uint32_t i = 0; i < cycle->length; i++)
		turned.vertices[i] = cycle->vertices[(lowest + i) % cycle->length];
	free(cycle->vertices);
	*cycle = turned;
}

bool cycle_weigh(const struct graph *graph, struct cycle cycle, struct amount *weight)
{
	*weight = amount_zero(graph);
	for (uint32_t i = 0; i < cycle.length; i++) {
		uint32_t tail = cycle.vertices[i], head = cycle.vertices[(i + 1) % cycle.length];
		uint32_t row = share_row(graph->share, tail);
		struct amount lightest = {0};
		bool found = false;

		if (!share_keeps(graph->share, tail))
			continue;
		for (uint32_t arc = graph->first[row]; arc < graph->first[row + 1]; arc++) {
			if (graph_head(graph, arc) != head)
				continue;
			if (!found || amount_less(amount_of_arc(graph, arc), lightest))
				lightest = amount_of_arc(graph, arc);
			found = true;
		}
		if (!found)
			return false;
		amount_add(weight, lightest);
	}
	return true;
}

/* The cycle through `start`, if it is negative. */
static struct cycle trace(const struct graph *graph, const uint32_t *parents, uint32_t start)
{
	uint32_t length = 1;
	struct amount weight;

	for (uint32_t at = parents[start]; at != start; at = parents[at])
		length++;

	struct cycle cycle = cycle_create(length);

	for (uint32_t at = start; length; at = parents[at])
		cycle.vertices[--length] = at;
	if (cycle_weigh(graph, cycle, &weight) && amount_less(weight, amount_zero(graph)))
		return cycle;
	free(cycle.vertices);
	return (struct cycle){0};
}

struct cycle cycle_among_parents(const struct graph *graph, const _Atomic uint32_t *parents)
{
	uint32_t *seen = xmalloc(graph->vertices, sizeof *seen);
	uint32_t *walk_of = xcalloc(graph->vertices, sizeof *walk_of);
	struct cycle cycle = {0};

	for (uint32_t walk = 1; walk <= graph->vertices && !cycle.vertices; walk++) {
		uint32_t at = walk - 1;

		for (; at != NO_VERTEX && !walk_of[at]; at = seen[at]) {
			walk_of[at] = walk;
			seen[at] = atomic_load_explicit(&parents[at], memory_order_relaxed);
		}
		if (at != NO_VERTEX && walk_of[at] == walk)
			cycle = trace(graph, seen, at);
	}
	free(seen);
	free(walk_of);
	return cycle;
}
