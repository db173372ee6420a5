/*
 * A group's pending count: how many of its tasks are unfinished.
 *
 * Whoever brings it to zero may not touch it again, for a waiter can free it at once. So the count
 * and the number of waiters share one word, and waiters sleep in the pool's table, with the
 * count's address as their key.
 *
 * A worker seldom writes that word, because it holds credits: units that are counted but stand for
 * no task. A spawn spends one, a finished task earns one, and the worker returns the rest before it
 * idles or changes group.
 */
#ifndef WP_GROUP_PENDING_H
#define WP_GROUP_PENDING_H

#include "os/cpu.h"
#include "sleep/wait.h"

/* The bits below these count waiters: as many as Linux can have threads. */
#define WP_PENDING_RELEASED (UINT64_C(1) << 23)
#define WP_PENDING_UNIT (UINT64_C(1) << 24)

struct wp_pending {
	_Atomic uint64_t word;
};

/* Relaxed: the task is published after this, and by a release. */
static inline void wp_pending_add(struct wp_pending *pending, uint64_t units)
{
	atomic_fetch_add_explicit(&pending->word, units * WP_PENDING_UNIT, memory_order_relaxed);
}

/* Returns true if it reached zero after a release, and the caller must free the group. */
bool wp_pending_drop(struct wp_pending *pending, uint64_t units, struct wp_wait_table *waits);

bool wp_pending_is_zero(struct wp_pending *pending);

/* A wait's `announce`: while a waiter is counted, reaching zero wakes the key. */
void wp_pending_count_waiter(void *pending, bool sleeps);

/* Returns false if the deadline comes first. */
bool wp_pending_wait(struct wp_pending *pending, struct wp_wait_table *waits, int64_t deadline,
		     bool may_spin);

enum {
	WP_CREDIT_BATCH = 256
};

static inline void wp_pending_spend_credit(struct wp_pending *pending, uint64_t *credits)
{
	if (wp_unlikely(*credits == 0)) {
		wp_pending_add(pending, WP_CREDIT_BATCH);
		*credits = WP_CREDIT_BATCH;
	}
	--*credits;
}

#endif
