#include "os/cancel.h"
#include "pool/label.h"
#include "pool/pool.h"

enum {
	USUAL_EVENTS = 1 << 20
};

static void record(struct wp_worker *worker, struct wp_trace_event event, const char *label)
{
	struct wp_trace_log *log = &worker->trace;
	wp_copy_label(event.label, sizeof event.label, label);
	wp_lock(&log->lock);
	if (wp_trace_is_on(log)) {
		if (log->count < log->capacity)
			log->events[log->count++] = event;
		else
			log->dropped++;
	}
	wp_unlock(&log->lock);
}

int64_t wp_trace_begin(struct wp_worker *worker)
{
	return wp_trace_is_on(&worker->trace) ? wp_now() : 0;
}

void wp_trace_span(struct wp_worker *worker, int64_t began, const char *label)
{
	if (began)
		record(worker, (struct wp_trace_event){.began = began, .ended = wp_now()}, label);
}

int wp_trace_task(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	char *label = worker->trace.label;
	label[0] = '\0';
	int64_t began = wp_now();
	int status = fn(wp_context_of(worker), arg);
	wp_trace_span(worker, began, label[0] ? label : worker->group->label);
	return status;
}

void wp_trace_steal(struct wp_worker *worker, int victim)
{
	int64_t now = wp_trace_begin(worker);
	if (now)
		record(worker, (struct wp_trace_event){now, now, WP_TRACED_STEAL, victim, ""},
		       "steal");
}

void wp_trace_sleep(struct wp_worker *worker, int64_t lasted)
{
	int64_t now = wp_trace_begin(worker);
	if (now)
		record(worker, (struct wp_trace_event){now - lasted, now, WP_TRACED_SLEEP, 0, ""},
		       "sleep");
}

void wpool_trace_label(wpool_context *context, const char *label)
{
	struct wp_trace_log *log = &wp_worker_of(context)->trace;
	if (wp_trace_is_on(log) && label)
		wp_copy_label(log->label, sizeof log->label, label);
}

static size_t log_bytes(const wpool *pool)
{
	return pool->options.max_workers * sizeof(struct wp_trace_event);
}

void wp_trace_release(wpool *pool)
{
	wp_release_lines(&pool->memory, pool->trace.events, pool->trace.capacity, log_bytes(pool));
	pool->trace.events = NULL;
}

static void switch_logs(wpool *pool, bool on)
{
	for (unsigned i = 0; i < pool->options.max_workers; i++) {
		struct wp_trace_log *log = &pool->workers[i].trace;
		wp_lock(&log->lock);
		if (on) {
			log->events = pool->trace.events + i * pool->trace.capacity;
			log->capacity = pool->trace.capacity;
			log->count = 0;
			log->dropped = 0;
		}
		atomic_store_explicit(&log->on, on, memory_order_relaxed);
		wp_unlock(&log->lock);
	}
}

static int start(wpool *pool, size_t max_events)
{
	struct wp_trace *trace = &pool->trace;
	if (trace->events)
		return -EBUSY;
	trace->capacity = max_events ? max_events : USUAL_EVENTS / pool->options.max_workers;
	trace->events = wp_allocate_lines(&pool->memory, trace->capacity, log_bytes(pool));
	if (!trace->events)
		return -ENOMEM;
	trace->began = wp_now();
	switch_logs(pool, true);
	return 0;
}

static int stop(wpool *pool, FILE *out)
{
	if (!pool->trace.events)
		return -EINVAL;
	switch_logs(pool, false);
	if (out && !wp_trace_write(pool, out))
		return -EIO;
	wp_trace_release(pool);
	return 0;
}

int wpool_trace_start(wpool *pool, size_t max_events)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wp_lock(&pool->trace.lock);
	error = start(pool, max_events);
	wp_unlock(&pool->trace.lock);
	return error;
}

int wpool_trace_stop(wpool *pool, FILE *out)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wp_lock(&pool->trace.lock);
	int cancel_state = wp_cancel_defer();
	error = stop(pool, out);
	wp_cancel_restore(cancel_state);
	wp_unlock(&pool->trace.lock);
	return error;
}
