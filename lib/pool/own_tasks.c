#include "pool/own_tasks.h"

#include "os/racy.h"
#include "pool/pool.h"
#include "pool/submit.h"

static int run_as_invited(wpool_context *context, void *group);

/* Releases the lock after a change that may have let one more task start. The group may then go. */
static void unlock_and_invite(wpool_group *group, struct wp_worker *sender)
{
	struct wp_own_queue *queue = &group->own_queue;
	wpool *pool = group->pool;
	const void *waiters_key = &group->pending;
	size_t startable = wp_own_queue_startable(queue);
	bool wakes_waiter = startable > 0 && queue->waiters > 0;
	bool invites = queue->invited < startable;
	unsigned hint = 0;
	if (invites) {
		if (!queue->invitation.list)
			queue->invitation.task = wp_task_make(run_as_invited, group, WP_INTERNAL);
		wp_group_retain(group);
		queue->invited++;
		hint = wp_invite(pool, sender, wp_group_lane(group->priority), &queue->invitation);
	}
	wp_unlock(&queue->lock);
	if (invites)
		wp_notify_anyone(pool, hint);
	if (wakes_waiter)
		wp_wake(wp_pool_waits(pool), waiters_key, WP_ONE_HELPER);
}

bool wp_own_queue_add(wpool_group *group, struct wp_worker *sender, const struct wp_task *task)
{
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	bool added = wp_ring_reserve(&queue->ring, wp_group_memory(group), queue->ring.count + 1);
	if (added)
		wp_ring_push(&queue->ring, (union wp_ring_entry){.task = *task});
	if (wp_own_queue_startable(queue) < queue->ring.count)
		wp_pool_note_held_task(group->pool);
	if (sender)
		wp_count(&sender->runner.activity.own_queued, added);
	else
		wp_pool_count_own_queued(group->pool, added);
	unlock_and_invite(group, sender);
	return added;
}

/*
 * Starts with the lock held, and releases it. Inviting a worker for each task would wake another
 * each time, so one that is between tasks goes on for as long as it may. After a stop any worker
 * goes on, as the tasks are only discarded.
 */
static void run_tasks(struct wp_worker *worker, wpool_group *group)
{
	struct wp_own_queue *queue = &group->own_queue;
	bool goes_on = true;
	for (struct wp_task task; goes_on && wp_own_queue_take(group, &task); queue->running--) {
		wp_unlock(&queue->lock);
		wp_count(&worker->runner.activity.own_queued, UINT64_MAX);
		wp_worker_run(worker, &task);
		goes_on = (worker->nesting == 0 && wp_may_go_on(worker, group->priority)) ||
			  wp_group_is_stopped(group);
		wp_racy_point(WP_BEFORE_TAKING_FROM_GROUP);
		wp_lock(&queue->lock);
	}
	unlock_and_invite(group, worker);
}

static int run_as_invited(wpool_context *context, void *group)
{
	struct wp_own_queue *queue = &((wpool_group *)group)->own_queue;
	wp_racy_point(WP_BEFORE_TAKING_FROM_GROUP);
	wp_lock(&queue->lock);
	queue->invited--;
	run_tasks(wp_worker_of(context), group);
	wp_group_unretain(group);
	return 0;
}

static void run_as_waiter(struct wp_worker *worker, void *group)
{
	wp_lock(&((wpool_group *)group)->own_queue.lock);
	run_tasks(worker, group);
}

void wp_own_queue_help(struct wp_worker *worker, wpool_group *group)
{
	wp_worker_nest(worker, run_as_waiter, group);
}

bool wp_own_queue_can_start(wpool_group *group)
{
	wp_lock(&group->own_queue.lock);
	bool can_start = wp_own_queue_startable(&group->own_queue) > 0;
	wp_unlock(&group->own_queue.lock);
	return can_start;
}

void wp_own_queue_count_waiter(wpool_group *group, bool sleeps)
{
	wp_lock(&group->own_queue.lock);
	group->own_queue.waiters += sleeps ? 1 : UINT_MAX;
	wp_unlock(&group->own_queue.lock);
}
