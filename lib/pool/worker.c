/* The worker loop, and the order in which it takes the tasks at hand. It knows no topology. */
#include "pool/worker.h"

#include "pool/pool.h"
#include "pool/search.h"

enum {
	/* After this many tasks, one that is not the newest has a turn. */
	TASKS_A_TURN = 32,
	/* After this many urgent tasks in a row, one that is not urgent runs. */
	URGENT_STREAK = 64,
	/* A deferred task that has waited through this many turns runs. */
	DEFERRED_PATIENCE = 32,
};

/* Taking the oldest task opens a new subtree, which costs memory, so it is rationed by time. */
#define NEGLECT_INTERVAL WP_MILLISECOND

static wp_always_inline bool take_mail(struct wp_worker *worker, struct wp_task *task)
{
	if (!wp_fifo_take_one(&worker->handle.own->mailbox, task))
		return false;
	wp_count(&worker->tasks_addressed, 1);
	return true;
}

static bool take_long_deferred(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	if (!wp_fifo_has_tasks(&handle->by_priority->inbox[WP_LOW])) {
		worker->deferred_passed = 0;
		return false;
	}
	return ++worker->deferred_passed % DEFERRED_PATIENCE == 0 &&
	       wp_handle_take_by_priority(handle, WP_LOW, task);
}

bool wp_worker_sweep(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	struct wp_run_queue *from =
		handle->network->topology->moves_work ? wp_handle_sweep(handle, task) : NULL;
	if (from && from != handle->own && from->number < handle->network->shape.workers)
		wp_trace_steal(worker, (int)from->number);
	return from != NULL;
}

static bool take_neglected(struct wp_worker *worker, struct wp_task *task)
{
	int64_t now = wp_now_roughly();
	if (now - worker->neglect_checked_at < NEGLECT_INTERVAL)
		return false;
	worker->neglect_checked_at = now;
	struct wp_handle *handle = &worker->handle;
	if (++worker->turns % 2)
		return wp_handle_take_oldest(handle, task) || wp_worker_sweep(worker, task);
	return wp_worker_sweep(worker, task) || wp_handle_take_oldest(handle, task);
}

/* Keeps mail, and tasks that respawn themselves, from starving anything else. */
static bool take_overdue(struct wp_worker *worker, struct wp_task *task)
{
	worker->until_turn = TASKS_A_TURN;
	return take_long_deferred(worker, task) || take_neglected(worker, task) ||
	       wp_handle_take_entering(&worker->handle, task);
}

static bool take_urgent(struct wp_worker *worker, struct wp_task *task)
{
	return ++worker->urgent_streak % (URGENT_STREAK + 1) != 0 &&
	       wp_handle_take_by_priority(&worker->handle, WP_HIGH, task);
}

static wp_always_inline bool take(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	if (wp_unlikely(wp_worker_state(worker) != WP_ACTIVE))
		return take_mail(worker, task);
	if (wp_likely(!wp_fifo_has_tasks(&handle->by_priority->inbox[WP_HIGH])))
		worker->urgent_streak = 0;
	else if (take_urgent(worker, task))
		return true;
	if (wp_unlikely(worker->until_turn-- == 0) && take_overdue(worker, task))
		return true;
	if (wp_unlikely(take_mail(worker, task)))
		return true;
	if (handle->deque && wp_deque_pop(handle->deque, task->words, WP_TASK_WORDS))
		return true;
	return wp_handle_draw(handle, task);
}

bool wp_worker_take(struct wp_worker *worker, struct wp_task *task)
{
	return take(worker, task);
}

void wp_worker_leave_group(struct wp_worker *worker)
{
	wpool_group *group = worker->group;
	if (worker->local_buffer)
		worker->local_buffer->publish(worker->local_buffer);
	if (worker->credits > 0)
		wp_pending_drop(&group->pending, worker->credits, group->event);
	worker->credits = 0;
	worker->group = NULL;
}

static inline int call(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	wp_count(&worker->tasks_run, 1);
	int status = wp_unlikely(wp_trace_is_on(&worker->trace)) ? wp_trace_task(worker, fn, arg)
								 : fn(wp_context_of(worker), arg);
	if (wp_unlikely(status != 0))
		wp_group_fail(worker->group, status);
	return status;
}

static void run_with_care(struct wp_worker *worker, const struct wp_task *task)
{
	wpool_group *group = (wpool_group *)(task->words[WP_TASK_GROUP] & ~WP_TRACKED);
	bool tracked = task->words[WP_TASK_GROUP] & WP_TRACKED;
	if (group != worker->group) {
		wp_worker_leave_group(worker);
		worker->group = group;
		worker->runner.forks.scope = group;
	}
	wp_tsan_acquire(&group->pool);
	if (tracked && group->max_queued > 0)
		wp_group_leave_queue(group);

	wpool_completion done = {(wpool_task_fn *)task->words[WP_TASK_FN],
				 (void *)task->words[WP_TASK_ARG], -ECANCELED,
				 wp_group_is_stopped(group)};
	if (!done.discarded) {
		done.status = call(worker, done.fn, done.arg);
	} else {
		wp_count(&worker->tasks_discarded, 1);
		if (group->on_discard)
			group->on_discard(done.fn, done.arg, group->discard_arg);
	}
	if (tracked && group->collects)
		wp_completions_add(&group->completions, done);
}

static wp_always_inline void run(struct wp_worker *worker, const struct wp_task *task)
{
	wp_worker_notify_of_moves(worker);
	wpool_group *group = worker->group;
	if (wp_likely(task->words[WP_TASK_GROUP] == (uintptr_t)group &&
		      !wp_group_is_stopped(group) && !wp_under_tsan()))
		call(worker, (wpool_task_fn *)task->words[WP_TASK_FN],
		     (void *)task->words[WP_TASK_ARG]);
	else
		run_with_care(worker, task);
	worker->credits++;
}

void wp_worker_run(struct wp_worker *worker, const struct wp_task *task)
{
	run(worker, task);
}

void wp_worker_run_buffered(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	call(worker, fn, arg);
}

static void advance_local_buffer(struct wp_worker *worker)
{
	wp_worker_notify_of_moves(worker);
	worker->local_buffer->advance(worker->local_buffer);
}

void wp_worker_work(struct wp_worker *worker)
{
	for (;;) {
		struct wp_task task;
		if (wp_likely(take(worker, &task)))
			run(worker, &task);
		else if (worker->local_buffer)
			advance_local_buffer(worker);
		else if (!wp_search(worker))
			return;
	}
}

int wpool_worker_index(const wpool_context *context)
{
	return wp_worker_of(context)->runner.index;
}

void *wpool_worker_data(const wpool_context *context)
{
	return wp_worker_of(context)->runner.data;
}
