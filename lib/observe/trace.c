#include "observe/trace.h"

#include "os/cancel.h"
#include "util/label.h"

enum {
	USUAL_EVENTS = 1 << 20
};

static void record(struct wp_trace_log *log, const struct wp_trace_event *event)
{
	wp_lock(&log->lock);
	if (wp_trace_is_on(log)) {
		if (log->count < log->capacity)
			log->events[log->count++] = *event;
		else
			log->dropped++;
	}
	wp_unlock(&log->lock);
}

void wp_trace_open(struct wp_trace_log *log, struct wp_trace_span *span, const char *label)
{
	span->outer = log->open;
	log->open = span;
	wp_trace_label(log, label);
	span->began = wp_now();
}

int64_t wp_trace_close(struct wp_trace_log *log, struct wp_trace_span *span)
{
	struct wp_trace_event event = {.began = span->began, .ended = wp_now()};
	memcpy(event.label, span->label, sizeof event.label);
	log->open = span->outer;
	record(log, &event);
	return event.ended - event.began;
}

void wp_trace_label(struct wp_trace_log *log, const char *label)
{
	if (log->open && label)
		wp_copy_label(log->open->label, sizeof log->open->label, label);
}

void wp_trace_note(struct wp_trace_log *log, enum wp_trace_kind kind, int64_t lasted, int other)
{
	if (!wp_trace_is_on(log))
		return;
	int64_t now = wp_now();
	record(log, &(struct wp_trace_event){now - lasted, now, kind, other, ""});
}

void wp_trace_add_path(struct wp_trace_log *log, uint64_t work, uint64_t path)
{
	wp_lock(&log->lock);
	log->work += work;
	log->span = path > log->span ? path : log->span;
	wp_unlock(&log->lock);
}

void wp_trace_init(struct wp_trace *trace, const struct wp_memory *memory, unsigned workers)
{
	*trace = (struct wp_trace){
		.mutex = PTHREAD_MUTEX_INITIALIZER, .memory = memory, .workers = workers};
	wp_list_init(&trace->logs);
}

/* A log that gets no memory still counts what it drops. */
static bool start_log(struct wp_trace *trace, struct wp_trace_log *log)
{
	struct wp_trace_event *events =
		wp_allocate_lines(trace->memory, trace->capacity, sizeof *events);
	wp_lock(&log->lock);
	log->events = events;
	log->capacity = events ? trace->capacity : 0;
	log->count = 0;
	log->dropped = log->work = log->span = 0;
	atomic_store_explicit(&log->on, true, memory_order_relaxed);
	wp_unlock(&log->lock);
	return events != NULL;
}

static void stop_logs(struct wp_trace *trace)
{
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_lock(&log->lock);
		atomic_store_explicit(&log->on, false, memory_order_relaxed);
		wp_unlock(&log->lock);
	}
	trace->state = WP_TRACE_UNWRITTEN;
}

void wp_trace_destroy(struct wp_trace *trace)
{
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_release_lines(trace->memory, log->events, log->capacity, sizeof *log->events);
		log->events = NULL;
	}
	trace->state = WP_TRACE_NONE;
}

void wp_trace_add_log(struct wp_trace *trace, struct wp_trace_log *log, unsigned track)
{
	pthread_mutex_lock(&trace->mutex);
	log->track = track;
	wp_list_append(&trace->logs, &log->in_trace);
	if (trace->state == WP_TRACE_RECORDING)
		start_log(trace, log);
	pthread_mutex_unlock(&trace->mutex);
}

static void read_paths(struct wp_trace *trace, uint64_t *work, uint64_t *span)
{
	struct wp_trace_log *log;
	*work = *span = 0;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_lock(&log->lock);
		*work += log->work;
		*span = log->span > *span ? log->span : *span;
		wp_unlock(&log->lock);
	}
}

void wp_trace_read_paths(struct wp_trace *trace, uint64_t *work, uint64_t *span)
{
	pthread_mutex_lock(&trace->mutex);
	read_paths(trace, work, span);
	pthread_mutex_unlock(&trace->mutex);
}

static int start(struct wp_trace *trace, size_t max_events)
{
	if (trace->state != WP_TRACE_NONE)
		return -EBUSY;
	trace->capacity = max_events ? max_events : USUAL_EVENTS / trace->workers;
	trace->began = wp_now();
	trace->state = WP_TRACE_RECORDING;
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		if (!start_log(trace, log)) {
			stop_logs(trace);
			wp_trace_destroy(trace);
			return -ENOMEM;
		}
	}
	return 0;
}

static int stop(struct wp_trace *trace, FILE *out)
{
	if (trace->state == WP_TRACE_NONE)
		return -EINVAL;
	stop_logs(trace);
	uint64_t work, span;
	read_paths(trace, &work, &span);
	if (out && !wp_trace_write(trace, work, span, out))
		return -EIO;
	wp_trace_destroy(trace);
	return 0;
}

int wp_trace_start(struct wp_trace *trace, size_t max_events)
{
	pthread_mutex_lock(&trace->mutex);
	int error = start(trace, max_events);
	pthread_mutex_unlock(&trace->mutex);
	return error;
}

int wp_trace_stop(struct wp_trace *trace, FILE *out)
{
	pthread_mutex_lock(&trace->mutex);
	int cancel_state = wp_cancel_defer();
	int error = stop(trace, out);
	wp_cancel_restore(cancel_state);
	pthread_mutex_unlock(&trace->mutex);
	return error;
}
