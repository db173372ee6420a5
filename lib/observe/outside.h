/*
 * The time of threads outside the pool, between their calls of the library.
 *
 * While the pool is idle, that time is serial work. While the pool is busy, such a thread may as
 * well be waiting for the pool's work by means of its own, so the time is uncertain. To tell the
 * two apart, a trace counts the threads that are busy, and keeps a clock that runs while none is.
 */
#ifndef WP_OBSERVE_OUTSIDE_H
#define WP_OBSERVE_OUTSIDE_H

#include "observe/trace.h"

/* For a log's own thread, when it starts on work after a rest, and when it runs out. */
void wp_trace_set_busy(struct wp_trace_log *log, bool is_busy);

/* The calling thread's path when it enters the library, and when it leaves. */
struct wp_path wp_outside_pause(struct wp_trace *trace);
void wp_outside_resume(struct wp_trace *trace, const struct wp_path *path, bool has_queued_work);

/* The rest are for trace.c, with the mutex held. */

void wp_outside_start(struct wp_trace *trace);

/* Extends the workers' longest path to the present, and fills in `elapsed` and `serial`. */
void wp_outside_add_up(struct wp_trace *trace, struct wp_path *longest,
		       struct wp_trace_summary *summary);

#endif
