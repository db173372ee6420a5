/*
 * A group's count of unfinished tasks.
 *
 * Whoever brings it to zero may not touch it again, for a waiter can free it at once. So the count
 * and the number of waiters share one word, and waiters sleep on an event that the pool owns.
 *
 * A worker keeps the shared word cold by holding credits: units that are counted but stand for no
 * task. A spawn spends one, a finished task earns one, and the worker returns the rest before it
 * idles or changes group.
 */
#ifndef WP_POOL_TALLY_H
#define WP_POOL_TALLY_H

#include "os/cpu.h"
#include "os/event.h"

/* The low bits count waiters: more than Linux can have threads. */
#define WP_TALLY_UNIT (UINT64_C(1) << 23)

struct wp_tally {
	_Atomic uint64_t word;
};

/* Relaxed: the task is published after this, and by a release. */
static inline void wp_tally_add(struct wp_tally *tally, uint64_t units)
{
	atomic_fetch_add_explicit(&tally->word, units * WP_TALLY_UNIT, memory_order_relaxed);
}

void wp_tally_drop(struct wp_tally *tally, uint64_t units, struct wp_event *event);

bool wp_tally_is_zero(struct wp_tally *tally);

/* Returns false if the deadline comes first. */
bool wp_tally_wait(struct wp_tally *tally, struct wp_event *event, int64_t deadline);

enum {
	WP_CREDIT_BATCH = 256
};

static inline void wp_tally_spend_credit(struct wp_tally *tally, uint64_t *credits)
{
	if (wp_unlikely(*credits == 0)) {
		wp_tally_add(tally, WP_CREDIT_BATCH);
		*credits = WP_CREDIT_BATCH;
	}
	--*credits;
}

#endif
