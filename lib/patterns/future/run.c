/* Running a future, from its entry or for a waiter. */
#include "patterns/future/future.h"

/* The futures that this thread is running, each inside a wait of the next. */
struct running {
	wpool_future *future;
	const struct running *below;
};

static WP_THREAD_LOCAL const struct running *innermost_running;

bool wp_future_runs_below(const wpool_future *future,
			  bool (*test)(wpool_future *running, void *arg), void *arg)
{
	for (const struct running *running = innermost_running; running; running = running->below)
		if (running->future == future || (test && test(running->future, arg)))
			return true;
	return false;
}

static wp_always_inline int call_future(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	wpool_task_fn *fn = future->fn;
	void *arg = future->arg;
	struct running running = {future, innermost_running};
	innermost_running = &running;
	wp_count(&worker->runner.activity.tasks_dependent, future->edge_count > 0);
	if (group->tracks)
		wp_group_leave_queue(group);
	int status;
	if (wp_trace_is_on(&worker->runner.trace)) {
		status = wp_future_call_traced(future, worker);
	} else {
		future->trail = 0;
		status = wp_worker_call(worker, fn, arg);
	}
	innermost_running = running.below;
	if (group->completions)
		wp_completions_add(group->completions, (wpool_completion){fn, arg, status, false});
	return status;
}

/* For a future that the worker has claimed. Returns a successor that it has claimed, or NULL. */
static wp_always_inline wpool_future *run_claimed(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	struct wp_aftermath aftermath = {
		.worker = worker, .between_tasks = true, .defers_discards = worker->nesting > 0};
	wp_racy_point(WP_BEFORE_RUNNING_FUTURE);
	if (group != worker->present.group || wp_under_tsan())
		wp_worker_enter_group(worker, group);
	if (wp_unlikely(wp_future_state(future) & WP_DISCARDED)) {
		wp_future_discard(future, &aftermath);
	} else {
		int status = call_future(future, worker);
		aftermath.may_go_on = worker->nesting == 0 && !wp_group_is_stopped(group);
		wp_future_end(future, status, &aftermath);
	}
	if (wp_unlikely(aftermath.doomed != NULL))
		wp_discard_doomed(&aftermath);
	return aftermath.next;
}

static bool claim_runnable(wpool_future *future)
{
	wp_racy_point(WP_BEFORE_CLAIMING_FUTURE);
	if (wp_state_claim_runnable(&future->state, wp_group_was_cancelled(future->group)) ==
	    WP_NOTHING)
		return false;
	wp_tsan_acquire(future);
	return true;
}

int wp_future_run_entry(wpool_context *context, void *arg)
{
	struct wp_worker *worker = wp_worker_of(context);
	wpool_future *future = arg;
	for (bool is_claimed = claim_runnable(future); future;) {
		wpool_future *next = is_claimed ? run_claimed(future, worker) : NULL;
		wp_future_unreference(future, worker);
		future = next;
	}
	return 0;
}

static void run_nested_future(struct wp_worker *worker, void *future)
{
	run_claimed(future, worker);
}

bool wp_future_run_in_wait(wpool_future *future, struct wp_worker *worker)
{
	if (!claim_runnable(future))
		return false;
	wp_future_note_dead_entry(future, worker);
	wp_worker_nest(worker, run_nested_future, future);
	return true;
}
