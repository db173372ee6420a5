/* Moore's method on a priority worklist: any worker may lower any distance. */
#include "moore/solve/items.h"

enum {
	WINDOW = 2
};

static ALWAYS_INLINE void deliver(enum sums sums, void *solver, wpool_chunk *chunk,
				  const struct offer *offers, size_t count)
{
	const struct team *team = solver;
	const struct distances distances = team->search->distances;

	for (size_t i = 0; i < count; i++) {
		if (!lower_key(sums, &distances, offers[i].vertex, offers[i].key))
			continue;
		note_parent(sums, team, offers[i]);
		queue_vertex(sums, team, chunk, offers[i], WPOOL_ANY_WORKER);
	}
}

static ALWAYS_INLINE int process(enum sums sums, wpool_context *context, wpool_chunk *chunk,
				 struct team *team)
{
	const struct distances distances = team->search->distances;
	struct offer vertices[CHUNK_ITEMS];
	size_t count = take_fresh(sums, &distances, chunk, vertices);

	count = keep_due(sums, team, chunk, vertices, count);
	return relax_all(sums, team, context, chunk, vertices, count, NULL, deliver, team);
}

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct team *team = arg;
	enum sums sums = team->search->distances.sums;

	return sums == SUMS_32 ? process_packed_chunk(context, chunk, arg)
			       : WITH_SUMS(sums, process, context, chunk, team);
}

enum outcome search_buckets(struct search *search)
{
	struct team team;

	team_start(&team, search, item_size(search->distances.sums), WINDOW, process_chunk, &team);
	team_add_frontier(&team);
	return team_finish(&team);
}
