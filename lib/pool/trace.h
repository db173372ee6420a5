/* Recording a trace. Each worker fills a bounded log of its own. */
#ifndef WP_POOL_TRACE_H
#define WP_POOL_TRACE_H

#include "os/lock.h"

#include <workpool/group.h>
#include <workpool/trace.h>

struct wp_worker;

enum wp_trace_kind {
	WP_TRACED_TASK,
	WP_TRACED_STEAL,
	WP_TRACED_SLEEP
};

struct wp_trace_event {
	int64_t began, ended;
	enum wp_trace_kind kind;
	int victim;
	char label[WPOOL_MAX_LABEL + 1];
};

struct wp_trace_log {
	_Atomic bool on;
	char label[WPOOL_MAX_LABEL + 1]; /* the running task's */
	struct wp_lock lock;             /* contended only when recording starts or stops */
	struct wp_trace_event *events;
	size_t count, capacity;
	uint64_t dropped;
};

struct wp_trace {
	struct wp_lock lock;
	struct wp_trace_event *events; /* all the logs; NULL if there is no trace */
	size_t capacity;
	int64_t began;
};

/* Relaxed: recording checks again under the lock. */
static inline bool wp_trace_is_on(const struct wp_trace_log *log)
{
#ifdef WPOOL_NO_TRACING /* only for measuring what this check costs */
	(void)log;
	return false;
#else
	return atomic_load_explicit(&log->on, memory_order_relaxed);
#endif
}

/* For the worker's own thread. They record nothing while tracing is off. */

int wp_trace_task(struct wp_worker *worker, wpool_task_fn *fn, void *arg);
int64_t wp_trace_begin(struct wp_worker *worker);
void wp_trace_span(struct wp_worker *worker, int64_t began, const char *label);
void wp_trace_steal(struct wp_worker *worker, int victim);
void wp_trace_sleep(struct wp_worker *worker, int64_t lasted);

/* Frees the logs, once nothing records. */
void wp_trace_release(wpool *pool);

/* Writes the logs as JSON, once nothing records. Returns false if the stream fails. */
bool wp_trace_write(const wpool *pool, FILE *out);

#endif
