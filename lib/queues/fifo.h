/*
 * An unbounded first-in first-out queue of tasks, for many producers and many consumers.
 *
 * Each end has its own lock, so a stalled producer never holds up a consumer. Tasks lie in a chain
 * of segments whose size follows the backlog. A thread that holds both kinds of lock, of one queue
 * or of two, takes the consumers' first.
 */
#ifndef WP_QUEUES_FIFO_H
#define WP_QUEUES_FIFO_H

#include "os/lock.h"
#include "os/memory.h"
#include "queues/roster.h"
#include "queues/task.h"

#include <limits.h>
#include <stdbool.h>

struct wp_fifo_end {
	struct wp_lock lock;
	struct wp_segment *segment;
	size_t used;             /* tasks of that segment behind this end */
	_Atomic uint64_t passed; /* tasks ever pushed, or taken; may wrap */
};

struct wp_fifo {
	alignas(WP_CACHE_LINE) struct wp_fifo_end tail;
	struct wp_listing listing; /* under the tail's lock */

	alignas(WP_CACHE_LINE) struct wp_fifo_end head;
	/* Under the head's lock. Until it reaches `known_end`, no consumer reads the tail's line.
	 */
	_Atomic uint64_t known_end;
	_Atomic unsigned last_taker;

	alignas(WP_CACHE_LINE) const struct wp_memory *memory;
	_Atomic(struct wp_segment *) spare;
	_Atomic bool oversized;

	/* Statistics. They are sampled at the first task of a segment, so others cost nothing. */
	unsigned segments_begun;
	_Atomic uint64_t deepest, delay_samples, delay_total, delay_most;
};

/* The memory must be zeroed. Nothing is allocated before the first push. */
void wp_fifo_init(struct wp_fifo *queue, const struct wp_memory *memory);
void wp_fifo_destroy(struct wp_fifo *queue);

/* Returns false if there is no memory. */
bool wp_fifo_push(struct wp_fifo *queue, const struct wp_task *task);

/*
 * Takes the oldest task, if there is one, and records that `taker` did. Unless it `waits`, it also
 * fails if another consumer is at work.
 */
bool wp_fifo_take_as(struct wp_fifo *queue, unsigned taker, bool waits, struct wp_task *task);

/*
 * Begins to move at most `most` of the oldest, and fewer if there is no memory. Returns how many.
 * Both queues stay locked, and nobody can take those tasks, until the move is ended.
 */
size_t wp_fifo_begin_move(struct wp_fifo *from, struct wp_fifo *to, size_t most);
void wp_fifo_end_move(struct wp_fifo *from, struct wp_fifo *to, size_t count);

/* Removes each task for which `end_if_dead`, called under both locks, returns true. */
void wp_fifo_sweep(struct wp_fifo *queue, bool (*end_if_dead)(const struct wp_task *task));

void wp_fifo_unlist_if_empty(struct wp_fifo *queue);

/* Gives back what a burst left, if the queue is empty. */
void wp_fifo_trim(struct wp_fifo *queue);

static inline bool wp_fifo_is_oversized(struct wp_fifo *queue)
{
	return atomic_load_explicit(&queue->oversized, memory_order_relaxed);
}

/* These are hints, unless the caller has fenced. */

static inline uint64_t wp_fifo_takes(struct wp_fifo *queue)
{
	return atomic_load_explicit(&queue->head.passed, memory_order_relaxed);
}

static inline int64_t wp_fifo_size(struct wp_fifo *queue)
{
	uint64_t taken = wp_fifo_takes(queue);
	return (int64_t)(atomic_load_explicit(&queue->tail.passed, memory_order_relaxed) - taken);
}

/* How many of its tasks the consumers know of. */
static inline int64_t wp_fifo_known(struct wp_fifo *queue)
{
	return (int64_t)(atomic_load_explicit(&queue->known_end, memory_order_relaxed) -
			 wp_fifo_takes(queue));
}

static inline unsigned wp_fifo_last_taker(struct wp_fifo *queue)
{
	return atomic_load_explicit(&queue->last_taker, memory_order_relaxed);
}

static inline bool wp_fifo_has_tasks(struct wp_fifo *queue)
{
	return wp_fifo_size(queue) > 0;
}

static inline bool wp_fifo_take(struct wp_fifo *queue, struct wp_task *task)
{
	return wp_fifo_has_tasks(queue) && wp_fifo_take_as(queue, UINT_MAX, true, task);
}

#endif
