#include "moore/mpi/walk.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "moore/mpi/job.h"
#include "moore/mpi/map.h"

struct walk {
	const struct part *part;
	struct map map;
	arrive_fn *arrive;
	void *arg;
};

static void leave(const struct walk *walk, wpool_chunk *chunk, uint32_t row)
{
	const struct distances *distances = &walk->part->distances;
	enum sums sums = distances->sums;
	uint32_t tail = share_vertex(walk->part->graph->share, row);
	int64_t key = key_at(sums, distances, row);
	bool has_sums = key != unreached(sums) && has_room(distances, key);

	for (uint32_t arc = distances->first[row]; arc < distances->first[row + 1]; arc++) {
		uint32_t head = head_of(sums, distances, arc);
		struct block block = map_block(&walk->map, head);

		*(struct offer *)wpool_emit(chunk, chunk->priority + 1, block.owner) =
			(struct offer){head - block.skipped, tail,
				       has_sums ? extend(sums, distances, key, arc)
						: unreached(sums)};
	}
}

static int step(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	const struct walk *walk = arg;
	const struct offer *arrivals = chunk->items;

	(void)context;
	for (size_t i = 0; i < chunk->count; i++)
		if (walk->arrive(walk->arg, arrivals[i], (uint32_t)chunk->priority))
			leave(walk, chunk, arrivals[i].vertex);
	return 0;
}

void walk_down(const struct part *part, arrive_fn *arrive, void *arg)
{
	struct walk walk = {.part = part, .arrive = arrive, .arg = arg};
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;
	wpool_worklist *list;

	options.label = "walk";
	must(wpool_worklist_create(&list, part->pool, sizeof(struct offer), step, &walk, &options),
	     "create a worklist");
	walk.map = map_attach(list, part->graph);

	struct block block = map_block(&walk.map, part->source);
	struct offer start = {part->source - block.skipped, NO_VERTEX,
			      origin(part->distances.sums)};

	if (map_is_local(&walk.map, block.owner))
		must(wpool_worklist_add(list, &start, 1, 0, block.owner), "queue a vertex");
	must(wpool_worklist_wait(list), "walk the graph");
	wpool_worklist_destroy(list);
	free(walk.map.blocks);
}

/* The rank that keeps a run of the ancestors tells the others, and which comes next. */
struct ancestors walk_up(const struct graph *graph, const uint32_t *parents, uint32_t start)
{
	bool *seen = xcalloc(graph->rows, sizeof *seen);
	struct ancestors ancestors = {.next = start};
	size_t capacity = 0;

	while (ancestors.next != NO_VERTEX) {
		int keeper = rank_of_vertex(graph, ancestors.next);
		uint32_t begin = ancestors.length, end = begin, at = ancestors.next;

		while (keeper == job_rank && at != NO_VERTEX && share_keeps(graph->share, at) &&
		       !seen[share_row(graph->share, at)]) {
			ancestors.vertices =
				xgrow(ancestors.vertices, &capacity, end + 1, sizeof at);
			ancestors.vertices[end++] = at;
			seen[share_row(graph->share, at)] = true;
			at = parents[share_row(graph->share, at)];
		}

		uint32_t stretch[] = {end, at};

		MPI_Bcast(stretch, COUNT_OF(stretch), MPI_UINT32_T, keeper, MPI_COMM_WORLD);
		if (stretch[0] == begin)
			break;
		ancestors.length = stretch[0];
		ancestors.next = stretch[1];
		ancestors.vertices =
			xgrow(ancestors.vertices, &capacity, ancestors.length, sizeof at);
		MPI_Bcast(ancestors.vertices + begin, (int)(ancestors.length - begin), MPI_UINT32_T,
			  keeper, MPI_COMM_WORLD);
	}
	free(seen);
	return ancestors;
}
