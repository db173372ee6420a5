/*
 * Following a stream of submits. Tasks leave an inbox one at a time, which keeps their order. That
 * is cheap only while the inbox's cache lines stay where they are, so with very short tasks:
 *   - a worker that has caught up with the submitter lets a few tasks gather;
 *   - a worker that shares the stream with a lower-numbered one *defers* to it, for as long as the
 *     stream flows well without it.
 */
#ifndef WP_QUEUES_STREAM_H
#define WP_QUEUES_STREAM_H

#include "queues/fifo.h"

/* One worker's. It starts as zero. */
struct wp_stream {
	struct wp_fifo *deferred;
	unsigned shared_takes, vain_deferrals;
	int64_t sharing_since;
	int64_t gathered, gathered_at; /* what was in the inbox when it last caught up */
};

bool wp_stream_take_slowly(struct wp_stream *stream, struct wp_fifo *inbox, unsigned worker,
			   struct wp_task *task);

/* Takes the oldest task, unless there is none, another worker is taking it, or this one defers. */
static inline bool wp_stream_take(struct wp_stream *stream, struct wp_fifo *inbox, unsigned worker,
				  struct wp_task *task)
{
	if (wp_likely(wp_fifo_known(inbox) > 0 && wp_fifo_last_taker(inbox) == worker))
		return wp_fifo_take_as(inbox, worker, false, task);
	return wp_fifo_has_tasks(inbox) && wp_stream_take_slowly(stream, inbox, worker, task);
}

/* For a worker that defers and has nothing else to do: naps. Returns whether it still defers. */
bool wp_stream_stand_by(struct wp_stream *stream);

#endif
