/*
 * The distributed form of Moore's method: each worker owns stripes of vertices, and alone writes
 * their distances. Others send it offers. They read the distance first, which memory that is
 * shared allows, and so spare most of them.
 */
#include <stdlib.h>

#include "common/alloc.h"
#include "moore/solve/items.h"

enum {
	WINDOW = 2,
	LEAST_STRIPE_BITS = 4, /* a cache line of distances */
	STRIPES_AN_OWNER = 32  /* at most; enough that a wavefront crosses everyone's */
};

/*
 * Marks the vertex of an item that its owner has yet to accept. An offer travels in the sender's
 * current bucket, not its own: the sooner it is accepted, the more later offers are spared.
 */
#define OFFER_MARK (UINT32_C(1) << 31)

struct owners {
	struct crew crew;
	unsigned stripe_bits;
	int *of_stripe;
};

static inline int owner_of(const struct owners *owners, uint32_t vertex)
{
	return owners->of_stripe[vertex >> owners->stripe_bits];
}

static ALWAYS_INLINE bool accept(enum sums sums, const struct crew *crew,
				 const struct distances *distances, struct offer offer)
{
	if (offer.key >= key_at(sums, distances, offer.vertex))
		return false;
	set_key(sums, distances, offer.vertex, offer.key);
	note_parent(sums, crew, offer);
	return true;
}

static ALWAYS_INLINE void deliver(enum sums sums, void *solver, wpool_chunk *chunk,
				  const struct offer *offers, size_t count)
{
	const struct crew *crew = &((const struct owners *)solver)->crew;
	const struct distances distances = crew->search->distances;

	for (size_t i = 0; i < count; i++) {
		struct offer offer = offers[i];
		int owner = owner_of(solver, offer.vertex);

		if (owner != chunk->owner) {
			offer.vertex |= OFFER_MARK;
			item_store(sums, wpool_emit(chunk, chunk->priority, owner), offer);
		} else if (accept(sums, crew, &distances, offer)) {
			queue_vertex(sums, crew, chunk, offer, owner);
		}
	}
}

/* The frontier comes without owners. */
static ALWAYS_INLINE void pass_to_owners(enum sums sums, const struct owners *owners,
					 wpool_chunk *chunk)
{
	for (size_t i = 0; i < chunk->count; i++) {
		struct offer item = item_at(sums, chunk, i);

		queue_vertex(sums, &owners->crew, chunk, item, owner_of(owners, item.vertex));
	}
}

static ALWAYS_INLINE int process(enum sums sums, wpool_context *context, wpool_chunk *chunk,
				 struct owners *owners)
{
	struct crew *crew = &owners->crew;
	const struct distances distances = crew->search->distances;
	struct offer vertices[CHUNK_ITEMS];
	size_t count = 0;

	if (chunk->owner == WPOOL_ANY_WORKER) {
		pass_to_owners(sums, owners, chunk);
		return 0;
	}
	for (size_t i = 0; i < chunk->count; i++) {
		struct offer item = item_at(sums, chunk, i);
		bool is_offer = item.vertex & OFFER_MARK;

		item.vertex &= ~OFFER_MARK;
		__builtin_prefetch(&distances.first[item.vertex]);
		vertices[count] = item;
		if (is_offer)
			count += accept(sums, crew, &distances, item);
		else
			count += item.key == key_at(sums, &distances, item.vertex);
	}
	count = keep_due(sums, crew, chunk, vertices, count);
	return relax_all(sums, crew, context, chunk, vertices, count, deliver, owners);
}

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct owners *owners = arg;

	return WITH_SUMS(owners->crew.search->distances.sums, process, context, chunk, owners);
}

static void deal_stripes(struct owners *owners, uint32_t vertices)
{
	unsigned count = wpool_worklist_owners(owners->crew.list);

	owners->stripe_bits = LEAST_STRIPE_BITS;
	while (vertices >> owners->stripe_bits > STRIPES_AN_OWNER * count)
		owners->stripe_bits++;

	uint32_t stripes = (vertices >> owners->stripe_bits) + 1;

	owners->of_stripe = xmalloc(stripes, sizeof *owners->of_stripe);
	for (uint32_t stripe = 0; stripe < stripes; stripe++)
		owners->of_stripe[stripe] = (int)(stripe % count);
}

enum outcome search_owner(struct search *search)
{
	struct owners owners;

	crew_start(&owners.crew, search, item_size(search->distances.sums), WINDOW, process_chunk,
		   &owners);
	deal_stripes(&owners, search->graph->vertices);
	crew_add_frontier(&owners.crew);

	enum outcome outcome = crew_finish(&owners.crew);

	free(owners.of_stripe);
	return outcome;
}
