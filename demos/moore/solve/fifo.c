/* The textbook form of Moore's method: first in, first out, a vertex queued once at a time. */
#include <stdlib.h>

#include "common/alloc.h"
#include "moore/solve/team.h"

struct fifo {
	struct team team;
	atomic_bool *queued;
};

static ALWAYS_INLINE void deliver(enum sums sums, void *solver, wpool_chunk *chunk,
				  const struct offer *offers, size_t count)
{
	const struct fifo *fifo = solver;
	const struct distances distances = fifo->team.search->distances;

	for (size_t i = 0; i < count; i++) {
		uint32_t vertex = offers[i].vertex;

		if (!lower_key(sums, &distances, vertex, offers[i].key))
			continue;
		note_parent(sums, &fifo->team, offers[i]);
		/*
		 * [queue] Pairs with [take]. If the vertex is queued already, whoever takes it sees
		 * the new key; without that, the improvement would go no further.
		 */
		if (!atomic_exchange_explicit(&fifo->queued[vertex], true, memory_order_release))
			*(uint32_t *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) = vertex;
	}
}

static ALWAYS_INLINE int process(enum sums sums, wpool_context *context, wpool_chunk *chunk,
				 struct fifo *fifo)
{
	const struct distances distances = fifo->team.search->distances;
	const uint32_t *items = chunk->items;
	struct offer vertices[CHUNK_ITEMS];

	for (size_t i = 0; i < chunk->count; i++) {
		__builtin_prefetch(&distances.first[items[i]]);
		/* [take] Pairs with [queue]. */
		atomic_exchange_explicit(&fifo->queued[items[i]], false, memory_order_acquire);
		vertices[i] = (struct offer){items[i], 0, key_at(sums, &distances, items[i])};
	}
	return relax_all(sums, &fifo->team, context, chunk, vertices, chunk->count, NULL, deliver,
			 fifo);
}

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct fifo *fifo = arg;

	return WITH_SUMS(fifo->team.search->distances.sums, process, context, chunk, fifo);
}

enum outcome search_fifo(struct search *search)
{
	struct fifo fifo = {.queued = xcalloc(search->graph->vertices, sizeof *fifo.queued)};
	uint32_t source = search->frontier.entries->vertex;

	search->frontier.count = 0;
	team_start(&fifo.team, search, sizeof source, 0, process_chunk, &fifo);
	team_add(&fifo.team, &source, 1, 0);

	enum outcome outcome = team_finish(&fifo.team);

	free(fifo.queued);
	return outcome;
}
