/*
 * How paths follow tasks and forks from thread to thread, while a trace is on. The hot paths only
 * test a flag and come here. patterns/traced.h does the same for the patterns.
 */
#ifndef WP_POOL_TRACED_H
#define WP_POOL_TRACED_H

#include "observe/slice.h"
#include "pool/worker.h"

struct wp_stolen_fork;

/* Lets whoever starts a task say where its path begins, and learn where it ended. */
struct wp_task_timing {
	struct wp_path path;
	int64_t began, ended; /* 0 unless its event was kept */
};

/* traced_tasks.c */

/* Runs the runner's innermost slice from the end of that path, and has its forks timed. */
void wp_path_go_on(struct wp_runner *runner, const struct wp_path *from);

/*
 * For any thread that enters the library, and then leaves it: stops its path and returns that, and
 * lets it go on from there or from a longer one. A slice that was stopped already stays so.
 */
struct wp_pause {
	struct wp_path path;
	struct wp_runner *runner; /* NULL for an outside thread */
	bool was_running;
};
struct wp_pause wp_path_pause(wpool *pool, struct wp_runner *runner);
void wp_path_resume(wpool *pool, const struct wp_pause *pause, bool has_queued_work);

/* These enclose a submit or a spawn, which queues fn and arg with these flags in place of its own.
 */
struct wp_traced_making {
	wpool_task_fn *fn;
	void *arg;
	uintptr_t flags;
	wpool *pool;
	struct wp_pause maker;
};
struct wp_traced_making wp_making_begin(wpool_group *group, wpool_task_fn *fn, void *arg,
					int64_t delay);
void wp_making_end(struct wp_traced_making *making, bool was_queued);

/* Any thread. The first joins the paths of all the group's ended tasks, and the second adds one. */
void wp_path_follow_group(struct wp_path *path, wpool_group *group);
void wp_path_end_in_group(const struct wp_path *path, wpool_group *group);

/* wp_worker_run() for a task that is in an envelope. */
void wp_worker_run_enveloped(struct wp_worker *worker, const struct wp_task *task);

/* Calls a task of the present group in a slice. */
int wp_worker_call_traced(struct wp_worker *worker, wpool_task_fn *fn, void *arg);

/* wp_runner_call() in a slice that starts stopped. */
uintptr_t wp_runner_call_traced(struct wp_runner *runner, struct wp_frame *frame, const char *label,
				wpool_fork_fn *fn, uintptr_t arg);

/* The time since the slice last started to run is of work that more workers might share. */
static inline void wp_slice_may_divide(struct wp_trace_log *log)
{
	if (log->open)
		log->open->certainty = WP_UNCERTAIN;
}

/* traced_forks.c: in place of wp_runner_share(), of wpool_join_slow(), and of a thief's call. */

void wp_fork_traced(struct wp_runner *runner, wpool_cursor *at);
bool wp_join_traced(struct wp_runner *runner, wpool_cursor *at);
uintptr_t wp_run_fork_traced(struct wp_runner *runner, struct wp_stolen_fork *fork);

#endif
