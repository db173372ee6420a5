/*
 * The Chase-Lev deque (Chase and Lev, 2005; orderings after Lê, Pop, Cohen and Zappa Nardelli,
 * 2013), with entries of a few words kept in the ring itself.
 *
 * Entries are numbered from `top`, the oldest, up to `bottom`. The numbers may wrap, so only their
 * differences are compared. A thief copies an entry before it claims it, and throws a torn or stale
 * copy away when the claim fails.
 *
 * A thief may still be reading a ring that the owner has replaced. So it counts itself in `readers`
 * meanwhile, and the owner frees old rings only when it finds none. Nobody waits: an owner that
 * finds a reader tries again later. A thief of the public deque may use an RCU read section
 * instead, which writes nothing that other thieves write, and the owner then waits for a grace
 * period too.
 *
 * The inline calls take the width as a constant, which must be the one given to wp_deque_init().
 */
#ifndef WP_DEQUE_CHASE_LEV_H
#define WP_DEQUE_CHASE_LEV_H

#include "os/cpu.h"
#include "os/memory.h"

#include <workpool/deque.h>

struct wp_ring {
	size_t mask;
	struct wp_ring *retired_before;
	_Atomic uintptr_t words[];
};

struct wp_deque {
	alignas(WP_CACHE_LINE) _Atomic uint64_t top;

	alignas(WP_CACHE_LINE) _Atomic unsigned readers;
	_Atomic bool has_rcu_readers; /* never cleared */

	alignas(WP_CACHE_LINE) _Atomic uint64_t bottom;
	_Atomic(struct wp_ring *) ring;
	int64_t shrink_below;
	struct wp_ring *retired;
	size_t retired_capacity, most_capacity; /* both since the last reclaim */
	const struct wp_memory *memory;
	unsigned width, least_capacity;
};

/* least_capacity is a power of two. Returns 0 or -ENOMEM. Destroying zeroed memory is harmless. */
int wp_deque_init(struct wp_deque *deque, const struct wp_memory *memory, unsigned width,
		  unsigned least_capacity);
void wp_deque_destroy(struct wp_deque *deque);

/* Any thread. The second uses a read section if this thread can have one. */
wpool_steal_result wp_deque_steal(struct wp_deque *deque, uintptr_t *entry);
wpool_steal_result wp_deque_steal_with_rcu(struct wp_deque *deque, uintptr_t *entry);

/* The rest are the owner's. Growing returns the new ring, or NULL. */
struct wp_ring *wp_deque_grow(struct wp_deque *deque);
void wp_deque_shrink(struct wp_deque *deque);
bool wp_deque_is_oversized(const struct wp_deque *deque);

/* Shrinks, and frees the old rings unless a thief may be reading one: it then stays oversized. */
void wp_deque_reclaim(struct wp_deque *deque);

/* Any thread; a hint unless the caller has fenced. It can be -1 during a pop. */
static inline int64_t wp_deque_size(struct wp_deque *deque)
{
	uint64_t top = atomic_load_explicit(&deque->top, memory_order_relaxed);
	return (int64_t)(atomic_load_explicit(&deque->bottom, memory_order_relaxed) - top);
}

static inline _Atomic uintptr_t *wp_ring_entry(struct wp_ring *ring, uint64_t number,
					       unsigned width)
{
	return &ring->words[(number & ring->mask) * width];
}

static inline void wp_entry_read(_Atomic uintptr_t *place, uintptr_t *entry, unsigned width)
{
#pragma GCC unroll 4
	for (unsigned i = 0; i < width; i++)
		entry[i] = atomic_load_explicit(&place[i], memory_order_relaxed);
}

static inline void wp_entry_write(_Atomic uintptr_t *place, const uintptr_t *entry, unsigned width)
{
#pragma GCC unroll 4
	for (unsigned i = 0; i < width; i++)
		atomic_store_explicit(&place[i], entry[i], memory_order_relaxed);
}

/* The pushes that are sure to need no memory. */
static inline size_t wp_deque_room(struct wp_deque *deque)
{
	struct wp_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
	return ring->mask + 1 - (size_t)wp_deque_size(deque);
}

static inline bool wp_deque_push_if_room(struct wp_deque *deque, const uintptr_t *entry,
					 unsigned width)
{
	uint64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);
	/* [reuse] Pairs with [take] in steal(): the thief has read what we overwrite. */
	uint64_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
	struct wp_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
	if (wp_unlikely(bottom - top > ring->mask))
		return false;
	wp_entry_write(wp_ring_entry(ring, bottom, width), entry, width);
	/* [publish] Pairs with the acquire of bottom in steal(): it sees the entry. */
	atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_release);
	return true;
}

/* Returns false, with the deque unchanged, if there is no memory. */
static inline bool wp_deque_push(struct wp_deque *deque, const uintptr_t *entry, unsigned width)
{
	return wp_likely(wp_deque_push_if_room(deque, entry, width)) ||
	       (wp_deque_grow(deque) && wp_deque_push_if_room(deque, entry, width));
}

static inline bool wp_deque_pop(struct wp_deque *deque, uintptr_t *entry, unsigned width)
{
	uint64_t last = atomic_load_explicit(&deque->bottom, memory_order_relaxed) - 1;
	/* A stale top is only too low, so "empty" is right without the fence. */
	if ((int64_t)(last - atomic_load_explicit(&deque->top, memory_order_relaxed)) < 0)
		return false;

	/* A release, as at [publish]: a thief that reads this bottom takes the entries below it. */
	atomic_store_explicit(&deque->bottom, last, memory_order_release);
	/*
	 * [claim] Pairs with [look] in steal(). Either the thief sees the lowered bottom
	 * or we see its raised top. Without both fences, two threads can take the same entry.
	 */
	wp_full_fence();
	uint64_t top = atomic_load_explicit(&deque->top, memory_order_relaxed);
	int64_t older = (int64_t)(last - top);

	struct wp_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
	wp_entry_read(wp_ring_entry(ring, last, width), entry, width);
	if (wp_likely(older > 0)) {
		if (wp_unlikely(older < deque->shrink_below))
			wp_deque_shrink(deque);
		return true;
	}
	/* The only entry goes to whoever raises top. Competes with [take] in steal(). */
	bool won = older == 0 && atomic_compare_exchange_strong_explicit(&deque->top, &top, top + 1,
									 memory_order_seq_cst,
									 memory_order_relaxed);
	/* Relaxed: the deque is empty at this bottom, so a thief that reads it takes nothing. */
	atomic_store_explicit(&deque->bottom, last + 1, memory_order_relaxed);
	return won;
}

#endif
