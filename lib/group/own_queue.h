/*
 * The queue of a group with max_running, or of a joinable one. Its tasks stay here, and the group
 * invites as many workers as tasks could start now. When a waiter or a cancel was quicker, it takes
 * those places back. pool/own_tasks.c invites the workers, and runs the tasks.
 */
#ifndef WP_GROUP_OWN_QUEUE_H
#define WP_GROUP_OWN_QUEUE_H

#include "group/ring.h"
#include "queues/invitations.h"

struct wp_own_queue {
	struct wp_lock lock; /* for all that follows */
	unsigned max_running, running;
	unsigned invited; /* the places, and those who have accepted one and not yet come */
	unsigned waiters; /* workers that want to be woken when a task can start */
	size_t dead;      /* see wp_own_queue_sweep() */
	struct wp_task_ring ring;
	struct wp_invitation invitation; /* each place holds a reference to the group */
};

/* With the lock held. The caller lowers `running` once the task has ended. */
bool wp_own_queue_take(wpool_group *group, struct wp_task *task);

static inline size_t wp_own_queue_startable(const struct wp_own_queue *queue)
{
	size_t room = queue->max_running - queue->running;
	return queue->ring.count < room ? queue->ring.count : room;
}

/* The rest are for a caller that keeps the group's memory alive. */

/*
 * For a group that has stopped, and that the caller keeps from emptying. At max_running it leaves
 * the tasks to a worker that is running one, so that on_discard too keeps within that limit.
 */
void wp_own_queue_discard_all(wpool_group *group);

/*
 * Counts `died` more internal tasks that are no longer needed, and once those are half of the queue
 * removes each for which `end_if_dead` returns true. SIZE_MAX does that now.
 */
void wp_own_queue_sweep(wpool_group *group, size_t died,
			bool (*end_if_dead)(const struct wp_task *task));

#endif
