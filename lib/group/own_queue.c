#include "group/own_queue.h"

#include "group/group.h"

bool wp_own_queue_take(wpool_group *group, struct wp_task *task)
{
	struct wp_own_queue *queue = &group->own_queue;
	if (wp_own_queue_startable(queue) == 0)
		return false;
	*task = wp_ring_pop(&queue->ring).task;
	queue->running++;
	wp_ring_trim(&queue->ring, wp_group_memory(group), queue->ring.count);
	return true;
}

void wp_own_queue_discard_all(wpool_group *group)
{
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	for (struct wp_task task; wp_own_queue_take(group, &task); queue->running--) {
		wp_unlock(&queue->lock);
		wp_group_discard(group, &task);
		wp_group_drop(group, 1);
		wp_lock(&queue->lock);
	}
	wp_unlock(&queue->lock);
}
