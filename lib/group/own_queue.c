#include "group/own_queue.h"

#include "group/group.h"

static void withdraw_surplus(wpool_group *group)
{
	struct wp_own_queue *queue = &group->own_queue;
	size_t startable = wp_own_queue_startable(queue);
	if (queue->invited <= startable)
		return;
	unsigned places =
		wp_invitation_withdraw(&queue->invitation, queue->invited - (unsigned)startable);
	queue->invited -= places;
	/* Relaxed: the caller's own reference outlasts these. */
	atomic_fetch_sub_explicit(&group->references, places, memory_order_relaxed);
}

bool wp_own_queue_take(wpool_group *group, struct wp_task *task)
{
	struct wp_own_queue *queue = &group->own_queue;
	if (wp_own_queue_startable(queue) == 0)
		return false;
	*task = wp_ring_pop(&queue->ring).task;
	queue->running++;
	withdraw_surplus(group);
	wp_ring_trim(&queue->ring, wp_group_memory(group), queue->ring.count);
	return true;
}

/* An internal task is a future that came while the group was stopping. A worker sees to those. */
static bool begins_with_users_task(const struct wp_own_queue *queue)
{
	return queue->ring.count > 0 &&
	       wp_ring_oldest(&queue->ring)->task.words[WP_TASK_GROUP] != WP_INTERNAL;
}

void wp_own_queue_discard_all(wpool_group *group)
{
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	for (struct wp_task task; begins_with_users_task(queue) && wp_own_queue_take(group, &task);
	     queue->running--) {
		wp_unlock(&queue->lock);
		wp_pool_count_own_queued(group->pool, -1);
		wp_group_discard(group, &task);
		wp_group_drop(group, 1);
		wp_lock(&queue->lock);
	}
	wp_unlock(&queue->lock);
}

void wp_own_queue_sweep(wpool_group *group, size_t died,
			bool (*end_if_dead)(const struct wp_task *task))
{
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	if (died == SIZE_MAX || 2 * (queue->dead += died) >= queue->ring.count) {
		queue->dead = 0;
		size_t before = queue->ring.count;
		for (size_t left = before; left > 0; left--) {
			union wp_ring_entry entry = wp_ring_pop(&queue->ring);
			if (!end_if_dead(&entry.task))
				wp_ring_push(&queue->ring, entry);
		}
		if (queue->ring.count < before)
			wp_pool_count_own_queued(group->pool,
						 -(ptrdiff_t)(before - queue->ring.count));
		withdraw_surplus(group);
		wp_ring_trim(&queue->ring, wp_group_memory(group), queue->ring.count);
	}
	wp_unlock(&queue->lock);
}
