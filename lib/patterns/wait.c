/* The public waits for groups and futures: who may wait, and in which way. */
#include "patterns/wait.h"

#include "patterns/future/future.h"
#include "sleep/block.h"
#include "sleep/spin.h"

/* An outside thread spins only if that takes no CPU from a worker. */
static bool may_spin(const wpool *pool)
{
	return wp_network_active(&pool->network) < pool->cpus;
}

static int wait_for_group_outside(wpool_group *group, int64_t deadline)
{
	struct wp_spin spin = {0};
	while (may_spin(group->pool) && !wp_pending_is_zero(&group->pending) &&
	       wp_spin_again(&spin) && spin.now < deadline)
		continue;
	return wp_pending_wait(&group->pending, group->event, deadline) ? 0 : -ETIMEDOUT;
}

static int wait_for_future_outside(wpool_future *future, int64_t deadline)
{
	struct wp_spin spin = {0};
	while (may_spin(future->group->pool) && !wp_future_has_ended(future) &&
	       wp_spin_again(&spin) && spin.now < deadline)
		continue;
	/* [await] Pairs with [end]: we see the end, or its maker sees the flag. */
	atomic_fetch_or_explicit(&future->state, WP_AWAITED, memory_order_seq_cst);
	for (bool in_time = true;;) {
		uint32_t ticket = wp_event_ticket(future->group->event);
		wp_racy_point(WP_BEFORE_WAITING);
		if (wp_future_has_ended(future))
			return 0;
		if (!in_time)
			return -ETIMEDOUT;
		in_time = wp_block(future->group->event, ticket, deadline);
	}
}

/* Whether a task of the group is waiting for the caller, on this thread or by a fork. */
static bool is_part_of(struct wp_runner *runner, const wpool_group *group)
{
	for (const struct wp_frame *frame = wp_forks_frame(&runner->forks); frame;
	     frame = frame->parent)
		if (frame->group == group)
			return true;
	return false;
}

static int wait_for_group(wpool_group *group, int64_t timeout)
{
	struct wp_runner *runner = wp_runner_in(group->pool);
	if (runner && !group->joinable)
		return -EDEADLK;
	if (wp_pending_is_zero(&group->pending))
		return 0;
	struct wp_worker *worker = wp_worker_of_runner(runner);
	if (runner && (!worker || is_part_of(runner, group)))
		return -EDEADLK;
	if (timeout == 0)
		return -ETIMEDOUT;
	return worker ? wp_wait_as_worker(worker, NULL, group, wp_deadline(timeout))
		      : wait_for_group_outside(group, wp_deadline(timeout));
}

int wpool_group_wait_for(wpool_group *group, int64_t timeout_ns, int *status)
{
	if (!group || timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	int error = wp_pool_is_inherited(group->pool) ? -ECHILD : wait_for_group(group, timeout_ns);
	if (!error && status)
		*status = wp_group_report_failure(group);
	return error;
}

int wpool_group_wait(wpool_group *group)
{
	int status = 0, error = wpool_group_wait_for(group, WPOOL_FOREVER, &status);
	return error ? error : status;
}

int wp_group_drain(wpool_group *group)
{
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	return wp_pending_is_zero(&group->pending) ? 0 : wait_for_group(group, WPOOL_FOREVER);
}

int wpool_group_destroy(wpool_group *group)
{
	int error = group ? wp_group_drain(group) : 0;
	if (group && !error)
		wp_group_close(group);
	return error;
}

static int wait_for_future(wpool_future *future, int64_t timeout)
{
	if (wp_future_has_ended(future))
		return 0;
	if (timeout == 0)
		return -ETIMEDOUT;
	struct wp_runner *runner = wp_runner_in(future->group->pool);
	struct wp_worker *worker = wp_worker_of_runner(runner);
	if (worker)
		return wp_wait_as_worker(worker, future, future->group, wp_deadline(timeout));
	return runner ? -EDEADLK : wait_for_future_outside(future, wp_deadline(timeout));
}

int wpool_future_wait_for(wpool_future *future, int64_t timeout_ns, int *status)
{
	if (!future || timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	if (wp_pool_is_inherited(future->group->pool))
		return -ECHILD;
	int error = wait_for_future(future, timeout_ns);
	if (!error && status)
		*status = future->status;
	return error;
}

int wpool_future_wait(wpool_future *future)
{
	int status = 0, error = wpool_future_wait_for(future, WPOOL_FOREVER, &status);
	return error ? error : status;
}
