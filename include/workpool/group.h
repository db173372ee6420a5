/* Groups: tasks that are waited for, and that fail or are cancelled, together. */
#ifndef WORKPOOL_GROUP_H
#define WORKPOOL_GROUP_H

#include <workpool/check.h>

WPOOL_BEGIN_DECLS

typedef struct wpool_group wpool_group;

/* A nonzero result fails the group. */
typedef int wpool_task_fn(wpool_context *context, void *arg);

/* The order in which submitted tasks start. Spawned and addressed ones have no priority. */
typedef enum wpool_priority {
	WPOOL_PRIORITY_LOW = -1,
	WPOOL_PRIORITY_NORMAL = 0,
	WPOOL_PRIORITY_HIGH = 1,
} wpool_priority;

/* Zero selects each default. */
typedef struct wpool_group_options {
	size_t size;
	size_t max_queued; /* submitted tasks that may be waiting to start; 0: no limit */
	wpool_priority priority;
	bool keep_going;   /* a failure is only reported: nothing is discarded */
	bool collect;      /* keep each submitted task's status for wpool_group_collect() */
	const char *label; /* names the group's tasks in a trace; copied */

	/*
	 * Runs in place of each task that had not started at a cancel or a failure. It runs on a
	 * worker; but for a future, a delayed task or a task of a group with its own queue, it may
	 * run within the call that cancels.
	 */
	void (*on_discard)(wpool_task_fn *fn, void *arg, void *discard_arg);
	void *discard_arg;

	/*
	 * With either of these the group has its own queue, oldest first, for submitted and spawned
	 * tasks alike. Its cancel then waits behind no other group's tasks. It takes no addressed
	 * tasks.
	 */
	unsigned max_running; /* 0: no limit; 1: one at a time, in order, on any worker */
	bool joinable;        /* a task may wait for the group, and meanwhile runs only its work */
	char reserved[3];     /* must be 0 */
} wpool_group_options;

#define WPOOL_GROUP_OPTIONS_INIT WPOOL_SIZED(wpool_group_options)

/* Zero is not the default of every field, so options that did not start from the macro are refused.
 */
typedef struct wpool_submit_options {
	size_t size;
	int64_t timeout_ns;  /* how long to wait for room; initially WPOOL_FOREVER */
	int64_t worker;      /* the only worker that may run the task; initially WPOOL_ANY_WORKER */
	int64_t delay_ns;    /* the task joins its queue only after this time; initially 0 */
	uint64_t from_macro; /* private */
} wpool_submit_options;

#define WPOOL_FROM_MACRO UINT64_C(0x77706f6f6c) /* private */

/* clang-format off */
#define WPOOL_SUBMIT_OPTIONS_INIT \
	{sizeof(wpool_submit_options), WPOOL_FOREVER, WPOOL_ANY_WORKER, 0, WPOOL_FROM_MACRO}
/* clang-format on */

/* A submitted task that has ended. */
typedef struct wpool_completion {
	wpool_task_fn *fn;
	void *arg;
	int status;     /* what it returned, or -ECANCELED if it was discarded */
	bool discarded; /* it never ran */
} wpool_completion;

/*
 * Make an empty group. NULL options select the defaults.
 *
 * Threads:   any, tasks included.
 * Ownership: the caller destroys *group. The options are copied.
 * Blocks:    only in the allocator.
 *
 * Returns 0, -EINVAL or -ENOMEM; with `collect`, also -EMFILE or -ENFILE.
 */
WPOOL_API int wpool_group_create(wpool_group **group, wpool *pool,
				 const wpool_group_options *options);

/*
 * Wait for the group's tasks, then free it, with any completions not collected. NULL is ignored.
 *
 * Threads: any, once no other thread is waiting on the group or can begin a call on it.
 * Blocks:  until the group is empty.
 *
 * Returns 0 whatever the tasks returned, or -EDEADLK if the group is busy and the caller may not
 * wait for it.
 */
WPOOL_API int wpool_group_destroy(wpool_group *group);

/*
 * Free the group once it is empty, which may be now. Its tasks still run, and can still add to it.
 * NULL is ignored.
 *
 * Threads: any, its own tasks included, once no other thread is waiting on the group or can begin
 *          a call on it from outside those tasks.
 * Blocks:  never for a task. Never fails.
 */
WPOOL_API void wpool_group_release(wpool_group *group);

/*
 * Queue fn(context, arg). An accepted task runs exactly once, never on the caller's stack, or is
 * discarded exactly once. A refused one does neither.
 *
 * The tasks that one thread submits to one group are taken in that order, on WPOOL_DISTRIBUTED and
 * WPOOL_CENTRAL and on any pool of one worker. So a task may wait for one that was submitted
 * earlier.
 *
 * Threads:   any, tasks included.
 * Ownership: arg must stay valid until the task has run or been discarded.
 * Blocks:    briefly on a queue's lock; and, outside the pool, while the group is at max_queued.
 *
 * Returns 0; -ECANCELED if the group has failed or been cancelled; -EAGAIN if it is at max_queued
 * and the caller is a task of its pool; -ESHUTDOWN after wpool_destroy(); -EINVAL; or -ENOMEM.
 */
WPOOL_API int wpool_submit(wpool_group *group, wpool_task_fn *fn, void *arg);

/*
 * wpool_submit() for the function type of other C pools, with the same threads, ownership, blocking
 * and results. The task's status is 0. on_discard and completions get fn cast to wpool_task_fn *.
 */
WPOOL_API int wpool_post(wpool_group *group, void (*fn)(void *arg), void *arg);

/*
 * wpool_submit() with options; NULL selects the defaults. Tasks that one thread addresses to one
 * worker start in the order sent.
 *
 * A delayed task never starts early. Meanwhile it counts towards max_queued, and the group's wait
 * covers it. A cancel discards it at once, and so does wpool_destroy(). To repeat, a task submits
 * itself again.
 *
 * Also returns -EAGAIN if there is no room and the timeout is 0, -ETIMEDOUT if none came in time,
 * and -EINVAL for a negative delay, for a worker that the pool has never had, or for any worker if
 * the group has its own queue.
 */
WPOOL_API int wpool_submit_with(wpool_group *group, wpool_task_fn *fn, void *arg,
				const wpool_submit_options *options);

/*
 * Queue fn(context, arg) in the running task's own group. This is the fastest way to make a task.
 * It is accepted even after a cancel or a failure, and then discarded.
 *
 * Threads:   the task's thread.
 * Ownership: as for wpool_submit().
 * Blocks:    never for room. It takes a queue's lock briefly, except on WPOOL_DISTRIBUTED in a
 *            group without its own queue.
 *
 * Returns 0, or -EINVAL or -ENOMEM, which also fail the group.
 */
WPOOL_API int wpool_spawn(wpool_context *context, wpool_task_fn *fn, void *arg);

/*
 * Wait until the group is empty: its tasks, and all that they made, have run or been discarded.
 * The library then no longer touches their arguments.
 *
 * After a cancel or a failure a group takes no more tasks. With keep_going, a failure leaves it
 * usable, and is forgotten at the first submit after a wait has reported it.
 *
 * Threads: any number outside the pool, which run no tasks. If the group is joinable, also the
 *          pool's tasks, which meanwhile run its tasks, its futures and their prerequisites.
 * Blocks:  yes.
 *
 * Returns 0; the first nonzero result of a task; or -ECANCELED after a cancel. -EDEADLK means that
 * the wait was refused: the caller is a task of the pool and the group is not joinable, or is its
 * own; the caller is a guest; or it is out of stack, as for wpool_future_wait(). So that it has no
 * other meaning, a task's own -EDEADLK is reported as -ECANCELED.
 */
WPOOL_API int wpool_group_wait(wpool_group *group);

/*
 * wpool_group_wait() for at most timeout_ns; 0 only looks.
 *
 * Returns 0 if the group is empty, and stores what wpool_group_wait() would return in *status,
 * unless that is NULL. Otherwise tasks may still be running: -ETIMEDOUT, -EDEADLK or -EINVAL.
 */
WPOOL_API int wpool_group_wait_for(wpool_group *group, int64_t timeout_ns, int *status);

/*
 * Discard the tasks that have not started, and refuse new ones. Futures, delayed tasks and the
 * tasks in a group's own queue go at once; other tasks go as the workers come to them. Running
 * tasks go on, and can ask wpool_cancelled().
 *
 * Threads: any, tasks included, but no signal handler.
 * Blocks:  never for a task. Never fails.
 */
WPOOL_API void wpool_group_cancel(wpool_group *group);

/* Whether the task's group was cancelled or failed. The task's thread; never blocks or fails. */
WPOOL_API bool wpool_cancelled(const wpool_context *context);

/*
 * The task's group, or NULL in a worklist's callback. The task's thread; never blocks or fails.
 */
WPOOL_API wpool_group *wpool_group_of(const wpool_context *context);

/*
 * Get a descriptor that is readable exactly while there are completions to collect.
 *
 * Threads:   any.
 * Ownership: the group's. Watch it, but do not read, write or close it.
 * Blocks:    never.
 *
 * Returns 0, or -EINVAL if the group was made without `collect`.
 */
WPOOL_API int wpool_group_fd(const wpool_group *group, int *fd);

/*
 * Take up to `capacity` completions, in the order in which the tasks ended, and store how many in
 * *count. Under edge-triggered polling, repeat until that is less than the capacity.
 *
 * Threads: any.
 * Blocks:  briefly on a lock; never for a task.
 *
 * Returns 0, or -EINVAL if the group was made without `collect`.
 */
WPOOL_API int wpool_group_collect(wpool_group *group, wpool_completion *completions,
				  size_t capacity, size_t *count);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK
#define wpool_spawn(context, ...) wpool_spawn(WPOOL_CONTEXT_(context), __VA_ARGS__)
#define wpool_cancelled(context) wpool_cancelled(WPOOL_CONTEXT_(context))
#define wpool_group_of(context) wpool_group_of(WPOOL_CONTEXT_(context))
#endif

#endif
