/*
 * Following a stream of submits. Tasks leave an inbox one at a time, which keeps their order. That
 * is cheap only while the inbox's cache lines stay where they are, so with very short tasks:
 *   - a worker that has caught up with the submitter lets a few tasks gather;
 *   - of the workers that share a stream, one becomes its *follower*. The others *defer* to it, for
 *     as long as the stream flows well without them.
 */
#ifndef WP_QUEUES_STREAM_H
#define WP_QUEUES_STREAM_H

#include "queues/fifo.h"

/* One worker's. It starts as zero. */
struct wp_stream {
	struct wp_fifo *last, *deferred;
	struct wp_taken taken; /* from `last` */
	bool is_shared;
	unsigned shared_takes, vain_deferrals;
	int64_t sharing_since;
	int64_t gathered, gathered_at; /* what was in the inbox when it last caught up */
};

/* Takes the oldest task, unless there is none, the inbox is locked, or this worker defers. */
bool wp_stream_take(struct wp_stream *stream, struct wp_fifo *inbox, unsigned worker,
		    struct wp_task *task);

/* For a worker that defers and has nothing else to do: naps. Returns whether it still defers. */
bool wp_stream_stand_by(struct wp_stream *stream, unsigned worker);

#endif
