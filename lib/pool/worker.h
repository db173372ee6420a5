/* A worker: one of the pool's threads. A task's context is the worker that runs it. */
#ifndef WP_POOL_WORKER_H
#define WP_POOL_WORKER_H

#include "group/group.h"
#include "pool/runner.h"
#include "pool/turns.h"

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
	struct wp_cell *free_cells;
	unsigned free_cell_count, refill;
};

/* The seats of crews to which a worker means to come back, the one that it left first in front. */
struct wp_left_seats {
	unsigned count;
	struct {
		struct wp_seat *seat;
		uint64_t offer;
	} each[4];
	uint64_t resumed; /* the offer of the one to which it is on its way */
};

struct wp_worker {
	struct wp_runner runner;

	/* Written by the worker alone, but for `state`. */
	alignas(WP_CACHE_LINE) struct wp_present_group present;
	_Atomic unsigned state;
	unsigned nesting; /* the waits inside which it is running a task */
	struct wp_turns turns;
	struct wp_handle handle;
	_Atomic uint64_t free_at;   /* see wp_worker_is_free() */
	_Atomic uint64_t ending_at; /* see pool/ending.h */
	_Atomic(const wpool_group *) ending_group;

	struct wp_left_seats left_seats;

	/* See pool/search.c. */
	unsigned last_victim, last_guest, sparse_wakes;
	int64_t woke_at;
	uint64_t stack_given_back_at; /* its progress then */

	unsigned dead_entries, sweeps;    /* see patterns/future/queued.c */
	uintptr_t stack_end, stack_limit; /* past the second, a wait starts no task */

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

/* It changes whenever the worker begins a task, a discard or a stolen fork. Any thread. */
static inline uint64_t wp_worker_progress(const struct wp_worker *worker)
{
	const struct wp_activity *activity = &worker->runner.activity;
	return wp_read_count(&activity->tasks_run) + wp_read_count(&activity->tasks_discarded) +
	       wp_read_count(&activity->forks_taken);
}

/* Whether it has run out of work, and has begun none since. Any thread. */
static inline bool wp_worker_is_free(const struct wp_worker *worker)
{
	/* Pairs with the release in wp_worker_mark_busy(). */
	return atomic_load_explicit(&worker->free_at, memory_order_acquire) ==
	       wp_worker_progress(worker);
}

/* All of these are for the worker's own thread. */

/* Relaxed: the release that ends the worker's last work comes after it, and publishes it. */
static inline void wp_worker_mark_free(struct wp_worker *worker)
{
	atomic_store_explicit(&worker->free_at, wp_worker_progress(worker), memory_order_relaxed);
}

static inline void wp_worker_mark_busy(struct wp_worker *worker)
{
	/* Pairs with the acquire in wp_worker_is_free(): a team sees that the worker has joined it.
	 */
	atomic_store_explicit(&worker->free_at, UINT64_MAX, memory_order_release);
}

/* Relaxed: a worker that misses a change takes one more other task, or looks before it sleeps. */
static inline bool wp_worker_may_have_urgent_work(const struct wp_worker *worker)
{
	return atomic_load_explicit(&worker->handle.network->urgent, memory_order_relaxed) > 0;
}

/* The worker loop. Returns once the worker is stopped. */
void wp_worker_work(struct wp_worker *worker);

/* Takes a task that is at hand, in the order of pool/turns.h. */
bool wp_worker_take(struct wp_worker *worker, struct wp_task *task);

/* Takes a task from any of the next `most` run queues. Returns which, or NULL. */
struct wp_run_queue *wp_worker_scan(struct wp_worker *worker, unsigned most, struct wp_task *task);

/* Runs or discards a task that was taken. */
void wp_worker_run(struct wp_worker *worker, const struct wp_task *task);

/* Runs fn as a task of the present group, and fails the group if it fails. It earns no credit. */
int wp_worker_call(struct wp_worker *worker, wpool_task_fn *fn, void *arg);

/* Whether more than an eighth of the stack is left, as the next call needs. */
bool wp_worker_can_nest(const struct wp_worker *worker);

/* Calls run(worker, arg) in the middle of a task, as if the worker were between tasks. */
void wp_worker_nest(struct wp_worker *worker, void (*run)(struct wp_worker *worker, void *arg),
		    void *arg);

/* Makes it the present group. The caller holds one of its pending units, and will earn a credit. */
void wp_worker_enter_group(struct wp_worker *worker, wpool_group *group);

/* Publishes any local buffer and returns the credits, after which the group may be freed. */
void wp_worker_leave_group(struct wp_worker *worker);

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
