/*
 * A roster lists the queues of one kind that may hold work, so that a worker can find them without
 * looking at every run queue. A producer lists its queue, under the queue's lock, before it adds to
 * it. A worker that finds the queue empty unlists it under that lock. So a queue with work is
 * always listed, and the fence that follows publishing work also publishes the listing. The count
 * may lag, but only until a producer that has still to notify has raised it.
 */
#ifndef WP_QUEUES_ROSTER_H
#define WP_QUEUES_ROSTER_H

#include "os/cpu.h"

#include <stdbool.h>

/* A bit for each of 64 run queues. */
struct wp_roster_word {
	alignas(WP_CACHE_LINE) _Atomic uint64_t bits;
};

struct wp_roster {
	_Atomic unsigned count; /* of words that are not zero, so it seldom changes */
	unsigned size;          /* the number of run queues */
	struct wp_roster_word *words;
	_Atomic unsigned *total; /* a count that it shares with other rosters, or NULL */
};

/* One queue's entry. Without a roster it does nothing. */
struct wp_listing {
	struct wp_roster *roster;
	unsigned number;
	_Atomic int64_t since; /* 0 while it is not listed */
};

/* These two are for the holder of the queue's lock. */
void wp_listing_add(struct wp_listing *listing);
void wp_listing_remove(struct wp_listing *listing);

/* Relaxed: it changes under the queue's lock, and is only a hint to others. */
static inline int64_t wp_listing_since(const struct wp_listing *listing)
{
	return atomic_load_explicit(&listing->since, memory_order_relaxed);
}

static inline void wp_listing_ensure(struct wp_listing *listing)
{
	if (wp_unlikely(wp_listing_since(listing) == 0) && listing->roster)
		wp_listing_add(listing);
}

/* Whether an empty queue should be unlisted. Not at once, or all would write the roster. */
bool wp_listing_is_old(const struct wp_listing *listing, int64_t now);

/* The rest are hints, unless the caller has fenced. */

static inline unsigned wp_roster_count(const struct wp_roster *roster)
{
	return atomic_load_explicit(&roster->count, memory_order_relaxed);
}

/* The first listed queue in [from, end), or `end`. */
unsigned wp_roster_next(const struct wp_roster *roster, unsigned from, unsigned end);

#endif
