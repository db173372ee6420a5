/* Offers as the items of a priority worklist, for buckets and owner. */
#ifndef MOORE_ITEMS_H
#define MOORE_ITEMS_H

#include "moore/solve/team.h"

enum {
	NEAR_BUCKETS = 256,
	FAR_BUCKET_BITS = 3
};

/* With SUMS_32 no weight is negative, so nobody needs `from`. */
struct small_offer {
	uint32_t vertex, key;
};

static ALWAYS_INLINE size_t item_size(enum sums sums)
{
	return sums == SUMS_32 ? sizeof(struct small_offer) : sizeof(struct offer);
}

static ALWAYS_INLINE struct offer item_at(enum sums sums, const wpool_chunk *chunk, size_t index)
{
	const struct small_offer *small = chunk->items;
	const struct offer *large = chunk->items;

	return sums == SUMS_32 ? (struct offer){small[index].vertex, 0, small[index].key}
			       : large[index];
}

static ALWAYS_INLINE void item_store(enum sums sums, void *item, struct offer offer)
{
	if (sums == SUMS_32)
		*(struct small_offer *)item =
			(struct small_offer){offer.vertex, (uint32_t)offer.key};
	else
		*(struct offer *)item = offer;
}

/* Distance / delta. A negative distance is in bucket 0. */
static ALWAYS_INLINE int64_t bucket_of(enum sums sums, const struct team *team, int64_t key)
{
	double bucket = (sums == SUMS_REAL ? real_of_key(key) : (double)key) * team->buckets_a_unit;

	if (sums == SUMS_32)
		return (int64_t)((uint64_t)key * team->buckets_a_unit_fixed >> 32);
	return bucket <= 0 ? 0 : bucket < 0x1p62 ? (int64_t)bucket : INT64_C(1) << 62;
}

/*
 * The bucket for a vertex whose key has fallen.
 *
 * It never goes before the current bucket: with negative weights that order can take exponential
 * time. Far buckets are merged, the more the further, so few are open whatever the weights. Their
 * vertices come up early, and are queued again nearer to their place.
 */
static ALWAYS_INLINE int64_t place_in_buckets(enum sums sums, const struct team *team,
					      const wpool_chunk *chunk, int64_t key)
{
	int64_t bucket = bucket_of(sums, team, key), ahead = bucket - chunk->priority;

	if (__builtin_expect((uint64_t)ahead > NEAR_BUCKETS, 0)) {
		int merged_bits = 63 - __builtin_clzll((uint64_t)ahead) - FAR_BUCKET_BITS;

		bucket = ahead < 0 ? chunk->priority : bucket >> merged_bits << merged_bits;
	}
	return bucket;
}

static ALWAYS_INLINE void queue_vertex(enum sums sums, const struct team *team, wpool_chunk *chunk,
				       struct offer offer, int owner)
{
	item_store(sums, wpool_emit(chunk, place_in_buckets(sums, team, chunk, offer.key), owner),
		   offer);
}

/* Keep the vertices that belong in the current bucket, queue the rest, and return the count. */
static ALWAYS_INLINE size_t keep_due(enum sums sums, const struct team *team, wpool_chunk *chunk,
				     struct offer *vertices, size_t count)
{
	size_t due = 0;

	for (size_t i = 0; i < count; i++) {
		if (bucket_of(sums, team, vertices[i].key) > chunk->priority)
			queue_vertex(sums, team, chunk, vertices[i], chunk->owner);
		else
			vertices[due++] = vertices[i];
	}
	return due;
}

/* Copy out the items whose key is still the vertex's, and return the count. */
static ALWAYS_INLINE size_t take_fresh(enum sums sums, const struct distances *distances,
				       const wpool_chunk *chunk, struct offer *vertices)
{
	size_t count = 0;

	for (size_t i = 0; i < chunk->count; i++) {
		struct offer item = item_at(sums, chunk, i);

		__builtin_prefetch(&distances->first[item.vertex]);
		vertices[count] = item;
		count += item.key == key_at(sums, distances, item.vertex);
	}
	return count;
}

/* The chunk function of `buckets` for SUMS_32. Its argument is the team. */
wpool_chunk_fn process_packed_chunk;

/* Move the frontier to the worklist, without owners and all in its first bucket. */
void team_add_frontier(struct team *team);

#endif
