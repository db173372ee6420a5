/* How new tasks enter the run queues. */
#include "pool/submit.h"

#include "group/stripes.h"
#include "pool/own_tasks.h"
#include "pool/pool.h"
#include "pool/traced.h"
#include "util/sized.h"

WP_ASSERT_NO_END_PADDING(wpool_submit_options, from_macro);

void wp_worker_notify_after_moves(struct wp_worker *worker)
{
	worker->handle.moved = false;
	wp_sleep_notify(&worker->runner.pool->sleep, worker->runner.id);
}

/* A worker's run queue has its runner's id; a master's has none. */
static unsigned hint_for(const wpool *pool, const struct wp_run_queue *queue)
{
	return queue->number < pool->worker_count ? queue->number : WP_NO_HINT;
}

static wp_always_inline struct wp_run_queue *place(wpool *pool, struct wp_worker *sender,
						   enum wp_priority priority, enum wp_order order,
						   const struct wp_task *task)
{
	if (sender && order == WP_NEWEST_FIRST && priority == WP_NORMAL && sender->handle.deque)
		return wp_deque_push(sender->handle.deque, task->words, WP_TASK_WORDS)
			       ? sender->handle.own
			       : NULL;
	if (sender)
		return wp_handle_put(&sender->handle, priority, task);
	struct wp_run_queue *queue = wp_network_entry(&pool->network);
	return wp_fifo_push(&queue->inbox[priority], task) ? queue : NULL;
}

static wp_always_inline void notify(wpool *pool, struct wp_worker *sender,
				    const struct wp_run_queue *queue)
{
	if (sender)
		sender->handle.moved = false;
	if (!wp_pool_moves_work(pool))
		wp_sleep_wake(&pool->sleep, queue->number);
	else if (wp_sleep_is_alert(&pool->sleep))
		wp_sleep_notify_alerted(&pool->sleep, hint_for(pool, queue));
}

unsigned wp_invite(wpool *pool, struct wp_worker *sender, enum wp_lane lane,
		   struct wp_invitation *invitation)
{
	struct wp_run_queue *queue = sender ? sender->handle.for_invitations
					    : wp_network_entry_for_invitations(&pool->network);
	wp_invitation_post(invitation, wp_invitations_of(queue, lane));
	return queue->number;
}

void wp_notify_anyone(wpool *pool, unsigned hint)
{
	if (wp_pool_moves_work(pool))
		wp_sleep_notify(&pool->sleep, hint);
	else
		wp_sleep_wake_any(&pool->sleep);
}

/* Once the task is queued, its group may be gone. */
static wp_always_inline bool enqueue(wpool *pool, struct wp_worker *sender, int to,
				     enum wp_priority priority, enum wp_order order,
				     const struct wp_task *task)
{
	if (to != WPOOL_ANY_WORKER) {
		if (!wp_fifo_push(&pool->network.queues[to].mailbox, task))
			return false;
		wp_sleep_wake(&pool->sleep, (unsigned)to);
		return true;
	}
	struct wp_run_queue *queue = place(pool, sender, priority, order, task);
	if (queue)
		notify(pool, sender, queue);
	return queue != NULL;
}

bool wp_queue_internal(wpool *pool, struct wp_worker *sender, enum wp_priority priority,
		       wpool_task_fn *fn, void *arg)
{
	struct wp_task task = wp_task_make(fn, arg, WP_INTERNAL);
	wp_tsan_release(arg);
	return enqueue(pool, sender, WPOOL_ANY_WORKER, priority, WP_NEWEST_FIRST, &task);
}

static wp_always_inline bool queue_task(wpool_group *group, struct wp_worker *sender, int to,
					const struct wp_task *task)
{
	return wp_unlikely(group->has_own_queue)
		       ? wp_own_queue_add(group, sender, task)
		       : enqueue(group->pool, sender, to, group->priority, WP_OLDEST_FIRST, task);
}

bool wp_queue_task(wpool_group *group, struct wp_worker *sender, int to, const struct wp_task *task)
{
	return queue_task(group, sender, to, task);
}

static wp_always_inline bool send(struct wp_worker *worker, int to, enum wp_order order,
				  wpool_task_fn *fn, void *arg, uintptr_t flags)
{
	wpool_group *group = worker->present.group;
	struct wp_task task = wp_task_make(fn, arg, (uintptr_t)group | flags);
	wp_pending_spend_credit(&group->pending, &worker->present.credits);
	wp_tsan_release(&group->pool);
	bool queued = wp_unlikely(group->has_own_queue)
			      ? wp_own_queue_add(group, worker, &task)
			      : enqueue(worker->runner.pool, worker, to, WP_NORMAL, order, &task);
	worker->present.credits += !queued;
	return queued;
}

bool wp_worker_send(struct wp_worker *worker, int to, wpool_task_fn *fn, void *arg)
{
	return send(worker, to, WP_OLDEST_FIRST, fn, arg, 0);
}

bool wp_worker_spawn(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	return send(worker, WPOOL_ANY_WORKER, WP_NEWEST_FIRST, fn, arg, 0);
}

bool wp_worker_take_back(struct wp_worker *worker, enum wp_order end,
			 bool (*accept)(const struct wp_task *task, void *arg), void *arg,
			 struct wp_task *task)
{
	struct wp_deque *deque = worker->handle.deque;
	if (!deque || !(end == WP_NEWEST_FIRST ? wp_deque_pop(deque, task->words, WP_TASK_WORDS)
					       : wp_handle_take_oldest(&worker->handle, task)))
		return false;
	if (accept(task, arg)) {
		worker->present.credits +=
			task->words[WP_TASK_GROUP] == (uintptr_t)worker->present.group;
		return true;
	}
	/* This needs no memory: it takes the room that was just freed. */
	wp_deque_push(deque, task->words, WP_TASK_WORDS);
	wp_worker_notify_after_moves(worker);
	return false;
}

__attribute__((noinline)) static bool spawn_enveloped(struct wp_worker *worker, wpool_task_fn *fn,
						      void *arg)
{
	struct wp_traced_making making = wp_making_begin(worker->present.group, fn, arg, 0);
	bool queued = send(worker, WPOOL_ANY_WORKER, WP_NEWEST_FIRST, making.fn, making.arg,
			   making.flags);
	wp_making_end(&making, queued);
	return queued;
}

__attribute__((noinline)) static int spawn_with_care(struct wp_worker *worker, wpool_task_fn *fn,
						     void *arg)
{
	if (wp_pool_is_inherited(worker->runner.pool))
		return -ECHILD;
	if (wp_likely(fn &&
		      (wp_trace_is_on(&worker->runner.trace)
			       ? spawn_enveloped(worker, fn, arg)
			       : send(worker, WPOOL_ANY_WORKER, WP_NEWEST_FIRST, fn, arg, 0))))
		return 0;
	int error = fn ? -ENOMEM : -EINVAL;
	wp_group_fail(worker->present.group, error);
	return error;
}

__attribute__((noinline)) static int notify_of_spawn(struct wp_worker *worker)
{
	wp_sleep_notify_alerted(&worker->runner.pool->sleep, worker->runner.id);
	return 0;
}

/* The usual case calls nothing before its last step, so it has no registers to save. */
int wpool_spawn(wpool_context *context, wpool_task_fn *fn, void *arg)
{
	struct wp_worker *worker = wp_worker_of(context);
	struct wp_present_group *present = &worker->present;
	wpool *pool = worker->runner.pool;
	struct wp_deque *deque = present->spawns;
	struct wp_task task = wp_task_make(fn, arg, (uintptr_t)present->group);
	if (wp_unlikely(!fn || !deque || present->credits == 0 || wp_pool_is_inherited(pool) ||
			wp_under_tsan() ||
			!wp_deque_push_if_room(deque, task.words, WP_TASK_WORDS)))
		return spawn_with_care(worker, fn, arg);
	present->credits--;
	return wp_sleep_is_alert(&pool->sleep) ? notify_of_spawn(worker) : 0;
}

/* How to submit a task, beyond its function and argument. */
struct submission {
	uintptr_t flags;
	int to;
	int64_t timeout, delay;
};

#define PLAIN_SUBMISSION .to = WPOOL_ANY_WORKER, .timeout = WPOOL_FOREVER

static wp_always_inline int submit_checked(wpool_group *group, wpool_task_fn *fn, void *arg,
					   struct submission how)
{
	if (wp_group_is_stopped(group))
		return -ECANCELED;
	struct wp_runner *runner = wp_runner_in(group->pool);
	struct wp_worker *sender = wp_worker_of_runner(runner);

	/* Counted before any wait for room, so that the group outlives that wait. */
	if (sender && sender->present.group == group)
		wp_pending_spend_credit(&group->pending, &sender->present.credits);
	else
		wp_group_count_task(group);
	int error = group->tracks ? wp_group_admit(group, runner ? 0 : how.timeout) : 0;
	if (!error) {
		if (group->keep_going)
			wp_group_forget_failure(group);
		struct wp_task task =
			wp_task_make(fn, arg, (uintptr_t)group | group->tracks | how.flags);
		wp_tsan_release(&group->pool);
		if (how.delay > 0 ? wp_delays_add(group, how.to, how.delay, &task)
				  : queue_task(group, sender, how.to, &task))
			return 0;
		wp_group_unadmit(group);
		error = -ENOMEM;
	}
	wp_group_drop(group, 1);
	return error;
}

__attribute__((noinline)) static int submit_unless_closed(wpool_group *group, wpool_task_fn *fn,
							  void *arg, struct submission how)
{
	if (wp_pool_mode(group->pool) == WP_POOL_CLOSED)
		return -ESHUTDOWN;
	struct wp_traced_making making = wp_making_begin(group, fn, arg, how.delay);
	how.flags |= making.flags;
	int error = submit_checked(group, making.fn, making.arg, how);
	wp_making_end(&making, error == 0);
	return error;
}

static wp_always_inline int submit(wpool_group *group, wpool_task_fn *fn, void *arg,
				   struct submission how)
{
	if (!group || !fn)
		return -EINVAL;
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	return wp_likely(wp_pool_mode(group->pool) == WP_POOL_OPEN)
		       ? submit_checked(group, fn, arg, how)
		       : submit_unless_closed(group, fn, arg, how);
}

int wpool_submit(wpool_group *group, wpool_task_fn *fn, void *arg)
{
	return submit(group, fn, arg, (struct submission){PLAIN_SUBMISSION});
}

int wpool_post(wpool_group *group, void (*fn)(void *arg), void *arg)
{
	return submit(group, (wpool_task_fn *)(void (*)(void))fn, arg,
		      (struct submission){.flags = WP_POSTED, PLAIN_SUBMISSION});
}

static bool can_address(const wpool_group *group, int64_t worker)
{
	return !group->has_own_queue && worker >= 0 && worker < group->pool->worker_count &&
	       wp_worker_state(&group->pool->workers[worker]) >= WP_RETIRED;
}

int wpool_submit_with(wpool_group *group, wpool_task_fn *fn, void *arg,
		      const wpool_submit_options *options)
{
	wpool_submit_options chosen = WPOOL_SUBMIT_OPTIONS_INIT;
	if (!group ||
	    !wp_sized_read(&chosen, sizeof chosen, options,
			   WP_SIZE_THROUGH(wpool_submit_options, worker)) ||
	    chosen.timeout_ns < WPOOL_FOREVER || chosen.delay_ns < 0 ||
	    chosen.from_macro != WPOOL_FROM_MACRO)
		return -EINVAL;
	int error = wp_pool_check(group->pool);
	if (!error && chosen.worker != WPOOL_ANY_WORKER && !can_address(group, chosen.worker))
		error = -EINVAL;
	struct submission how = {0, (int)chosen.worker, chosen.timeout_ns, chosen.delay_ns};
	return error ? error : submit(group, fn, arg, how);
}
