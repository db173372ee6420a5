/*
 * A *slice* is a task, a stolen fork, a stage or a share of a loop or team, while it is traced. It
 * becomes one event. It also carries a path, which grows while the slice *runs*: that is, while its
 * thread is in the user's code. The library stops it wherever chains of work part or meet.
 *
 * All calls are for the log's own thread.
 */
#ifndef WP_OBSERVE_SLICE_H
#define WP_OBSERVE_SLICE_H

#include "observe/trace.h"

/* It lives on the thread's stack. */
struct wp_slice {
	struct wp_slice *outer;
	int64_t began, ended;
	int64_t runs_since;          /* 0 while it is stopped */
	uint64_t work;               /* so far */
	enum wp_certainty certainty; /* of the time since it last started to run */
	uint32_t name;               /* under which its time goes into its path */
	bool is_named;               /* otherwise it takes the name of the code that it works for */
	char label[WPOOL_MAX_LABEL + 1];
	struct wp_path path;
};

/* Opens a slice, stopped, inside the innermost. That must be stopped too, if there is one. */
void wp_slice_open(struct wp_trace_log *log, struct wp_slice *slice, const char *label);

/* Stops and closes the innermost slice. Returns whether its event was kept. */
bool wp_slice_close(struct wp_trace_log *log);

/* Labels and names the innermost slice, if there is one. */
void wp_trace_label(struct wp_trace_log *log, const char *label);

static inline bool wp_slice_is_running(const struct wp_trace_log *log)
{
	return log->open && log->open->runs_since != 0;
}

/* Runs the innermost slice from the end of that path. An empty one stands for an unknown start. */
void wp_slice_run(struct wp_trace_log *log, const struct wp_path *from);

/* Stops the innermost slice if it runs, and returns its path. */
const struct wp_path *wp_slice_stop(struct wp_trace_log *log);

#endif
