#include "moore/mpi/paths.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"
#include "moore/mpi/job.h"

static struct amount add_up(const struct graph *graph, struct amount own)
{
	struct amount *all = job_gather(&own, sizeof own), sum = amount_zero(graph);

	for (int rank = 0; rank < job_ranks; rank++)
		amount_add(&sum, all[rank]);
	free(all);
	return sum;
}

struct summary summarize_parts(const struct part *part)
{
	enum sums sums = part->distances.sums;
	struct amount sum = amount_zero(part->graph);
	int64_t greatest = origin(sums);
	uint32_t reached = 0;

	for (uint32_t row = 0; row < part->graph->rows; row++) {
		int64_t key = key_at(sums, &part->distances, row);

		if (key == unreached(sums))
			continue;
		reached++;
		amount_add(&sum, distance_of_key(part->graph, part->distances.sums, key));
		greatest = key > greatest ? key : greatest;
	}

	struct summary summary = {.reached = (uint32_t)job_sum(reached)};

	summary.sum = add_up(part->graph, sum);
	summary.greatest =
		distance_of_key(part->graph, part->distances.sums, -job_least(-greatest));
	return summary;
}

static int64_t key_in_parts(const struct part *part, uint32_t vertex)
{
	struct graph_share share = part->graph->share;

	return job_least(share_keeps(share, vertex) ? key_at(part->distances.sums, &part->distances,
							     share_row(share, vertex))
						    : INT64_MAX);
}

struct amount distance_in_parts(const struct part *part, uint32_t reached_vertex)
{
	return distance_of_key(part->graph, part->distances.sums,
			       key_in_parts(part, reached_vertex));
}

bool weigh_in_parts(const struct graph *graph, struct cycle cycle, struct amount *weight)
{
	bool has_arcs = cycle_weigh(graph, cycle, weight);

	*weight = add_up(graph, *weight);
	return !job_any(!has_arcs);
}

static void reverse(uint32_t *vertices, uint32_t count)
{
	for (uint32_t i = 0; i < count / 2; i++) {
		uint32_t vertex = vertices[i];

		vertices[i] = vertices[count - 1 - i];
		vertices[count - 1 - i] = vertex;
	}
}

uint32_t *trace_in_parts(const struct part *part, const uint32_t *parents, uint32_t target,
			 uint32_t *length)
{
	if (key_in_parts(part, target) == unreached(part->distances.sums))
		return NULL;

	struct ancestors ancestors = walk_up(part->graph, parents, target);

	reverse(ancestors.vertices, ancestors.length);
	*length = ancestors.length;
	return ancestors.vertices;
}

struct descent {
	const uint32_t *parents;
	bool *rooted;
};

static bool arrive_from_parent(void *arg, struct offer arrival, uint32_t hops)
{
	struct descent *descent = arg;

	(void)hops;
	if (descent->rooted[arrival.vertex] || descent->parents[arrival.vertex] != arrival.from)
		return false;
	return descent->rooted[arrival.vertex] = true;
}

/*
 * A vertex that does not descend from the source descends from a cycle. An owner sets a key and
 * its parent together, and only for an improvement, so every such cycle is negative.
 */
struct cycle cycle_in_parts(const struct part *part, const uint32_t *parents)
{
	const struct graph *graph = part->graph;
	struct descent descent = {parents, xcalloc(graph->rows, sizeof(bool))};
	uint32_t row = 0;

	walk_down(part, arrive_from_parent, &descent);
	while (row < graph->rows && (descent.rooted[row] || parents[row] == NO_VERTEX))
		row++;
	free(descent.rooted);

	int64_t unrooted =
		job_least(row < graph->rows ? share_vertex(graph->share, row) : NO_VERTEX);

	if (unrooted == NO_VERTEX)
		return (struct cycle){0};

	struct ancestors ancestors = walk_up(graph, parents, (uint32_t)unrooted);
	struct cycle cycle = {ancestors.vertices, 1};

	reverse(ancestors.vertices, ancestors.length);
	while (cycle.vertices[cycle.length - 1] != ancestors.next)
		cycle.length++;
	cycle_rotate(&cycle);
	return cycle;
}

struct tree {
	const struct distances *distances;
	uint32_t *parents, *hops;
};

static bool arrive_by_tight_arc(void *arg, struct offer arrival, uint32_t hops)
{
	struct tree *tree = arg;
	uint32_t row = arrival.vertex;

	if (arrival.key != key_at(tree->distances->sums, tree->distances, row) ||
	    hops > tree->hops[row])
		return false;

	bool is_nearer = hops < tree->hops[row];

	if (is_nearer || arrival.from < tree->parents[row])
		tree->parents[row] = arrival.from;
	tree->hops[row] = hops;
	return is_nearer;
}

uint32_t *derive_own_parents(const struct part *part)
{
	uint32_t rows = part->graph->rows;
	struct tree tree = {&part->distances, bulk_alloc(rows, sizeof(uint32_t)),
			    bulk_alloc(rows, sizeof(uint32_t))};

	for (uint32_t row = 0; row < rows; row++) {
		tree.parents[row] = NO_VERTEX;
		tree.hops[row] = UINT32_MAX;
	}
	walk_down(part, arrive_by_tight_arc, &tree);
	free(tree.hops);
	return tree.parents;
}
