/*
 * An unbounded first-in first-out queue of tasks, for many producers and many consumers.
 *
 * Each end has its own lock, so a stalled producer never holds up a consumer. Tasks lie in a chain
 * of segments whose size follows the backlog. A thread that holds both kinds of lock, of one queue
 * or of two, takes the consumers' first.
 */
#ifndef WP_STATION_QUEUE_H
#define WP_STATION_QUEUE_H

#include "os/lock.h"
#include "os/memory.h"
#include "station/task.h"

#include <stdbool.h>

struct wp_queue_end {
	alignas(WP_CACHE_LINE) struct wp_lock lock;
	struct wp_segment *segment;
	size_t used;             /* slots of that segment behind this end */
	_Atomic uint64_t passed; /* tasks ever pushed, or taken; may wrap */
};

struct wp_queue {
	struct wp_queue_end tail, head;

	alignas(WP_CACHE_LINE) const struct wp_memory *memory;
	_Atomic(struct wp_segment *) spare;
	_Atomic bool bulky;
};

/* The memory must be zeroed. Nothing is allocated before the first push. */
void wp_queue_init(struct wp_queue *queue, const struct wp_memory *memory);
void wp_queue_destroy(struct wp_queue *queue);

/* Returns false if there is no memory. */
bool wp_queue_push(struct wp_queue *queue, const struct wp_task *task);

/* Takes the older half, rounded up, but at most `most`. Returns how many. */
size_t wp_queue_take(struct wp_queue *queue, struct wp_task *tasks, size_t most);

/* Moves at most `most` of the oldest, and fewer if there is no memory. Returns how many. */
size_t wp_queue_move(struct wp_queue *from, struct wp_queue *to, size_t most);

/* Gives back what a burst left, if the queue is empty. */
void wp_queue_trim(struct wp_queue *queue);

static inline bool wp_queue_is_bulky(struct wp_queue *queue)
{
	return atomic_load_explicit(&queue->bulky, memory_order_relaxed);
}

/* These are hints, unless the caller has fenced. */

static inline int64_t wp_queue_size(struct wp_queue *queue)
{
	uint64_t taken = atomic_load_explicit(&queue->head.passed, memory_order_relaxed);
	return (int64_t)(atomic_load_explicit(&queue->tail.passed, memory_order_relaxed) - taken);
}

static inline uint64_t wp_queue_pushes(struct wp_queue *queue)
{
	return atomic_load_explicit(&queue->tail.passed, memory_order_relaxed);
}

static inline bool wp_queue_has_tasks(struct wp_queue *queue)
{
	return wp_queue_size(queue) > 0;
}

static inline bool wp_queue_take_one(struct wp_queue *queue, struct wp_task *task)
{
	return wp_queue_has_tasks(queue) && wp_queue_take(queue, task, 1) > 0;
}

#endif
