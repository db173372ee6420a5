/* Recording a trace. Each thread that runs a pool's work fills a bounded log of its own. */
#ifndef WP_OBSERVE_TRACE_H
#define WP_OBSERVE_TRACE_H

#include "observe/activity.h"
#include "os/lock.h"
#include "os/memory.h"
#include "util/list.h"

#include <workpool/trace.h>

enum wp_trace_kind {
	WP_TRACED_TASK,
	WP_TRACED_STEAL, /* `other` is the victim's index, or -1 for a guest */
	WP_TRACED_SLEEP,
	WP_TRACED_WAIT,
	WP_TRACED_ARROW /* from `began` on the track `other` to `ended` on this one */
};

struct wp_trace_event {
	int64_t began, ended;
	enum wp_trace_kind kind;
	int other;
	char label[WPOOL_MAX_LABEL + 1];
};

/* A task, fork, share of a loop or stage that is running. It lives on the thread's stack. */
struct wp_trace_span {
	int64_t began; /* 0 if it is not being recorded */
	struct wp_trace_span *outer;
	char label[WPOOL_MAX_LABEL + 1];
};

struct wp_trace_log {
	_Atomic bool on;
	struct wp_trace_span *open;
	struct wp_lock lock; /* contended only when recording starts or stops */
	struct wp_trace_event *events;
	size_t count, capacity;
	uint64_t dropped;
	uint64_t work, span; /* see wp_trace_add_path() */
	unsigned track;      /* the workers come first, and then the guests */
	struct wp_link in_trace;
};

struct wp_trace {
	pthread_mutex_t mutex;
	struct wp_link logs;
	const struct wp_memory *memory;
	const char *name; /* of the pool; set by its maker */
	unsigned workers;
	enum {
		WP_TRACE_NONE,
		WP_TRACE_RECORDING,
		WP_TRACE_UNWRITTEN
	} state;
	size_t capacity; /* of each log */
	int64_t began;
};

/* Any thread's calls. The last three do what the public calls of the same names describe. */

void wp_trace_init(struct wp_trace *trace, const struct wp_memory *memory, unsigned workers);
void wp_trace_destroy(struct wp_trace *trace);

/* The log must be zeroed, and stay until the trace is destroyed. */
void wp_trace_add_log(struct wp_trace *trace, struct wp_trace_log *log, unsigned track);

/* The total time of the futures and stages in the latest trace, and their longest chain. */
void wp_trace_read_paths(struct wp_trace *trace, uint64_t *work, uint64_t *span);

int wp_trace_start(struct wp_trace *trace, size_t max_events);
int wp_trace_stop(struct wp_trace *trace, FILE *out);

/* Relaxed: recording checks again under the lock. */
static inline bool wp_trace_is_on(const struct wp_trace_log *log)
{
	return WP_OBSERVING && wp_unlikely(atomic_load_explicit(&log->on, memory_order_relaxed));
}

/* The rest are for the log's own thread, and record nothing while tracing is off. */

void wp_trace_open(struct wp_trace_log *log, struct wp_trace_span *span, const char *label);
int64_t wp_trace_close(struct wp_trace_log *log, struct wp_trace_span *span);

static inline void wp_trace_begin(struct wp_trace_log *log, struct wp_trace_span *span,
				  const char *label)
{
	span->began = 0;
	if (wp_trace_is_on(log))
		wp_trace_open(log, span, label);
}

/* Returns how long it lasted, or 0. */
static inline int64_t wp_trace_end(struct wp_trace_log *log, struct wp_trace_span *span)
{
	return wp_unlikely(span->began != 0) ? wp_trace_close(log, span) : 0;
}

/* Renames the innermost span. */
void wp_trace_label(struct wp_trace_log *log, const char *label);

/* Records an event that ends now. */
void wp_trace_note(struct wp_trace_log *log, enum wp_trace_kind kind, int64_t lasted, int other);

/* Counts a future or a stage that took `work`, and that ended a chain of them which took `path`. */
void wp_trace_add_path(struct wp_trace_log *log, uint64_t work, uint64_t path);

/* For trace.c, with the mutex held and nothing recording. Returns false if the stream fails. */
bool wp_trace_write(struct wp_trace *trace, uint64_t work, uint64_t span, FILE *out);

#endif
