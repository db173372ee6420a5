/* How the library's own code queues tasks. Each of these returns false if there is no memory. */
#ifndef WP_POOL_SUBMIT_H
#define WP_POOL_SUBMIT_H

#include "pool/worker.h"

/* Newest first is the sender's deque, where there is one. Otherwise a task goes behind the others.
 */
enum wp_order {
	WP_NEWEST_FIRST,
	WP_OLDEST_FIRST
};

/* In all of these, `sender` is the calling thread's worker in the pool, or NULL. */

bool wp_queue_internal(wpool *pool, struct wp_worker *sender, enum wp_priority priority,
		       wpool_task_fn *fn, void *arg);

/* Queues a submitted task that is counted as pending, for worker `to` or for WPOOL_ANY_WORKER. */
bool wp_queue_task(wpool_group *group, struct wp_worker *sender, int to,
		   const struct wp_task *task);

/* Adds a place to an invitation, which cannot fail. Returns the hint for the call below. */
unsigned wp_invite(wpool *pool, struct wp_worker *sender, enum wp_lane lane,
		   struct wp_invitation *invitation);

/* Sees to it that a worker looks for work which any worker may take, also on a static pool. */
void wp_notify_anyone(wpool *pool, unsigned hint);

/*
 * Queue a task of the present group, as wpool_spawn() does, but without failing the group. `to` is
 * a worker to address, or WPOOL_ANY_WORKER.
 */
bool wp_worker_spawn(struct wp_worker *worker, wpool_task_fn *fn, void *arg);
bool wp_worker_send(struct wp_worker *worker, int to, wpool_task_fn *fn, void *arg);

/*
 * Takes the newest or the oldest task back out of the worker's deque, if `accept` returns true for
 * it. A task of the present group is then no longer pending.
 */
bool wp_worker_take_back(struct wp_worker *worker, enum wp_order end,
			 bool (*accept)(const struct wp_task *task, void *arg), void *arg,
			 struct wp_task *task);

/* Tasks that this worker has carried between run queues were out of sight for a moment. */
void wp_worker_notify_after_moves(struct wp_worker *worker);

static inline void wp_worker_notify_of_moves(struct wp_worker *worker)
{
	if (wp_unlikely(worker->handle.moved))
		wp_worker_notify_after_moves(worker);
}

#endif
