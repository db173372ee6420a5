/* A runner is a thread that runs a pool's work, and so has forks: a worker, or a guest. */
#ifndef WP_POOL_RUNNER_H
#define WP_POOL_RUNNER_H

#include "deque/fork_stack.h"
#include "os/event.h"
#include "os/thread.h"

struct wp_runner {
	struct wp_fork_stack forks; /* its scope is the group that the work came from, or NULL */

	alignas(WP_CACHE_LINE) wpool *pool;
	unsigned id; /* see wp_pool_runner() */
	int index;   /* -1 for a guest */
	void *data;
	struct wp_runner *outer; /* what this thread is in another pool, if it is a guest */
	_Atomic uint64_t forks_taken, forks_helped;

	/* Those whose forks it has taken sleep here, until it finishes one or has some to share. */
	alignas(WP_CACHE_LINE) _Atomic unsigned joiners;
	struct wp_event progress;
};

extern WP_THREAD_LOCAL struct wp_runner *wp_this_runner __attribute__((visibility("hidden")));

/* The memory must be zeroed. Returns 0 or a negative errno value; either way it is destroyed. */
int wp_runner_init(struct wp_runner *runner, wpool *pool, unsigned id, int index);
void wp_runner_destroy(struct wp_runner *runner);

/* What the calling thread is in that pool, or NULL if it is outside. */
static inline struct wp_runner *wp_runner_in(const wpool *pool)
{
	struct wp_runner *runner = wp_this_runner;
	while (runner && runner->pool != pool)
		runner = runner->outer;
	return runner;
}

static inline struct wp_runner *wp_runner_at(const wpool_cursor *at)
{
	return wp_container_of(wp_forks_of(at), struct wp_runner, forks);
}

/* Shares the runner's forks up to `at`, and wakes whoever should take them. */
void wp_runner_share(struct wp_runner *runner, wpool_cursor *at);

/* Runs a fork that this runner has taken, and hands the result back. */
void wp_runner_run_fork(struct wp_runner *runner, const struct wp_taken_fork *fork);

/* Waits until a thief has finished the fork at `at`, and helps with its descendants. */
void wp_runner_await_fork(struct wp_runner *runner, wpool_cursor *at);

/* How long one thief has seen forks stay private. Starts as zero. */
struct wp_patience {
	int64_t asked_at;
	bool exhausted;
};

/* Takes the victim's oldest fork. A private one is asked for, and forced once patience ends. */
bool wp_runner_take_fork(struct wp_runner *runner, struct wp_runner *victim,
			 const wpool_cursor *awaited, struct wp_patience *patience,
			 struct wp_taken_fork *fork);

#endif
