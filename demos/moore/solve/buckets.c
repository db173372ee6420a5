/* Moore's method on a priority worklist: any worker may lower any distance. */
#include "moore/solve/items.h"

enum {
	WINDOW = 2
};

static ALWAYS_INLINE void deliver(enum sums sums, void *solver, wpool_chunk *chunk,
				  const struct offer *offers, size_t count)
{
	const struct crew *crew = solver;
	const struct distances distances = crew->search->distances;

	for (size_t i = 0; i < count; i++) {
		if (!lower_key(sums, &distances, offers[i].vertex, offers[i].key))
			continue;
		note_parent(sums, crew, offers[i]);
		queue_vertex(sums, crew, chunk, offers[i], WPOOL_ANY_WORKER);
	}
}

static ALWAYS_INLINE int process(enum sums sums, wpool_context *context, wpool_chunk *chunk,
				 struct crew *crew)
{
	const struct distances distances = crew->search->distances;
	struct offer vertices[CHUNK_ITEMS];
	size_t count = take_fresh(sums, &distances, chunk, vertices);

	count = keep_due(sums, crew, chunk, vertices, count);
	return relax_all(sums, crew, context, chunk, vertices, count, NULL, deliver, crew);
}

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct crew *crew = arg;

	return WITH_SUMS(crew->search->distances.sums, process, context, chunk, crew);
}

enum outcome search_buckets(struct search *search)
{
	struct crew crew;

	crew_start(&crew, search, item_size(search->distances.sums), WINDOW, process_chunk, &crew);
	crew_add_frontier(&crew);
	return crew_finish(&crew);
}
