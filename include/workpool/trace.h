/*
 * Tracing: tasks, steals, waits and sleeps, as Chrome trace JSON, which Perfetto opens. Each worker
 * has a track, and so has each outside thread that takes part in a loop. Arrows lead from each
 * future's prerequisites to it.
 *
 * A trace also measures the *work*, which is the time in your code, and the *span*, which is that
 * of the longest chain in it, through any nesting. To time a fork that nobody took, its join makes
 * the call itself, and returns true.
 */
#ifndef WORKPOOL_TRACE_H
#define WORKPOOL_TRACE_H

#include <workpool/check.h>

#include <stdio.h>

WPOOL_BEGIN_DECLS

/* Labels are UTF-8, and are cut to this many bytes. */
#define WPOOL_MAX_LABEL 39

/*
 * Start recording. Each thread keeps its first max_events, of 64 bytes each, and counts the ones
 * that it drops. 0 shares about a million among the workers.
 *
 * Threads: any.
 * Blocks:  briefly on locks.
 *
 * Returns 0; -EBUSY if the pool is recording already; or -ENOMEM.
 */
WPOOL_API int wpool_trace_start(wpool *pool, size_t max_events);

/*
 * Stop recording, write the trace to `out` unless that is NULL, and free it. Its "otherData"
 * has the number of dropped events, and the work, span and parallelism. "at_least" is true if more
 * workers may find more parallelism than that.
 *
 * Threads:   any.
 * Ownership: `out` is flushed, and stays the caller's.
 * Blocks:    while it writes.
 *
 * Returns 0; -EINVAL if the pool is not recording; or -EIO, and then keeps the events for another
 * call.
 */
WPOOL_API int wpool_trace_stop(wpool *pool, FILE *out);

/*
 * Name the running task in the trace, in place of its group's label. The text is copied.
 *
 * The task's thread; never blocks or fails.
 */
WPOOL_API void wpool_trace_label(wpool_context *context, const char *label);

/*
 * The same for whatever runs at this cursor: this thread's share of a loop, a stolen fork, a stage
 * or a task. The cursor's thread; never blocks or fails.
 */
WPOOL_API void wpool_trace_label_at(wpool_cursor *at, const char *label);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK
#define wpool_trace_label(context, ...) wpool_trace_label(WPOOL_CONTEXT_(context), __VA_ARGS__)
#define wpool_trace_label_at(at, ...) wpool_trace_label_at(WPOOL_CURSOR_(CURSOR, at), __VA_ARGS__)
#endif

#endif
