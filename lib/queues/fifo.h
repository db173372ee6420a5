/*
 * An unbounded first-in first-out queue of tasks, for many producers and many consumers.
 *
 * Tasks lie in a chain of segments whose size follows the backlog. Each end has its own lock, so a
 * stalled producer never holds up a consumer. A thread that holds both kinds of lock, of one queue
 * or of two, takes the consumers' first.
 *
 * Consumers seldom need theirs. Its holder opens a *window* on the tasks that are in the oldest
 * segment, and each consumer then draws the next place in it with one atomic addition. That always
 * succeeds, so hundreds of workers can take from one queue. A consumer counts its task as taken
 * once it has copied it, and a segment is reused only when all have done so.
 */
#ifndef WP_QUEUES_FIFO_H
#define WP_QUEUES_FIFO_H

#include "os/lock.h"
#include "os/memory.h"
#include "queues/roster.h"
#include "queues/task.h"

#include <stdbool.h>

struct wp_fifo_end {
	struct wp_lock lock;
	struct wp_segment *segment;
	size_t used; /* tasks of that segment behind this end; at the head, behind the window's end
		      */
};

/* The counts of tasks may wrap. */
struct wp_fifo {
	alignas(WP_CACHE_LINE) struct wp_fifo_end tail;
	_Atomic uint64_t pushed;
	struct wp_listing listing; /* under the tail's lock */

	alignas(WP_CACHE_LINE) struct wp_fifo_end head;
	_Atomic uint64_t window; /* the next place in the low half, and the end in the high half */
	uint64_t opened;         /* tasks up to the window's end */

	alignas(WP_CACHE_LINE) _Atomic uint64_t taken;
	_Atomic unsigned follower; /* see queues/stream.h */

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

/* What a consumer learns by taking a task. */
struct wp_taken {
	uint64_t number; /* how many were taken before it */
	bool has_more;   /* the window had further places */
};

/*
 * Takes the oldest task, if there is one. Unless it `waits`, it also fails if it would have to wait
 * for the lock. If `has_more` is still set from the last call, it draws a place without a look
 * first.
 */
bool wp_fifo_take_next(struct wp_fifo *queue, bool waits, struct wp_task *task,
		       struct wp_taken *taken);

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
	return atomic_load_explicit(&queue->taken, memory_order_relaxed);
}

/* It includes tasks that consumers are still copying. */
static inline int64_t wp_fifo_size(struct wp_fifo *queue)
{
	uint64_t taken = wp_fifo_takes(queue);
	return (int64_t)(atomic_load_explicit(&queue->pushed, memory_order_relaxed) - taken);
}

static inline bool wp_fifo_has_tasks(struct wp_fifo *queue)
{
	return wp_fifo_size(queue) > 0;
}

/* The same without reading the producers' line, but only true is reliable. */
static inline bool wp_fifo_window_is_open(struct wp_fifo *queue)
{
	uint64_t window = atomic_load_explicit(&queue->window, memory_order_relaxed);
	return (uint32_t)window < window >> 32;
}

static inline bool wp_fifo_take(struct wp_fifo *queue, struct wp_task *task)
{
	return wp_fifo_has_tasks(queue) &&
	       wp_fifo_take_next(queue, true, task, &(struct wp_taken){0});
}

#endif
