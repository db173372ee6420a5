/*
 * The chunk function of `buckets` for 32-bit distances, which most graphs have. A narrow arc and an
 * offer are then alike, a vertex and a number in 64 bits, so one addition turns the first into the
 * second, and a vector instruction does two at once. Each step is a short loop over a batch,
 * without branches that depend on the data, and prefetches for the next.
 */
#include "moore/solve/items.h"

enum {
	/* Where the halves of a struct narrow_arc or a struct small_offer lie in 64 bits. */
	KEY_SHIFT = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 32 : 0,
	VERTEX_SHIFT = 32 - KEY_SHIFT,

	ARCS_AT_ONCE = GRAPH_SPARE_ARCS + 1,
	ARCS_A_LINE = 8, /* of the cache */
	ARCS_BEFORE_HORIZON =
		32 /* once one in this many is relaxed, the search is among the hubs */
};

typedef uint64_t packed __attribute__((aligned(4), may_alias));
typedef uint32_t packed_pair __attribute__((vector_size(16), aligned(4), may_alias));

static inline uint32_t vertex_of(packed offer)
{
	return (uint32_t)(offer >> VERTEX_SHIFT);
}

static inline uint32_t key_of(packed offer)
{
	return (uint32_t)(offer >> KEY_SHIFT);
}

static ALWAYS_INLINE void queue(const struct team *team, wpool_chunk *chunk, packed offer)
{
	int64_t bucket = place_in_buckets(SUMS_32, team, chunk, key_of(offer));

	*(packed *)wpool_emit(chunk, bucket, WPOOL_ANY_WORKER) = offer;
}

/* Copy out the items that are not stale, but for those of a later bucket, and return the count. */
static ALWAYS_INLINE size_t take_due(const struct team *team, wpool_chunk *chunk, packed *vertices)
{
	const struct distances distances = team->search->distances;
	const packed *items = chunk->items, *end = items + chunk->count;
	int64_t bucket = chunk->priority;
	size_t count = 0;

	for (; items < end; items++) {
		packed item = *items;
		bool is_fresh = key_of(item) == key_at(SUMS_32, &distances, vertex_of(item));

		if (__builtin_expect(bucket_of(SUMS_32, team, key_of(item)) > bucket, 0)) {
			if (is_fresh)
				queue(team, chunk, item);
			continue;
		}
		prefetch_arcs(SUMS_32, &distances, vertex_of(item));
		vertices[count] = item;
		count += is_fresh;
	}
	return count;
}

/* Write an offer for each of at least one arc, and up to three more that are to be ignored. */
static ALWAYS_INLINE packed *offer_all(const struct distances *distances, packed *next,
				       const packed *arcs, size_t count, uint32_t key)
{
	packed_pair keys = {0, key, 0, key};
	size_t i = 0;

	do {
		*(packed_pair *)&next[i] = *(const packed_pair *)&arcs[i] + keys;
		*(packed_pair *)&next[i + 2] = *(const packed_pair *)&arcs[i + 2] + keys;
#pragma GCC unroll 4
		for (size_t k = 0; k < ARCS_AT_ONCE; k++)
			__builtin_prefetch(key_address(SUMS_32, distances, vertex_of(arcs[i + k])));
	} while ((i += ARCS_AT_ONCE) < count);
	return next + count;
}

/* Write the offers below the horizon. As few are, the time goes to waiting for the arcs at `ahead`.
 */
static ALWAYS_INLINE packed *offer_near(const struct distances *distances, packed *next,
					const packed *arcs, size_t count, uint32_t key,
					uint32_t horizon, const packed *ahead)
{
	packed *begin = next;

	for (size_t i = 0; i < count; i += ARCS_A_LINE)
		__builtin_prefetch((const void *)((uintptr_t)ahead + i * sizeof *ahead));
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		packed offer = arcs[i] + ((packed)key << KEY_SHIFT);

		*next = offer;
		next += key_of(offer) < horizon;
	}
	for (; begin < next; begin++)
		__builtin_prefetch(key_address(SUMS_32, distances, vertex_of(*begin)));
	return next;
}

static void deliver(const struct team *team, wpool_chunk *chunk, packed *offers, const packed *end)
{
	const struct distances distances = team->search->distances;
	size_t kept = 0;

	for (const packed *at = offers; at < end; at++) {
		packed offer = *at;

		offers[kept] = offer;
		kept += key_of(offer) < key_at(SUMS_32, &distances, vertex_of(offer));
	}
	for (size_t i = 0; i < kept; i++)
		if (lower_key(SUMS_32, &distances, vertex_of(offers[i]), key_of(offers[i])))
			queue(team, chunk, offers[i]);
}

/* The first worker to have done enough sets the horizon, from the key that it is at. */
static uint32_t find_horizon(struct team *team, wpool_context *context, uint32_t key)
{
	struct search *search = team->search;
	/* Relaxed: it is set once, and a worker that sees it late only makes more offers. */
	uint32_t horizon = atomic_load_explicit(&search->horizon, memory_order_relaxed);

	if (horizon != NO_HORIZON || !search->horizon_ahead)
		return horizon;

	uint64_t share = search->graph->first[search->graph->rows] / wpool_workers(search->pool);

	if (team->per_worker[wpool_worker_index(context)].relaxations > share / ARCS_BEFORE_HORIZON)
		atomic_compare_exchange_strong_explicit(&search->horizon, &horizon,
							key + search->horizon_ahead,
							memory_order_relaxed, memory_order_relaxed);
	return horizon;
}

static ALWAYS_INLINE int relax(struct team *team, wpool_context *context, wpool_chunk *chunk,
			       const packed *vertices, size_t count, uint32_t horizon)
{
	const struct distances distances = team->search->distances;
	const packed *all_arcs = distances.arcs;
	int64_t last_to_scan = horizon - (int64_t)team->search->graph->lightest - 1;
	packed offers[2 * OFFER_BATCH + ARCS_AT_ONCE], *next = offers;
	uint64_t relaxations = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t *first = &distances.first[vertex_of(vertices[i])];
		const packed *arcs = all_arcs + first[0];
		size_t left = first[1] - first[0];
		uint32_t key = key_of(vertices[i]);

		if (key > distances.highest)
			return SEARCH_OVERFLOW;
		if (horizon != NO_HORIZON && key > last_to_scan)
			continue;
		relaxations += left;
		for (size_t some; left; arcs += some, left -= some) {
			some = left < OFFER_BATCH ? left : OFFER_BATCH;
			if (horizon == NO_HORIZON)
				next = offer_all(&distances, next, arcs, some, key);
			else
				next = offer_near(&distances, next, arcs, some, key, horizon,
						  some < left || i + 1 == count
							  ? arcs + some
							  : all_arcs + distances.first[vertex_of(
									       vertices[i + 1])]);
			if (next >= offers + OFFER_BATCH) {
				deliver(team, chunk, offers, next);
				next = offers;
			}
		}
	}
	deliver(team, chunk, offers, next);
	return team_count(team, context, relaxations);
}

int process_packed_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct team *team = arg;

	if (team_is_stopping(team)) {
		struct offer fresh[CHUNK_ITEMS];

		team_return_to_frontier(
			team, fresh, take_fresh(SUMS_32, &team->search->distances, chunk, fresh));
		return 0;
	}

	packed vertices[CHUNK_ITEMS];
	size_t count = take_due(team, chunk, vertices);
	uint32_t horizon = count ? find_horizon(team, context, key_of(vertices[0])) : NO_HORIZON;

	return horizon == NO_HORIZON ? relax(team, context, chunk, vertices, count, NO_HORIZON)
				     : relax(team, context, chunk, vertices, count, horizon);
}
