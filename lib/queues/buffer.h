/* Room for one task. A thread claims it to fill or empty it, and nobody waits long for that. */
#ifndef WP_QUEUES_BUFFER_H
#define WP_QUEUES_BUFFER_H

#include "queues/task.h"

#include <stdatomic.h>
#include <stdbool.h>

enum wp_buffer_state {
	WP_BUFFER_EMPTY,
	WP_BUFFER_BUSY,
	WP_BUFFER_FULL
};

struct wp_buffer {
	_Atomic unsigned state;
	struct wp_task task;
	struct wp_run_queue *next; /* where the thread that has claimed it is taking a task */
};

/* A hint, unless the caller has fenced. */
static inline bool wp_buffer_is(struct wp_buffer *buffer, enum wp_buffer_state state)
{
	return atomic_load_explicit(&buffer->state, memory_order_relaxed) == state;
}

/* Gives the caller the buffer's task field, if the buffer is in that state. */
static inline bool wp_buffer_claim(struct wp_buffer *buffer, enum wp_buffer_state state)
{
	unsigned expected = state;
	/* Pairs with the release in wp_buffer_leave(). */
	return wp_buffer_is(buffer, state) &&
	       atomic_compare_exchange_strong_explicit(&buffer->state, &expected, WP_BUFFER_BUSY,
						       memory_order_acquire, memory_order_relaxed);
}

static inline void wp_buffer_leave(struct wp_buffer *buffer, enum wp_buffer_state state)
{
	/* Pairs with the acquire in wp_buffer_claim(). */
	atomic_store_explicit(&buffer->state, state, memory_order_release);
}

static inline bool wp_buffer_take(struct wp_buffer *buffer, struct wp_task *task)
{
	if (!wp_buffer_claim(buffer, WP_BUFFER_FULL))
		return false;
	*task = buffer->task;
	wp_buffer_leave(buffer, WP_BUFFER_EMPTY);
	return true;
}

#endif
