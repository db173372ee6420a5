/*
 * The queue of a group with max_running, or of a joinable one. Its tasks stay here, and the run
 * queues get *proxies*: internal tasks that each come and take one. There are always enough proxies
 * for the tasks that could start now. A proxy that finds none, because a waiter or a cancel was
 * quicker, does nothing. pool/proxy.c queues and runs them.
 */
#ifndef WP_GROUP_OWN_QUEUE_H
#define WP_GROUP_OWN_QUEUE_H

#include "group/ring.h"
#include "os/lock.h"

struct wp_own_queue {
	struct wp_lock lock; /* for all that follows */
	unsigned max_running, running, proxies;
	unsigned waiters; /* workers that want the group's event signalled when a task can start */
	struct wp_task_ring ring;
};

/* With the lock held. The caller lowers `running` once the task has ended. */
bool wp_own_queue_take(wpool_group *group, struct wp_task *task);

static inline size_t wp_own_queue_startable(const struct wp_own_queue *queue)
{
	size_t room = queue->max_running - queue->running;
	return queue->ring.count < room ? queue->ring.count : room;
}

/*
 * For a group that has stopped, and that the caller keeps from emptying. At max_running it leaves
 * the tasks to a worker that is running one, so that on_discard too keeps within that limit.
 */
void wp_own_queue_discard_all(wpool_group *group);

#endif
