/*
 * Distances, in four kinds of arithmetic behind one set of calls.
 *
 * A distance is handled as an int64_t *key*, whose order is that of the distances. The solvers
 * take `sums` as their first argument, and WITH_SUMS() makes it a constant, so each is written
 * once and compiled four times.
 */
#ifndef MOORE_DISTANCES_H
#define MOORE_DISTANCES_H

#include <math.h>
#include <stdatomic.h>

#include "common/graph/graph.h"
#include "common/graph/weight.h"

enum sums {
	SUMS_32,   /* narrow weights, none negative */
	SUMS_64,   /* narrow weights */
	SUMS_WIDE, /* wide weights; sums saturate */
	SUMS_REAL, /* doubles */
};

#define WITH_SUMS(sums, function, ...)                            \
	((sums) == SUMS_32     ? function(SUMS_32, __VA_ARGS__)   \
	 : (sums) == SUMS_64   ? function(SUMS_64, __VA_ARGS__)   \
	 : (sums) == SUMS_WIDE ? function(SUMS_WIDE, __VA_ARGS__) \
			       : function(SUMS_REAL, __VA_ARGS__))

/* The distances of a graph's vertices. An inner loop copies this, to have it in registers. */
struct distances {
	enum sums sums;
	void *keys;
	const uint32_t *first;
	const void *arcs;
	bool round_up;           /* so that rounding cannot make a cycle negative */
	int64_t lowest, highest; /* from a key outside these, a sum might not fit */
};

/* The narrowest arithmetic that is worth a try. */
enum sums sums_to_try_first(const struct graph *graph);

/* Go on to the next wider, which may make the graph's weights doubles. False if there is none. */
bool sums_widen(struct graph *graph, enum sums *sums);

/* Whether a sum could be too great to hold, and so leave a vertex unreached. */
bool sums_may_saturate(const struct graph *graph, enum sums sums);

/* Whether a finished search left a vertex unreached only because every sum for it was too great. */
bool distances_lack_a_vertex(const struct graph *graph, const struct distances *distances,
			     uint32_t source);

/* Make all unreached again. */
void distances_clear(const struct distances *distances, uint32_t rows);

/* All unreached. The caller frees `keys`. */
struct distances distances_create(const struct graph *graph, enum sums sums);

static ALWAYS_INLINE int64_t unreached(enum sums sums)
{
	return sums == SUMS_32 ? UINT32_MAX : INT64_MAX;
}

/* The source's key. Wide keys are one too low, which leaves room for a distance of 2^63 - 1. */
static ALWAYS_INLINE int64_t origin(enum sums sums)
{
	return sums == SUMS_WIDE ? -1 : 0;
}

static ALWAYS_INLINE int64_t key_of_real(double real)
{
	int64_t bits = real_to_bits(real);

	return bits < 0 ? bits ^ INT64_MAX : bits;
}

static ALWAYS_INLINE double real_of_key(int64_t key)
{
	return real_from_bits(key < 0 ? key ^ INT64_MAX : key);
}

/*
 * Keys only fall, and every lowering is followed by an item on the worklist, which orders it
 * before the scan of that vertex. A stale key elsewhere costs work, not correctness. So all
 * accesses are relaxed.
 */
static ALWAYS_INLINE int64_t key_at(enum sums sums, const struct distances *distances,
				    uint32_t vertex)
{
	_Atomic uint32_t *small = distances->keys;
	_Atomic int64_t *large = distances->keys;

	return sums == SUMS_32 ? atomic_load_explicit(&small[vertex], memory_order_relaxed)
			       : atomic_load_explicit(&large[vertex], memory_order_relaxed);
}

static ALWAYS_INLINE const void *key_address(enum sums sums, const struct distances *distances,
					     uint32_t vertex)
{
	return (const char *)distances->keys +
	       vertex * (sums == SUMS_32 ? sizeof(uint32_t) : sizeof(int64_t));
}

/* For the one thread that writes this vertex. */
static ALWAYS_INLINE void set_key(enum sums sums, const struct distances *distances,
				  uint32_t vertex, int64_t key)
{
	_Atomic uint32_t *small = distances->keys;
	_Atomic int64_t *large = distances->keys;

	if (sums == SUMS_32)
		atomic_store_explicit(&small[vertex], (uint32_t)key, memory_order_relaxed);
	else
		atomic_store_explicit(&large[vertex], key, memory_order_relaxed);
}

/* For any thread. Returns whether the key was an improvement. */
static ALWAYS_INLINE bool lower_key(enum sums sums, const struct distances *distances,
				    uint32_t vertex, int64_t key)
{
	_Atomic uint32_t *small = distances->keys;
	_Atomic int64_t *large = distances->keys;

	for (int64_t seen; key < (seen = key_at(sums, distances, vertex));) {
		uint32_t seen_small = (uint32_t)seen;

		if (sums == SUMS_32 ? atomic_compare_exchange_weak_explicit(
					      &small[vertex], &seen_small, (uint32_t)key,
					      memory_order_relaxed, memory_order_relaxed)
				    : atomic_compare_exchange_weak_explicit(
					      &large[vertex], &seen, key, memory_order_relaxed,
					      memory_order_relaxed))
			return true;
	}
	return false;
}

static ALWAYS_INLINE bool has_room(const struct distances *distances, int64_t key)
{
	return key >= distances->lowest && key <= distances->highest;
}

static ALWAYS_INLINE const void *arc_address(enum sums sums, const struct distances *distances,
					     uint32_t arc)
{
	size_t size = sums <= SUMS_64 ? sizeof(struct narrow_arc) : sizeof(struct wide_arc);

	return (const char *)distances->arcs + arc * size;
}

/* The first and the last cache line of them, which is all for most vertices. */
static ALWAYS_INLINE void prefetch_arcs(enum sums sums, const struct distances *distances,
					uint32_t vertex)
{
	__builtin_prefetch(arc_address(sums, distances, distances->first[vertex]));
	__builtin_prefetch(
		(const char *)arc_address(sums, distances, distances->first[vertex + 1]) - 1);
}

static ALWAYS_INLINE uint32_t head_of(enum sums sums, const struct distances *distances,
				      uint32_t arc)
{
	const struct narrow_arc *narrow = distances->arcs;
	const struct wide_arc *wide = distances->arcs;

	return sums <= SUMS_64 ? narrow[arc].head : wide[arc].head;
}

static inline int64_t extend_real(int64_t key, double weight, bool round_up)
{
	double distance = real_of_key(key), sum = distance + weight;

	if (sum == INFINITY)
		return unreached(SUMS_REAL);
	if (!round_up)
		return key_of_real(sum);

	/* Knuth's two-sum gives exactly what the addition lost. */
	double taken = sum - distance, lost = (distance - (sum - taken)) + (weight - taken);

	return key_of_real(sum) + (lost > 0);
}

/* The key at the arc's head, from `key` at its tail. One too great to hold improves nothing. */
static ALWAYS_INLINE int64_t extend(enum sums sums, const struct distances *distances, int64_t key,
				    uint32_t arc)
{
	const struct narrow_arc *narrow = distances->arcs;
	const struct wide_arc *wide = distances->arcs;
	int64_t sum;

	if (sums <= SUMS_64)
		return key + narrow[arc].weight;
	if (sums == SUMS_REAL)
		return extend_real(key, wide[arc].real, distances->round_up);
	if (__builtin_add_overflow(key, wide[arc].weight, &sum))
		return key < 0 ? INT64_MIN : INT64_MAX;
	return sum;
}

static inline bool is_reached(const struct distances *distances, uint32_t vertex)
{
	return key_at(distances->sums, distances, vertex) != unreached(distances->sums);
}

#endif
