#include "observe/trace.h"

#include "observe/outside.h"
#include "os/cancel.h"

enum {
	USUAL_EVENTS = 1 << 20
};

bool wp_trace_record(struct wp_trace_log *log, const struct wp_trace_event *event)
{
	bool has_room = false;
	wp_lock(&log->lock);
	if (wp_trace_is_on(log)) {
		has_room = log->count < log->capacity;
		if (has_room)
			log->events[log->count++] = *event;
		else
			log->dropped++;
		if (event->kind == WP_TRACED_BLOCK && event->began >= wp_trace_began(log->trace))
			log->totals.blocked += (uint64_t)(event->ended - event->began);
	}
	wp_unlock(&log->lock);
	return has_room;
}

void wp_trace_note(struct wp_trace_log *log, enum wp_trace_kind kind, int64_t lasted, int other)
{
	if (!wp_trace_is_on(log))
		return;
	int64_t now = wp_now();
	wp_trace_record(log, &(struct wp_trace_event){now - lasted, now, kind, other, ""});
}

void wp_trace_init(struct wp_trace *trace, const struct wp_memory *memory, unsigned workers)
{
	*trace = (struct wp_trace){
		.mutex = PTHREAD_MUTEX_INITIALIZER, .memory = memory, .workers = workers};
	wp_list_init(&trace->logs);
}

/* A log that gets no memory still counts what it drops. */
static bool give_room(struct wp_trace *trace, struct wp_trace_log *log)
{
	log->events = wp_allocate_lines(trace->memory, trace->capacity, sizeof *log->events);
	log->capacity = log->events ? trace->capacity : 0;
	return log->events != NULL;
}

static void start_log(struct wp_trace_log *log)
{
	wp_lock(&log->lock);
	log->count = log->dropped = log->names_kept = 0;
	log->totals = (struct wp_trace_totals){0};
	log->longest = (struct wp_path){.trace = wp_trace_number(log->trace)};
	for (unsigned i = 0; i < WP_RECENT_NAMES; i++)
		log->recent_names[i] = WP_NO_NAME;
	atomic_store_explicit(&log->on, true, memory_order_relaxed);
	wp_unlock(&log->lock);
}

static void stop_logs(struct wp_trace *trace)
{
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_lock(&log->lock);
		atomic_store_explicit(&log->on, false, memory_order_relaxed);
		wp_unlock(&log->lock);
	}
	wp_trace_add_up(trace, &trace->summary);
	trace->state = WP_TRACE_UNWRITTEN;
}

void wp_trace_destroy(struct wp_trace *trace)
{
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		wp_release_lines(trace->memory, log->events, log->capacity, sizeof *log->events);
		log->events = NULL;
	}
	wp_notes_close(&trace->notes);
	trace->state = WP_TRACE_NONE;
}

void wp_trace_add_log(struct wp_trace *trace, struct wp_trace_log *log,
		      const struct wp_activity *activity, unsigned track)
{
	pthread_mutex_lock(&trace->mutex);
	log->trace = trace;
	log->activity = activity;
	log->track = track;
	wp_list_append(&trace->logs, &log->in_trace);
	if (trace->state == WP_TRACE_RECORDING) {
		/* This thread is about to become a guest, and the time is not its program's. */
		struct wp_path path = wp_outside_pause(trace);
		give_room(trace, log);
		wp_outside_resume(trace, &path, false);
		start_log(log);
	}
	pthread_mutex_unlock(&trace->mutex);
}

void wp_trace_summarize(struct wp_trace *trace, struct wp_trace_summary *summary)
{
	pthread_mutex_lock(&trace->mutex);
	if (trace->state == WP_TRACE_RECORDING)
		wp_trace_add_up(trace, summary);
	else
		*summary = trace->summary;
	pthread_mutex_unlock(&trace->mutex);
}

static int start(struct wp_trace *trace, size_t max_events)
{
	if (trace->state != WP_TRACE_NONE)
		return -EBUSY;
	trace->capacity = max_events ? max_events : USUAL_EVENTS / trace->workers;
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		if (!give_room(trace, log)) {
			wp_trace_destroy(trace);
			return -ENOMEM;
		}
	}
	atomic_store_explicit(&trace->began, wp_now(), memory_order_relaxed);
	atomic_store_explicit(&trace->number, wp_trace_number(trace) + 1, memory_order_relaxed);
	trace->state = WP_TRACE_RECORDING;
	wp_notes_open(&trace->notes, trace->memory);
	WP_FOR_EACH(log, &trace->logs, in_trace)
		start_log(log);
	wp_outside_start(trace);
	return 0;
}

static int stop(struct wp_trace *trace, FILE *out)
{
	if (trace->state == WP_TRACE_NONE)
		return -EINVAL;
	if (trace->state == WP_TRACE_RECORDING)
		stop_logs(trace);
	if (out && !wp_trace_write(trace, out))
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
