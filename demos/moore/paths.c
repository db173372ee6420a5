#include "moore/paths.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"

struct amount distance_of_key(const struct graph *graph, enum sums sums, int64_t key)
{
	struct amount distance = amount_zero(graph);

	if (sums == SUMS_REAL)
		distance.real = real_of_key(key);
	else
		distance.digits = key - origin(sums);
	return distance;
}

struct amount distance_to(const struct graph *graph, const struct solution *solution,
			  uint32_t vertex)
{
	enum sums sums = solution->distances.sums;

	return distance_of_key(graph, sums, key_at(sums, &solution->distances, vertex));
}

struct summary summarize(const struct graph *graph, const struct solution *solution)
{
	const struct distances distances = solution->distances;
	struct summary summary = {.sum = amount_zero(graph)};
	uint32_t farthest = solution->source;
	int64_t greatest = origin(distances.sums);

	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
		int64_t key = key_at(distances.sums, &distances, vertex);

		if (key == unreached(distances.sums))
			continue;
		summary.reached++;
		if (distances.sums == SUMS_REAL)
			summary.sum.real += real_of_key(key);
		else
			summary.sum.digits += key - origin(distances.sums);
		farthest = key > greatest ? vertex : farthest;
		greatest = key > greatest ? key : greatest;
	}
	summary.greatest = distance_to(graph, solution, farthest);
	return summary;
}

/* Breadth first along tight arcs. Any tight arc would do, but for cycles of weight zero. */
static ALWAYS_INLINE void follow_tight_arcs(enum sums sums, struct distances distances,
					    uint32_t *parents, uint32_t *queue)
{
	for (size_t front = 0, back = 1; front < back; front++) {
		uint32_t tail = queue[front];
		int64_t key = key_at(sums, &distances, tail);

		for (uint32_t arc = distances.first[tail]; arc < distances.first[tail + 1]; arc++) {
			uint32_t head = head_of(sums, &distances, arc);

			if (extend(sums, &distances, key, arc) == key_at(sums, &distances, head) &&
			    parents[head] == NO_VERTEX) {
				parents[head] = tail;
				queue[back++] = head;
			}
		}
	}
}

uint32_t *derive_parents(const struct graph *graph, const struct solution *solution)
{
	uint32_t *parents = bulk_alloc(graph->vertices, sizeof *parents);
	uint32_t *queue = bulk_alloc(graph->vertices, sizeof *queue);

	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		parents[vertex] = NO_VERTEX;
	queue[0] = parents[solution->source] = solution->source;
	WITH_SUMS(solution->distances.sums, follow_tight_arcs, solution->distances, parents, queue);
	parents[solution->source] = NO_VERTEX;
	free(queue);
	return parents;
}

uint32_t *trace_path(const uint32_t *parents, uint32_t target, uint32_t *length)
{
	uint32_t count = 0;

	for (uint32_t at = target; at != NO_VERTEX; at = parents[at])
		count++;
	*length = count;

	uint32_t *path = xmalloc(count, sizeof *path);

	for (uint32_t at = target; count; at = parents[at])
		path[--count] = at;
	return path;
}
