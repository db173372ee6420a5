/* A worker: one of the pool's threads. A task's context is the worker that runs it. */
#ifndef WP_POOL_WORKER_H
#define WP_POOL_WORKER_H

#include "group/group.h"
#include "pool/runner.h"
#include "queues/handle.h"

/*
 * Work of its present group that a worker keeps out of the run queues, such as part-filled chunks.
 * The worker loop advances it when no task is at hand, and has it published before the worker turns
 * to another group. So a worker never sleeps while it has any.
 */
struct wp_local_buffer {
	void (*advance)(struct wp_local_buffer *buffer);
	void (*publish)(
		struct wp_local_buffer *buffer); /* must end with wp_worker_detach_buffer() */
};

enum wp_worker_state {
	WP_NO_THREAD,
	WP_STARTING,
	WP_STOPPED,
	WP_RETIRED,     /* it runs only the tasks that are addressed to it */
	WP_STANDING_IN, /* a spare: active for as long as another worker is blocked */
	WP_ACTIVE
};

/* What a worker keeps for the group whose tasks it is running. All zero between groups. */
struct wp_present_group {
	wpool_group *group;
	uint64_t credits;
	struct wp_deque *spawns; /* the worker's deque, if the group's spawns go there */
	struct wp_local_buffer *buffer;
	struct wp_cell *free_futures;
	unsigned free_future_count;
};

struct wp_worker {
	struct wp_runner runner;

	/* Written by the worker alone, but for `state`. */
	alignas(WP_CACHE_LINE) struct wp_present_group present;
	_Atomic unsigned state;
	unsigned until_fairness, neglect_checks, high_streak, low_passed;
	int64_t neglect_checked_at;
	struct wp_handle handle;

	/* See pool/search.c. */
	unsigned last_victim, last_guest, sparse_wakes;
	int64_t woke_at;

	wp_fp_mode fp_mode; /* as its start hook left it */
	struct wp_thread_id thread_id;
};

static inline struct wp_worker *wp_worker_of(const wpool_context *context)
{
	return (struct wp_worker *)context;
}

static inline wpool_context *wp_context_of(struct wp_worker *worker)
{
	return (wpool_context *)worker;
}

/* NULL for a guest, and for NULL. */
static inline struct wp_worker *wp_worker_of_runner(struct wp_runner *runner)
{
	return runner && runner->index >= 0 ? (struct wp_worker *)runner : NULL;
}

static inline enum wp_worker_state wp_worker_state(const struct wp_worker *worker)
{
	/* Relaxed: a sleeper reads it after S3's fence, and its writer calls wp_sleep_wake(). */
	return (enum wp_worker_state)atomic_load_explicit(&worker->state, memory_order_relaxed);
}

static inline bool wp_worker_takes_any_work(const struct wp_worker *worker)
{
	return wp_worker_state(worker) >= WP_STANDING_IN;
}

/* All of these are for the worker's own thread. */

/* The worker loop. Returns once the worker is stopped. */
void wp_worker_work(struct wp_worker *worker);

/* Takes a task that is at hand: by priority, but now and then one that has waited long. */
bool wp_worker_take(struct wp_worker *worker, struct wp_task *task);

/* Takes a task from any of the next `most` run queues. Returns which, or NULL. */
struct wp_run_queue *wp_worker_sweep(struct wp_worker *worker, unsigned most, struct wp_task *task);

/* Runs or discards a task that was taken. */
void wp_worker_run(struct wp_worker *worker, const struct wp_task *task);

/* Runs fn as a task of the present group, and fails the group if it fails. It earns no credit. */
int wp_worker_call(struct wp_worker *worker, wpool_task_fn *fn, void *arg);

/* Calls run(worker, arg) in the middle of a task, as if the worker were between tasks. */
void wp_worker_nest(struct wp_worker *worker, void (*run)(struct wp_worker *worker, void *arg),
		    void *arg);

/* Makes it the present group. The caller holds one of its pending units, and will earn a credit. */
void wp_worker_enter_group(struct wp_worker *worker, wpool_group *group);

/* Publishes any local buffer and returns the credits, after which the group may be freed. */
void wp_worker_leave_group(struct wp_worker *worker);

/* Hints for an internal task that could go on for long: should it return to the worker loop? */
bool wp_worker_has_pressing_work(struct wp_worker *worker);
bool wp_worker_is_wanted_elsewhere(struct wp_worker *worker);

/* A local buffer counts as one task of the present group. */
static inline void wp_worker_attach_buffer(struct wp_worker *worker, struct wp_local_buffer *buffer)
{
	wp_pending_spend_credit(&worker->present.group->pending, &worker->present.credits);
	worker->present.buffer = buffer;
}

static inline void wp_worker_detach_buffer(struct wp_worker *worker)
{
	worker->present.buffer = NULL;
	worker->present.credits++;
}

#endif
