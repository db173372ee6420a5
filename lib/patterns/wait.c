/* The public waits for groups and futures: who may wait, and in which way. */
#include "patterns/wait.h"

#include "group/stripes.h"
#include "patterns/future/future.h"
#include "patterns/traced.h"
#include "pool/ending.h"

/* An outside thread spins only if that takes no CPU from a worker. */
static bool may_spin(const wpool *pool)
{
	return wp_network_active(&pool->network) < pool->cpus;
}

static bool has_ended(void *future)
{
	return wp_future_has_ended(future);
}

static bool wait_outside(wpool_future *future, wpool_group *group, int64_t deadline)
{
	struct wp_wait_table *waits = wp_pool_waits(group->pool);
	if (!future)
		return wp_pending_wait(&group->pending, waits, deadline, may_spin(group->pool));
	return wp_wait(waits, &(struct wp_wait){.key = future,
						.deadline = deadline,
						.may_spin = may_spin(group->pool),
						.is_over = has_ended,
						.announce = wp_future_announce_sleeper,
						.arg = future});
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

static int wait_until_empty(wpool_group *group, struct wp_runner *runner, int64_t timeout)
{
	struct wp_worker *worker = wp_worker_of_runner(runner);
	if (wp_pending_is_zero(&group->pending))
		return 0;
	if (runner && (!worker || !group->joinable || is_part_of(runner, group)))
		return -EDEADLK;
	if (timeout == 0)
		return -ETIMEDOUT;
	if (worker)
		return wp_wait_as_worker(worker, NULL, group, wp_deadline(timeout));
	return wait_outside(NULL, group, wp_deadline(timeout)) ? 0 : -ETIMEDOUT;
}

static int wait_for_tasks(wpool_group *group, struct wp_runner *runner, int64_t timeout)
{
	if (wp_pending_is_zero(&group->pending))
		return 0;
	wp_stripes_recall(group);
	int error = wait_until_empty(group, runner, timeout);
	if (error && wp_group_is_empty(group))
		error = 0;
	wp_stripes_end_recall(group);
	return error;
}

static int wait_for_group(wpool_group *group, struct wp_runner *runner, int64_t timeout)
{
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	return wp_pool_is_traced(group->pool)
		       ? wp_group_wait_traced(group, runner, timeout, wait_for_tasks)
		       : wait_for_tasks(group, runner, timeout);
}

int wpool_group_wait_for(wpool_group *group, int64_t timeout_ns, int *status)
{
	if (!group || timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	struct wp_runner *runner = wp_runner_in(group->pool);
	if (runner && !group->joinable && !wp_pool_is_inherited(group->pool))
		return -EDEADLK;
	int error = wait_for_group(group, runner, timeout_ns);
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
	return wait_for_group(group, wp_runner_in(group->pool), WPOOL_FOREVER);
}

int wpool_group_destroy(wpool_group *group)
{
	int error = group ? wp_group_drain(group) : 0;
	if (group && !error)
		wp_group_close(group);
	return error;
}

static inline int wait_for_future(wpool_future *future, int64_t timeout)
{
	if (wp_future_has_ended(future))
		return 0;
	if (timeout == 0)
		return -ETIMEDOUT;
	struct wp_runner *runner = wp_runner_in(future->group->pool);
	struct wp_worker *worker = wp_worker_of_runner(runner);
	if (worker)
		return wp_wait_as_worker(worker, future, future->group, wp_deadline(timeout));
	if (runner)
		return -EDEADLK;
	return wait_outside(future, future->group, wp_deadline(timeout)) ? 0 : -ETIMEDOUT;
}

int wpool_future_wait_for(wpool_future *future, int64_t timeout_ns, int *status)
{
	if (!future || timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	if (wp_pool_is_inherited(future->group->pool))
		return -ECHILD;
	int error = wp_pool_is_traced(future->group->pool)
			    ? wp_future_wait_traced(future, timeout_ns, wait_for_future)
			    : wait_for_future(future, timeout_ns);
	if (!error && status)
		*status = future->status;
	return error;
}

int wpool_future_wait(wpool_future *future)
{
	int status = 0, error = wpool_future_wait_for(future, WPOOL_FOREVER, &status);
	return error ? error : status;
}
