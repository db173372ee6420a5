/*
 * The distributed form of Moore's method: each worker owns stripes of vertices, and alone writes
 * their distances. Others send it offers. They read the distance first, which memory that is
 * shared allows, and so spare most of them.
 */
#ifndef MOORE_OWNER_H
#define MOORE_OWNER_H

#include "moore/solve/items.h"

/*
 * Marks the vertex of an item that its owner has yet to accept. An offer travels in the sender's
 * current bucket, not its own: the sooner it is accepted, the more later offers are spared.
 */
#define OFFER_MARK (UINT32_C(1) << 31)

struct owners {
	struct team team;
	unsigned stripe_bits;
	int *of_stripe;
};

static inline int owner_of(const struct owners *owners, uint32_t vertex)
{
	return owners->of_stripe[vertex >> owners->stripe_bits];
}

static ALWAYS_INLINE bool accept_offer(enum sums sums, const struct team *team,
				       const struct distances *distances, struct offer offer)
{
	if (offer.key >= key_at(sums, distances, offer.vertex))
		return false;
	set_key(sums, distances, offer.vertex, offer.key);
	note_parent(sums, team, offer);
	return true;
}

static ALWAYS_INLINE void deliver_to_owners(enum sums sums, void *solver, wpool_chunk *chunk,
					    const struct offer *offers, size_t count)
{
	const struct team *team = &((const struct owners *)solver)->team;
	const struct distances distances = team->search->distances;
	uint64_t sent = 0;

	for (size_t i = 0; i < count; i++) {
		struct offer offer = offers[i];
		int owner = owner_of(solver, offer.vertex);

		if (owner != chunk->owner) {
			sent++;
			offer.vertex |= OFFER_MARK;
			item_store(sums, wpool_emit(chunk, chunk->priority, owner), offer);
		} else if (accept_offer(sums, team, &distances, offer)) {
			queue_vertex(sums, team, chunk, offer, owner);
		}
	}
	if (!team->search->is_shared)
		team->per_worker[chunk->owner].offers_sent += sent;
}

/* The frontier comes without owners. */
static ALWAYS_INLINE void pass_to_owners(enum sums sums, const struct owners *owners,
					 wpool_chunk *chunk)
{
	for (size_t i = 0; i < chunk->count; i++) {
		struct offer item = item_at(sums, chunk, i);

		queue_vertex(sums, &owners->team, chunk, item, owner_of(owners, item.vertex));
	}
}

static ALWAYS_INLINE int process_owned(enum sums sums, wpool_context *context, wpool_chunk *chunk,
				       struct owners *owners, route_fn *route)
{
	struct team *team = &owners->team;
	const struct distances distances = team->search->distances;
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
			count += accept_offer(sums, team, &distances, item);
		else
			count += item.key == key_at(sums, &distances, item.vertex);
	}
	count = keep_due(sums, team, chunk, vertices, count);
	return relax_all(sums, team, context, chunk, vertices, count, route, deliver_to_owners,
			 owners);
}

#endif
