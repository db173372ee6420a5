/* A worker: one of the pool's threads. A task's context is the worker that runs it. */
#ifndef WP_POOL_WORKER_H
#define WP_POOL_WORKER_H

#include "os/sanitizer.h"
#include "pool/group.h"
#include "pool/runner.h"
#include "pool/sleep.h"
#include "pool/trace.h"
#include "queues/handle.h"

/*
 * Work of its present group that a worker keeps out of the run queues, such as part-filled chunks.
 * The worker loop advances it when no task is at hand, and has it published before the worker turns
 * to another group. So a worker never sleeps on it.
 */
struct wp_local_buffer {
	void (*advance)(struct wp_local_buffer *local_buffer);
	void (*publish)(
		struct wp_local_buffer *local_buffer); /* must end with wp_worker_detach_buffer() */
};

enum wp_phase {
	WP_WORKING,
	WP_SEARCHING,
	WP_ASLEEP,
	WP_PHASES
};

/* What a resize or the end of the pool asks of a worker. */
enum wp_state {
	WP_STARTING,
	WP_RETIRED,
	WP_ACTIVE,
	WP_STOPPED
};

struct wp_worker {
	struct wp_runner runner;

	/* Written by the worker alone, but for `state`. */
	alignas(WP_CACHE_LINE) wpool_group *group; /* whose credits it holds */
	uint64_t credits;
	struct wp_local_buffer *local_buffer;
	_Atomic unsigned state;
	unsigned until_turn, turns, urgent_streak, deferred_passed;
	int64_t neglect_checked_at;
	_Atomic uint64_t tasks_run, tasks_discarded, tasks_addressed, sleeps;
	struct wp_handle handle;
	_Atomic uint64_t
		phase_since; /* the time, times WP_PHASE_BASE, plus the phase; 0: no thread */
	_Atomic uint64_t time_in[WP_PHASES];
	struct wp_trace_log trace;

	pthread_t thread;
	int start_status;
};

#define WP_PHASE_BASE 4

static inline struct wp_worker *wp_worker_of(const wpool_context *context)
{
	return (struct wp_worker *)context;
}

static inline wpool_context *wp_context_of(struct wp_worker *worker)
{
	return (wpool_context *)worker;
}

static inline enum wp_state wp_worker_state(const struct wp_worker *worker)
{
	/* Relaxed: a sleeper reads it after S1's fence, and its writer calls wp_sleep_wake(). */
	return (enum wp_state)atomic_load_explicit(&worker->state, memory_order_relaxed);
}

/* All of these are for the worker's own thread. */

/* The worker loop. Returns once the worker is dismissed. */
void wp_worker_work(struct wp_worker *worker);

/* Takes a task that is at hand, by priority and with a turn for the old ones. */
bool wp_worker_take(struct wp_worker *worker, struct wp_task *task);

/* Takes a task from any run queue that the links lead to. */
bool wp_worker_sweep(struct wp_worker *worker, struct wp_task *task);

/* Runs or discards a task that was taken. */
void wp_worker_run(struct wp_worker *worker, const struct wp_task *task);

/* Runs part of a local buffer as a task of the present group, without queueing it. */
void wp_worker_run_buffered(struct wp_worker *worker, wpool_task_fn *fn, void *arg);

/* Publishes any local buffer and returns the credits, after which the group may be freed. */
void wp_worker_leave_group(struct wp_worker *worker);

/* A local buffer counts as one task of the present group. */
static inline void wp_worker_attach_buffer(struct wp_worker *worker,
					   struct wp_local_buffer *local_buffer)
{
	wp_pending_spend_credit(&worker->group->pending, &worker->credits);
	worker->local_buffer = local_buffer;
}

static inline void wp_worker_detach_buffer(struct wp_worker *worker)
{
	worker->local_buffer = NULL;
	worker->credits++;
}

/*
 * Queue a task of the present group, as wpool_spawn() does, but without failing the group. `to` is
 * a worker to address, or WPOOL_ANY_WORKER. Returns false if there is no memory.
 */
bool wp_worker_spawn(struct wp_worker *worker, wpool_task_fn *fn, void *arg);
bool wp_worker_send(struct wp_worker *worker, int to, wpool_task_fn *fn, void *arg);

/* Moves the worker's clock on. Returns how long the phase that ended had lasted. */
int64_t wp_worker_enter_phase(struct wp_worker *worker, enum wp_phase phase);

#endif
