/*
 * Futures: tasks that start after other tasks, and that can be waited for one by one.
 *
 * A future belongs to a group, whose wait covers it and whose options apply to it. It is discarded,
 * with the result -ECANCELED, if it or its group is cancelled or if a prerequisite does not
 * succeed. The group's on_discard then runs at once, on the thread that caused it. But after a task
 * has failed inside a wait, and once calls of on_discard nest 8 deep, that call is left to a worker
 * or to a waiter that needs it. A discard does not fail the future's group, unless there was no
 * memory to queue the future: the group then fails with -ENOMEM.
 *
 * A future that is made outside the pool and is ready at once is in order with that thread's
 * submits. Others run newest first, as spawns do. All that a future of high priority needs gets
 * that priority.
 */
#ifndef WORKPOOL_FUTURE_H
#define WORKPOOL_FUTURE_H

#include <workpool/group.h>

WPOOL_BEGIN_DECLS

typedef struct wpool_future wpool_future;

/*
 * Queue fn(context, arg) in the group, to start once all of `after` have returned 0. These may be
 * waiting, running or finished, in any group of the same pool.
 *
 * Threads:   any, tasks included.
 * Ownership: the caller releases *future; pass NULL if you need no handle. The array is not kept,
 *            and its handles may be released at once. arg is as for wpool_submit().
 * Blocks:    as wpool_submit() does. A future counts towards max_queued until it starts.
 *
 * Returns what wpool_submit() does; -EINVAL also for a group with max_running.
 */
WPOOL_API int wpool_async(wpool_future **future, wpool_group *group, wpool_task_fn *fn, void *arg,
			  wpool_future *const *after, size_t after_count);

/*
 * Wait until the future has ended. The library then no longer touches its argument.
 *
 * Threads: any number. A worker of its pool meanwhile runs the future and its prerequisites, and
 *          nothing else. Any other thread runs nothing.
 * Blocks:  yes.
 *
 * Returns the task's result, or -ECANCELED if it was discarded. -EDEADLK means that the wait was
 * refused: it needs a future that is itself waiting for this call, lower on the same thread's
 * stack; the caller is a guest of the pool; or it would have to start a task with less than an
 * eighth of its stack left, and that task stays queued. A task's own -EDEADLK is reported as
 * -ECANCELED.
 */
WPOOL_API int wpool_future_wait(wpool_future *future);

/*
 * wpool_future_wait() for at most timeout_ns; 0 only looks. A worker checks the time between tasks.
 *
 * Returns 0 if the future has ended, and stores its result in *status unless that is NULL.
 * Otherwise -ETIMEDOUT, -EDEADLK or -EINVAL.
 */
WPOOL_API int wpool_future_wait_for(wpool_future *future, int64_t timeout_ns, int *status);

/*
 * Discard the future, and all that depend on it, unless it has started.
 *
 * Threads: any, tasks included, but no signal handler.
 * Blocks:  never for a task.
 *
 * Returns true if it will never run, and false if it is running or has run.
 */
WPOOL_API bool wpool_future_cancel(wpool_future *future);

/*
 * Give up the handle. The task goes on. A handle may outlive its group and its pool. NULL is
 * ignored.
 *
 * Threads: any, once no other thread uses the handle.
 * Blocks:  briefly on a lock. Never fails.
 */
WPOOL_API void wpool_future_release(wpool_future *future);

/*
 * Make a promise: a future without a task, for a reply or an I/O event. The group is not empty
 * until it is completed. One that nobody can complete any more is cancelled, so that no wait hangs:
 * when its handle is released, when its group fails or is cancelled, and when wpool_destroy() finds
 * that no task can go on.
 *
 * Threads:   any, tasks included.
 * Ownership: the caller releases *future, after completing it.
 * Blocks:    briefly on a lock.
 *
 * Returns 0; -ECANCELED if the group has failed or been cancelled; -ESHUTDOWN; -EINVAL; or -ENOMEM.
 */
WPOOL_API int wpool_promise_create(wpool_future **future, wpool_group *group);

/*
 * End a promise, as if a task had returned `status`.
 *
 * Threads: any, tasks included, but no signal handler.
 * Blocks:  briefly on a queue's lock.
 *
 * Returns 0; -ECANCELED if it was cancelled; -EALREADY if it was completed; or -EINVAL.
 */
WPOOL_API int wpool_promise_complete(wpool_future *future, int status);

WPOOL_END_DECLS

#endif
