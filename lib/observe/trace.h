/*
 * Recording a trace. Each thread that runs a pool's work fills a bounded log of its own, and adds
 * up its share of the work and the span. Those sums do not depend on the room in the log.
 */
#ifndef WP_OBSERVE_TRACE_H
#define WP_OBSERVE_TRACE_H

#include "observe/activity.h"
#include "observe/notes.h"
#include "observe/summary.h"
#include "util/list.h"

enum wp_trace_kind {
	WP_TRACED_TASK,
	WP_TRACED_STEAL, /* `other` is the victim's index, or -1 for a guest */
	WP_TRACED_SLEEP,
	WP_TRACED_WAIT,
	WP_TRACED_BLOCK, /* a wait in a blocking region */
	WP_TRACED_ARROW  /* from `began` on the track `other` to `ended` on this one */
};

struct wp_trace_event {
	int64_t began, ended;
	enum wp_trace_kind kind;
	int other;
	char label[WPOOL_MAX_LABEL + 1];
};

enum {
	WP_RECENT_NAMES = 8
};

struct wp_trace_log {
	_Atomic bool on;
	_Atomic bool is_busy; /* see outside.h */

	/* Its own thread's; see slice.h. */
	struct wp_slice *open;
	struct wp_task_timing *next_task;
	int64_t stopped_at, rested_at;
	struct wp_fork_budget {
		int64_t spent_until;
		bool is_spent;
	} forks; /* see pool/traced_forks.c */

	struct wp_lock lock; /* for these; contended only by whoever starts, stops or reads */
	struct wp_trace_event *events;
	size_t count, capacity;
	uint64_t dropped;
	struct wp_trace_totals totals;
	struct wp_path longest;
	uint32_t recent_names[WP_RECENT_NAMES]; /* whose labels are in the notes */
	unsigned names_kept;

	struct wp_trace *trace;
	const struct wp_activity *activity;
	unsigned track; /* the workers come first, and then the guests */
	struct wp_link in_trace;
};

/* See outside.h. */
struct wp_outside {
	alignas(WP_CACHE_LINE) struct wp_lock lock;
	unsigned busy;         /* how many logs are */
	int64_t idle_since;    /* if none is */
	uint64_t idle_before;  /* the pool's idle time until then */
	int64_t counted_until; /* the latest time that an outside thread was in the library */
	uint64_t serial;
	struct wp_path longest;
};

struct wp_trace {
	/* Relaxed: they are written before the locks that open the logs and the notes. */
	_Atomic uint32_t number; /* of the latest trace, from 1 */
	_Atomic int64_t began;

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
	size_t capacity;                 /* of each log */
	struct wp_trace_summary summary; /* of the last that has stopped */

	struct wp_outside outside;
	struct wp_notes notes;
};

/* Any thread's calls. The last two do what the public calls of the same names describe. */

void wp_trace_init(struct wp_trace *trace, const struct wp_memory *memory, unsigned workers);
void wp_trace_destroy(struct wp_trace *trace);

/* The log must be zeroed, and stay until the trace is destroyed. So must its thread's activity. */
void wp_trace_add_log(struct wp_trace *trace, struct wp_trace_log *log,
		      const struct wp_activity *activity, unsigned track);

/* Of the latest trace, so far. All zero if there was none, or if it saw no work. */
void wp_trace_summarize(struct wp_trace *trace, struct wp_trace_summary *summary);

int wp_trace_start(struct wp_trace *trace, size_t max_events);
int wp_trace_stop(struct wp_trace *trace, FILE *out);

static inline uint32_t wp_trace_number(const struct wp_trace *trace)
{
	return atomic_load_explicit(&trace->number, memory_order_relaxed);
}

static inline int64_t wp_trace_began(const struct wp_trace *trace)
{
	return atomic_load_explicit(&trace->began, memory_order_relaxed);
}

/* Relaxed: recording checks again under the lock. */
static inline bool wp_trace_is_on(const struct wp_trace_log *log)
{
	return WP_OBSERVING && wp_unlikely(atomic_load_explicit(&log->on, memory_order_relaxed));
}

/* These two are for the log's own thread, and record nothing while tracing is off. */

/* Returns whether there was room. */
bool wp_trace_record(struct wp_trace_log *log, const struct wp_trace_event *event);

/* Records an event that ends now. */
void wp_trace_note(struct wp_trace_log *log, enum wp_trace_kind kind, int64_t lasted, int other);

/* The key of a name's label in the notes. It is odd, so it is no object's address. */
static inline uintptr_t wp_key_of_name(uint32_t name)
{
	return name | 1;
}

/* For trace.c, with the mutex held. The second returns false if the stream fails. */
void wp_trace_add_up(struct wp_trace *trace, struct wp_trace_summary *summary);
bool wp_trace_write(struct wp_trace *trace, FILE *out);

#endif
