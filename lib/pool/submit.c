/* How new tasks enter the run queues. */
#include "pool/pool.h"
#include "pool/sized.h"

/* Who must hear of a task that was queued at this run queue. */
static void notify(wpool *pool, const struct wp_run_queue *run_queue)
{
	if (pool->network.topology->moves_work)
		wp_sleep_notify(&pool->sleep);
	else
		wp_sleep_wake(&pool->sleep, run_queue->number);
}

/* `sender` is NULL outside the pool. Once the task is queued, its group may be gone. */
static wp_always_inline bool enqueue(wpool *pool, struct wp_worker *sender, int to,
				     enum wp_priority priority, const struct wp_task *task)
{
	struct wp_network *network = &pool->network;
	if (to != WPOOL_ANY_WORKER) {
		if (!wp_fifo_push(&network->run_queues[to].mailbox, task))
			return false;
		wp_sleep_wake(&pool->sleep, (unsigned)to);
		return true;
	}
	struct wp_run_queue *run_queue;
	if (sender) {
		run_queue = wp_handle_put(&sender->handle, priority, task);
		wp_worker_notify_of_moves(sender);
	} else {
		run_queue = wp_network_entry(network, (uintptr_t)&wp_this_runner);
		if (priority != WP_NORMAL)
			run_queue = wp_network_priority_queue(network, run_queue);
		if (!wp_fifo_push(&run_queue->inbox[priority], task))
			return false;
	}
	if (run_queue)
		notify(pool, run_queue);
	return run_queue != NULL;
}

bool wp_worker_send(struct wp_worker *worker, int to, wpool_task_fn *fn, void *arg)
{
	wpool_group *group = worker->group;
	struct wp_task task = wp_task_make(fn, arg, (uintptr_t)group);
	wp_pending_spend_credit(&group->pending, &worker->credits);
	wp_tsan_release(&group->pool);
	bool queued = enqueue(worker->runner.pool, worker, to, WP_NORMAL, &task);
	worker->credits += !queued;
	return queued;
}

static wp_always_inline bool spawn(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	if (!worker->handle.deque)
		return wp_worker_send(worker, WPOOL_ANY_WORKER, fn, arg);
	wpool_group *group = worker->group;
	struct wp_task task = wp_task_make(fn, arg, (uintptr_t)group);
	wp_pending_spend_credit(&group->pending, &worker->credits);
	wp_tsan_release(&group->pool);
	if (wp_unlikely(!wp_deque_push(worker->handle.deque, task.words, WP_TASK_WORDS))) {
		worker->credits++;
		return false;
	}
	wp_sleep_notify(&worker->runner.pool->sleep);
	return true;
}

bool wp_worker_spawn(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	return spawn(worker, fn, arg);
}

__attribute__((noinline)) static int spawn_with_care(struct wp_worker *worker, wpool_task_fn *fn,
						     void *arg)
{
	if (wp_unlikely(wp_pool_is_inherited(worker->runner.pool)))
		return -ECHILD;
	if (wp_likely(fn && spawn(worker, fn, arg)))
		return 0;
	int error = fn ? -ENOMEM : -EINVAL;
	wp_group_fail(worker->group, error);
	return error;
}

__attribute__((noinline)) static int notify_of_spawn(wpool *pool)
{
	wp_sleep_notify(&pool->sleep);
	return 0;
}

/* The usual case calls nothing before its last step, so it has no registers to save. */
int wpool_spawn(wpool_context *context, wpool_task_fn *fn, void *arg)
{
	struct wp_worker *worker = wp_worker_of(context);
	wpool *pool = worker->runner.pool;
	struct wp_deque *deque = worker->handle.deque;
	struct wp_task task = wp_task_make(fn, arg, (uintptr_t)worker->group);
	if (wp_unlikely(!fn || !deque || worker->credits == 0 || wp_pool_is_inherited(pool) ||
			wp_under_tsan() ||
			!wp_deque_push_if_room(deque, task.words, WP_TASK_WORDS)))
		return spawn_with_care(worker, fn, arg);
	worker->credits--;
	return wp_sleep_needs_no_notice(&pool->sleep) ? 0 : notify_of_spawn(pool);
}

static int admit(wpool_group *group, int64_t timeout)
{
	int error = group->max_queued > 0 ? wp_group_enter_queue(group, timeout) : 0;
	if (error || !group->collects || wp_completions_reserve(&group->completions))
		return error;
	if (group->max_queued > 0)
		wp_group_leave_queue(group);
	return -ENOMEM;
}

static void undo_admission(wpool_group *group)
{
	if (group->collects)
		wp_completions_unreserve(&group->completions);
	if (group->max_queued > 0)
		wp_group_leave_queue(group);
}

static wp_always_inline int submit(wpool_group *group, wpool_task_fn *fn, void *arg, int to,
				   int64_t timeout)
{
	wpool *pool = group->pool;
	int error = fn ? wp_pool_check(pool) : -EINVAL;
	if (error)
		return error;
	if (wp_group_is_stopped(group))
		return -ECANCELED;
	struct wp_runner *runner = wp_runner_in(pool);
	struct wp_worker *sender =
		runner && runner->index >= 0 ? &pool->workers[runner->index] : NULL;
	if (sender && sender->group == group && !group->tracks && group->priority == WP_NORMAL)
		return wp_worker_send(sender, to, fn, arg) ? 0 : -ENOMEM;

	/* Counted before any wait for room, so that the group outlives that wait. */
	wp_pending_add(&group->pending, 1);
	error = group->tracks ? admit(group, runner ? 0 : timeout) : 0;
	if (!error) {
		if (group->keep_going)
			wp_group_forget_failure(group);
		struct wp_task task = wp_task_make(fn, arg, (uintptr_t)group | group->tracks);
		wp_tsan_release(&group->pool);
		if (enqueue(pool, sender, to, group->priority, &task))
			return 0;
		undo_admission(group);
		error = -ENOMEM;
	}
	wp_pending_drop(&group->pending, 1, group->event);
	return error;
}

int wpool_submit(wpool_group *group, wpool_task_fn *fn, void *arg)
{
	return group ? submit(group, fn, arg, WPOOL_ANY_WORKER, WPOOL_FOREVER) : -EINVAL;
}

int wpool_submit_with(wpool_group *group, wpool_task_fn *fn, void *arg,
		      const wpool_submit_options *options)
{
	wpool_submit_options chosen = WPOOL_SUBMIT_OPTIONS_INIT;
	if (!group ||
	    !wp_sized_read(&chosen, sizeof chosen, options,
			   WP_SIZE_THROUGH(wpool_submit_options, worker)) ||
	    chosen.timeout_ns < WPOOL_FOREVER || chosen.worker < WPOOL_ANY_WORKER ||
	    chosen.worker >= (int64_t)wp_pool_started(group->pool))
		return -EINVAL;
	return submit(group, fn, arg, (int)chosen.worker, chosen.timeout_ns);
}

bool wpool_cancelled(const wpool_context *context)
{
	return wp_group_was_cancelled(wp_worker_of(context)->group);
}
