/*
 * A future's end becomes visible a moment before its group stops counting it: the thread that ends
 * it lowers the pending count afterwards, and a worker keeps the future's unit as a credit until it
 * is out of work. Whoever has waited for a group's last future must still find the group empty. So
 * the thread marks that moment, and a call that would report the group as busy first waits the
 * moment out.
 */
#ifndef WP_POOL_ENDING_H
#define WP_POOL_ENDING_H

#include "pool/worker.h"

/* Both marks are relaxed: the release that publishes the future's end follows them. */

/* For a worker between two tasks. The mark ends when it leaves the group or begins other work. */
static inline void wp_ending_begin_between_tasks(struct wp_worker *worker)
{
	atomic_store_explicit(&worker->ending_at, wp_worker_progress(worker), memory_order_relaxed);
	atomic_store_explicit(&worker->ending_group, worker->present.group, memory_order_relaxed);
}

/* For any other thread, which keeps the group's memory alive until the second call. */
static inline void wp_ending_begin(wpool_group *group)
{
	atomic_fetch_add_explicit(&group->ending, 1, memory_order_relaxed);
}

static inline void wp_ending_finish(wpool_group *group)
{
	/* Pairs with the acquire in wp_group_is_empty(): it sees the lowered count. */
	atomic_fetch_sub_explicit(&group->ending, 1, memory_order_release);
}

/* Whether the group has nothing left but futures that have ended. It waits for no task. */
bool wp_group_is_empty(wpool_group *group);

/* For a pool that has been closed, before its workers are freed: a group's waiter may be looking.
 */
void wp_ending_await_readers(wpool *pool);

#endif
