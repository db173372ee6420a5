/* The worker loop, and how it runs a task. It knows no topology. */
#include "pool/worker.h"

#include "os/stack.h"
#include "pool/pool.h"
#include "pool/search.h"
#include "pool/submit.h"
#include "pool/traced.h"
#include "util/invariant.h"

/* A thread's stack has at least this much more than its tasks were promised. */
#define BELOW_STACK_END ((uintptr_t)32 << 10)

static wp_always_inline bool take_mail(struct wp_worker *worker, struct wp_task *task)
{
	if (!wp_fifo_take(&worker->handle.own->mailbox, task))
		return false;
	wp_count(&worker->runner.activity.tasks_addressed, 1);
	return true;
}

struct wp_run_queue *wp_worker_scan(struct wp_worker *worker, unsigned most, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	struct wp_run_queue *from =
		handle->network->topology->moves_work ? wp_handle_scan(handle, most, task) : NULL;
	if (from && from != handle->own && from->number < handle->network->shape.workers)
		wp_trace_note(&worker->runner.trace, WP_TRACED_STEAL, 0, (int)from->number);
	return from;
}

/* A spare steps down if more of them stand in than workers are blocked. */
static bool is_standing_in(struct wp_worker *worker)
{
	struct wp_spares *spares = &worker->runner.pool->spares;
	if (wp_worker_state(worker) != WP_STANDING_IN)
		return false;
	int shortfall = atomic_load_explicit(&spares->shortfall, memory_order_relaxed);
	if (shortfall >= 0)
		return true;
	wp_lock(&spares->lock);
	/* Counted first: a worker that blocks after the exchange must find a spare to call up. */
	atomic_fetch_add_explicit(&spares->available, 1, memory_order_relaxed);
	/* Pairs with the acquire in lifecycle/spares.c. */
	bool steps_down = atomic_compare_exchange_strong_explicit(
		&spares->shortfall, &shortfall, shortfall + 1, memory_order_release,
		memory_order_relaxed);
	/* Not a store, which could undo the WP_STOPPED that wpool_destroy() has just written. */
	if (steps_down)
		atomic_compare_exchange_strong_explicit(&worker->state, &(unsigned){WP_STANDING_IN},
							WP_RETIRED, memory_order_relaxed,
							memory_order_relaxed);
	else
		atomic_fetch_sub_explicit(&spares->available, 1, memory_order_relaxed);
	wp_unlock(&spares->lock);
	return !steps_down;
}

static wp_always_inline bool take(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	if (wp_unlikely(wp_worker_state(worker) != WP_ACTIVE) && !is_standing_in(worker))
		return take_mail(worker, task);
	if (wp_unlikely(wp_worker_may_have_urgent_work(worker)) && wp_take_urgent(worker, task))
		return true;
	if (wp_unlikely(--worker->turns.until_round < 0) && wp_take_in_round(worker, task))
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
	struct wp_present_group *present = &worker->present;
	wpool_group *group = present->group;
	if (!group)
		return;
	if (present->buffer)
		present->buffer->publish(present->buffer);
	wp_cells_give(group, present->free_cells);
	if (present->credits > 0)
		wp_group_drop(group, present->credits);
	/* [left] Pairs with the acquires in wp_group_is_empty(), through any later store. */
	atomic_thread_fence(memory_order_release);
	atomic_store_explicit(&worker->ending_group, NULL, memory_order_relaxed);
	*present = (struct wp_present_group){0};
	wp_forks_frame(&worker->runner.forks)->group = NULL;
}

void wp_worker_enter_group(struct wp_worker *worker, wpool_group *group)
{
	if (group != worker->present.group) {
		wp_worker_leave_group(worker);
		worker->present.group = group;
		worker->present.spawns = group->has_own_queue ? NULL : worker->handle.deque;
		wp_forks_frame(&worker->runner.forks)->group = group;
	}
	wp_tsan_acquire(&group->pool);
}

static __attribute__((noinline)) void fail_present_group(struct wp_worker *worker, int status)
{
	unsigned deferral = worker->nesting > 0 ? WP_DEFERRING_DEPTH : 0;
	wp_discard_depth += deferral;
	wp_group_fail(worker->present.group, status);
	wp_discard_depth -= deferral;
}

static inline int call(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	wp_count(&worker->runner.activity.tasks_run, 1);
	int status = wp_trace_is_on(&worker->runner.trace) ? wp_worker_call_traced(worker, fn, arg)
							   : fn(wp_context_of(worker), arg);
	if (wp_unlikely(status != 0))
		fail_present_group(worker, status);
	return status;
}

int wp_worker_call(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	return call(worker, fn, arg);
}

static int call_posted(wpool_context *context, void *arg)
{
	(void)context;
	const struct wp_task *task = arg;
	((void (*)(void *))task->words[WP_TASK_FN])((void *)task->words[WP_TASK_ARG]);
	return 0;
}

static void run_with_care(struct wp_worker *worker, const struct wp_task *task)
{
	wpool_task_fn *fn = (wpool_task_fn *)task->words[WP_TASK_FN];
	void *arg = (void *)task->words[WP_TASK_ARG];
	if (task->words[WP_TASK_GROUP] == WP_INTERNAL) {
		wp_tsan_acquire(arg);
		fn(wp_context_of(worker), arg);
		return;
	}
	uintptr_t flags = task->words[WP_TASK_GROUP] & WP_TASK_FLAGS;
	wpool_group *group = (wpool_group *)(task->words[WP_TASK_GROUP] - flags);
	bool tracked = flags & WP_TRACKED;
	wp_worker_enter_group(worker, group);
	if (wp_group_was_cancelled(group) || flags & (WP_ONLY_DISCARD | WP_ENVELOPED)) {
		if (flags & WP_ENVELOPED) {
			wp_worker_run_enveloped(worker, task);
			return;
		}
		wp_count(&worker->runner.activity.tasks_discarded, 1);
		wp_group_discard(group, task);
	} else {
		if (tracked)
			wp_group_leave_queue(group);
		int status = flags & WP_POSTED ? call(worker, call_posted, (void *)task)
					       : call(worker, fn, arg);
		if (tracked && group->completions)
			wp_completions_add(group->completions,
					   (wpool_completion){fn, arg, status, false});
	}
	worker->present.credits++;
}

static wp_always_inline void run(struct wp_worker *worker, const struct wp_task *task)
{
	wp_worker_notify_of_moves(worker);
	wpool_group *group = worker->present.group;
	if (wp_likely(task->words[WP_TASK_GROUP] == (uintptr_t)group &&
		      !wp_group_is_stopped(group) && !wp_under_tsan())) {
		call(worker, (wpool_task_fn *)task->words[WP_TASK_FN],
		     (void *)task->words[WP_TASK_ARG]);
		worker->present.credits++;
	} else {
		run_with_care(worker, task);
	}
}

void wp_worker_run(struct wp_worker *worker, const struct wp_task *task)
{
	run(worker, task);
}

struct nested {
	void (*run)(struct wp_worker *worker, void *arg);
	void *arg;
};

static uintptr_t run_nested(wpool_cursor *at, uintptr_t arg)
{
	const struct nested *nested = (const struct nested *)arg;
	struct wp_worker *worker = wp_worker_of_runner(wp_runner_at(at));
	struct wp_present_group interrupted = worker->present;
	/* The wait may be inside another pool's loop, but the task is no guest of that pool. */
	struct wp_runner *innermost = wp_this_runner;
	wp_this_runner = &worker->runner;
	worker->present = (struct wp_present_group){0};
	worker->nesting++;
	nested->run(worker, nested->arg);
	worker->nesting--;
	wp_worker_leave_group(worker);
	wp_this_runner = innermost;
	worker->present = interrupted;
	return 0;
}

bool wp_worker_can_nest(const struct wp_worker *worker)
{
	/* A position outside the thread's stack is a coroutine's, whose size is not known. */
	uintptr_t position = wp_stack_position();
	return position > worker->stack_limit || position + BELOW_STACK_END < worker->stack_end;
}

void wp_worker_nest(struct wp_worker *worker, void (*run_it)(struct wp_worker *worker, void *arg),
		    void *arg)
{
	/* Inside a loop's body the thread may have its caller's mode, which a task must not get. */
	bool in_loop = wp_forks_frame(&worker->runner.forks)->fp_mode != 0;
	struct wp_frame frame =
		wp_runner_new_frame(&worker->runner, NULL, in_loop ? worker->fp_mode : 0);
	wp_runner_call(&worker->runner, &frame, run_nested,
		       (uintptr_t) & (struct nested){run_it, arg});
}

void wp_worker_work(struct wp_worker *worker)
{
	uintptr_t top = wp_stack_position(), size = worker->runner.pool->stack_size;
	worker->stack_end = top > size ? top - size : 0;
	worker->stack_limit = worker->stack_end + size / 8;
	for (;;) {
		struct wp_task task;
		wp_assert(worker->nesting == 0 && !worker->runner.crew && wp_discard_depth == 0);
		if (wp_likely(take(worker, &task))) {
			run(worker, &task);
		} else if (worker->present.buffer) {
			wp_worker_notify_of_moves(worker);
			worker->present.buffer->advance(worker->present.buffer);
		} else if (!wp_search(worker)) {
			return;
		}
	}
}
