/* A runner is a thread that runs a pool's work, and so has forks: a worker, or a guest. */
#ifndef WP_POOL_RUNNER_H
#define WP_POOL_RUNNER_H

#include "deque/fork_stack.h"
#include "observe/trace.h"
#include "sleep/wait.h"

/* See pool/share.c. */
struct wp_eagerness {
	unsigned window, left;
	int64_t window_began;
};

/* See pool/check.c. */
struct wp_checks {
	wpool_misuse_fn *stop; /* NULL unless this thread has run code built with WPOOL_CHECK */
	const char **places;   /* where the fork at each depth was made */
	size_t capacity;
};

struct wp_runner {
	struct wp_fork_stack forks;

	alignas(WP_CACHE_LINE) wpool *pool;
	unsigned id; /* see wp_pool_runner() */
	int index;   /* -1 for a guest */
	void *data;
	struct wp_runner *outer; /* what this thread is in another pool, if it is a guest */

	/* For its own thread, but that others read the statistics. */
	alignas(WP_CACHE_LINE) struct wp_activity activity;
	struct wp_eagerness eagerness;
	uint64_t random;
	struct wp_scratch *scratch;
	struct wp_crew *first_crew, *crew; /* the second is the innermost that has a job */
	unsigned loops_and_steals;         /* that it is inside; see patterns/loop/participants.c */
	struct wp_checks checks;
	struct wp_trace_log trace;

	/* While it sleeps in a join: the fork that it waits for. Its waker clears this. */
	alignas(WP_CACHE_LINE) _Atomic(const wpool_cursor *) asleep_for;
	struct wp_event event;

	/* Its sleep in a wait, for wp_runner_is_stalled(). */
	_Atomic uint32_t ticket;
	_Atomic uint64_t waits;
};

extern WP_THREAD_LOCAL struct wp_runner *wp_this_runner WP_HIDDEN;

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

static inline struct wp_runner *wp_runner_of(struct wp_fork_stack *forks)
{
	return wp_container_of(forks, struct wp_runner, forks);
}

static inline struct wp_runner *wp_runner_at(const wpool_cursor *at)
{
	return wp_runner_of(wp_forks_of(at));
}

/* A runner on the caller's stack, which no other thread knows: all that it does is serial. */
static inline bool wp_runner_is_alone(const struct wp_runner *runner)
{
	return !runner->forks.memory;
}

/* The rest are for the runner's own thread, unless they say otherwise. */

/* A frame above the runner's present one. */
static inline struct wp_frame wp_runner_new_frame(struct wp_runner *runner, wpool_group *group,
						  wp_fp_mode fp_mode)
{
	struct wp_frame *parent = wp_forks_frame(&runner->forks);
	return (struct wp_frame){
		.group = group, .fp_mode = fp_mode, .parent = parent, .level = parent->level + 1};
}

/* Calls fn in that frame and its floating-point mode. */
uintptr_t wp_runner_call(struct wp_runner *runner, struct wp_frame *frame, wpool_fork_fn *fn,
			 uintptr_t arg);

/* wp_wait() in the pool's table. It chooses whether to spin, and counts the time as waiting. */
bool wp_runner_wait(struct wp_runner *runner, struct wp_wait *wait);

/* Sleeps on a runner's own event, in a wait that it has begun. False once the time is up. */
bool wp_runner_sleep(struct wp_event *event, uint32_t ticket, int64_t deadline);

/* These enclose a wait, for the statistics. The second takes what the first returned. */
enum wp_phase wp_runner_begin_wait(struct wp_runner *runner);
void wp_runner_end_wait(struct wp_runner *runner, enum wp_phase before);

/* Any thread. Whether it sleeps in a wait that only another can end. *waits changes if it wakes. */
bool wp_runner_is_stalled(struct wp_runner *runner, uint64_t *waits);

/* A zeroed cache line for each worker, or NULL. It must be zeroed again when it is returned. */
void *wp_runner_borrow_lines(struct wp_runner *runner);
void wp_runner_return_lines(struct wp_runner *runner, void *lines);

/* check.c: reports a fork at `at` that a function has left live. */
void wp_runner_report_unjoined(struct wp_runner *runner, const wpool_cursor *at);

static inline void wp_runner_check_joined(struct wp_runner *runner, wpool_cursor *at)
{
	if (wp_unlikely(runner->checks.stop != NULL))
		wp_runner_report_unjoined(runner, at);
}

#endif
