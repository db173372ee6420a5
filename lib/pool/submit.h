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

/* Queues an internal task. `sender` is the calling thread's worker in this pool, or NULL. */
bool wp_post(wpool *pool, struct wp_worker *sender, enum wp_priority priority, enum wp_order order,
	     wpool_task_fn *fn, void *arg);

/* Its two halves, for a caller that holds a lock. The first returns NULL without memory. */
struct wp_run_queue *wp_place(wpool *pool, struct wp_worker *sender, enum wp_priority priority,
			      enum wp_order order, const struct wp_task *task);
void wp_notify(wpool *pool, struct wp_worker *sender, const struct wp_run_queue *queue);

/* The run queue that this thread's tasks enter while it is outside the pool, as a hint. */
unsigned wp_entry_hint(wpool *pool);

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
