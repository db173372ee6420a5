/* A worker that waits for a future or for a joinable group, and meanwhile runs what that needs. */
#ifndef WP_PATTERNS_FUTURE_WAITER_H
#define WP_PATTERNS_FUTURE_WAITER_H

#include "patterns/future/future.h"

struct wp_waiter {
	struct wp_worker *worker;
	wpool_future *future; /* NULL if it waits for the whole group */
	wpool_group *group;
	int64_t deadline;
	int error; /* -ETIMEDOUT or -EDEADLK ends the wait */

	/* The rest is set while it is in the pool's list, and so gets offers. */
	bool is_listed;
	struct cds_list_head in_waiters;
	uint64_t number, walk;
	/* Under the list's lock. */
	struct wp_task_ring offers; /* each with a reference */
	bool must_walk_again;
	_Atomic bool has_news; /* of either kind; atomic so that the waiter can spin on it */
};

/* waiter.c */

bool wp_waiter_is_done(struct wp_waiter *waiter);

/* Runs a future that the waiter has claimed. */
void wp_waiter_run(struct wp_waiter *waiter, wpool_future *future);

/* needed.c */

void wp_waiter_list(struct wp_waiter *waiter);
void wp_waiter_unlist(struct wp_waiter *waiter);

/* Acts on an offer, or walks through all that it needs, if either is due. False if neither was. */
bool wp_waiter_run_needed(struct wp_waiter *waiter);

static inline bool wp_waiter_has_news(struct wp_waiter *waiter)
{
	/* Relaxed: an offer is followed by a signal, whose ticket brings it along. */
	return atomic_load_explicit(&waiter->has_news, memory_order_relaxed);
}

#endif
