#include "lifecycle/threads.h"

#include "os/cancel.h"
#include "util/label.h"

#include <stdio.h>

/* A new thread touches no run queue until all those that start with it have run their hooks. */
static bool report_and_await_state(struct wp_thread *thread, int status)
{
	struct wp_worker *worker = thread->worker;
	wpool *pool = worker->runner.pool;
	thread->start_status = status;
	wp_pending_drop(&pool->threads->starting, 1, wp_pool_waits(pool));
	for (;;) {
		uint32_t ticket = wp_event_ticket(&worker->runner.event);
		/* Pairs with the release in wp_threads_set_state(): its run queue is in use. */
		unsigned state = atomic_load_explicit(&worker->state, memory_order_acquire);
		if (state != WP_STARTING)
			return state != WP_STOPPED;
		wp_event_wait(&worker->runner.event, ticket, WP_NEVER);
	}
}

static void name_thread(const struct wp_threads *threads, unsigned index)
{
	char suffix[WP_THREAD_NAME_SIZE], name[WP_THREAD_NAME_SIZE];
	size_t length = (size_t)snprintf(suffix, sizeof suffix, "-%u", index);
	wp_copy_label(name, sizeof name - length, threads->name);
	memcpy(name + strlen(name), suffix, length + 1);
	wp_thread_name(name);
}

/*
 * The first workers inherit their scheduling from the pool's maker, by the system's own rules. A
 * late one inherits that of whoever started it, and so copies worker 0's.
 */
static void set_up_scheduling(const struct wp_thread *thread)
{
	wpool *pool = thread->worker->runner.pool;
	if (thread->is_late)
		wp_thread_set_scheduling(&pool->threads->scheduling);
	else if (thread->worker->runner.id == 0 &&
		 pool->threads->options.workers < pool->worker_count)
		wp_thread_get_scheduling(&pool->threads->scheduling);
}

static int set_up_thread(struct wp_worker *worker)
{
	const struct wp_threads *threads = worker->runner.pool->threads;
	const wpool_options *options = &threads->options;
	unsigned index = worker->runner.id;
	wp_thread_become_worker(&threads->mask_for_children);
	wp_thread_unblock_faults();
	set_up_scheduling(&threads->each[index]);
	name_thread(threads, index);
	wp_fp_mode_swap(threads->fp_mode);
	int status = 0;
	if (options->pin_workers)
		status = wp_thread_pin(&threads->cpus, index);
	else if (threads->has_cpus) /* It fails only if they are all gone, and then any will do. */
		wp_thread_set_cpus(&threads->cpus);
	worker->thread_id = wp_thread_identify();
	worker->runner.data = NULL;
	if (status == 0 && options->on_start)
		status = options->on_start(index, &worker->runner.data, options->hook_arg);
	worker->fp_mode = wp_fp_mode_get();
	return status;
}

static void *run_thread(void *arg)
{
	struct wp_thread *thread = arg;
	struct wp_worker *worker = thread->worker;
	struct wp_activity *activity = &worker->runner.activity;
	wpool *pool = worker->runner.pool;
	const wpool_options *options = &pool->threads->options;
	if (thread->follows_failure)
		pthread_join(thread->failed_before, NULL);
	wp_this_runner = &worker->runner;
	int status = set_up_thread(worker);
	bool is_spare = worker->runner.id >= pool->network.first_spare;
	if (is_spare ? wp_spare_report(worker, status) : report_and_await_state(thread, status)) {
		thread->hook = wp_call_up_spares;
		wp_this_block_hook = &thread->hook;
		wp_lock_wait_counter = &activity->lock_wait;
		activity->checked_at = wp_now();
		wp_activity_enter_at(activity, WP_WORKING, activity->checked_at);
		wp_worker_work(worker);
		wp_this_block_hook = NULL;
		wp_lock_wait_counter = NULL;
	}
	if (status == 0 && options->on_stop)
		options->on_stop(worker->runner.id, worker->runner.data, options->hook_arg);
	wp_this_runner = NULL;
	wp_sleep_leave(&pool->sleep);
	return NULL;
}

void wp_threads_set_state(wpool *pool, unsigned index, enum wp_worker_state state)
{
	struct wp_worker *worker = &pool->workers[index];
	wp_tsan_release(&worker->thread_id);
	/* Pairs with the acquire in report_and_await_state(), and with that of a reader of CPU
	 * time. */
	unsigned before = atomic_exchange_explicit(&worker->state, state, memory_order_release);
	if (before == WP_STARTING)
		wp_event_signal(&worker->runner.event);
	else if (before != state)
		wp_sleep_wake(&pool->sleep, index);
}

static void stop_threads(wpool *pool, unsigned first, unsigned end)
{
	struct wp_thread *each = pool->threads->each;
	for (unsigned i = first; i < end; i++)
		if (each[i].is_joinable)
			wp_threads_set_state(pool, i, WP_STOPPED);
	int cancel_state = wp_cancel_defer();
	for (unsigned i = first; i < end; i++) {
		if (each[i].is_joinable)
			pthread_join(each[i].thread, NULL);
		each[i].is_joinable = false;
	}
	wp_cancel_restore(cancel_state);
}

void wp_threads_stop_all(wpool *pool)
{
	stop_threads(pool, 0, pool->worker_count);
}

int wp_threads_start_one(wpool *pool, unsigned index)
{
	struct wp_threads *threads = pool->threads;
	struct wp_thread *thread = &threads->each[index];
	thread->worker = &pool->workers[index];
	thread->is_late = index >= threads->options.workers;
	/* Joining can wait for the host's destructors of thread-locals, so the new thread does it.
	 */
	thread->follows_failure = thread->is_joinable;
	thread->failed_before = thread->thread;
	atomic_store_explicit(&thread->worker->state, WP_STARTING, memory_order_relaxed);
	wp_sleep_enter(&pool->sleep);
	pthread_t started;
	int error = wp_thread_start(&started, threads->options.stack_size, run_thread, thread);
	if (error) {
		atomic_store_explicit(&thread->worker->state, WP_NO_THREAD, memory_order_relaxed);
		wp_sleep_leave(&pool->sleep);
		return error;
	}
	thread->thread = started;
	thread->is_joinable = true;
	return 0;
}

/* Starts threads for [first, end), all or none, which then await a state. */
static int start_workers(wpool *pool, unsigned first, unsigned end)
{
	int error = 0;
	for (unsigned i = first; i < end && !error; i++) {
		wp_pending_add(&pool->threads->starting, 1);
		error = wp_threads_start_one(pool, i);
		if (error)
			wp_pending_drop(&pool->threads->starting, 1, wp_pool_waits(pool));
	}
	wp_pending_wait(&pool->threads->starting, wp_pool_waits(pool), WP_NEVER, false);
	for (unsigned i = first; i < end && !error; i++)
		error = pool->threads->each[i].start_status;
	if (error) {
		stop_threads(pool, first, end);
		return error;
	}
	wp_lock(&pool->spares.lock); /* a new spare may be adding itself */
	for (unsigned i = first; i < end; i++)
		wp_network_add_worker(&pool->network, i);
	wp_unlock(&pool->spares.lock);
	return 0;
}

int wp_threads_set_workers(wpool *pool, unsigned workers)
{
	struct wp_threads *threads = pool->threads;
	pthread_mutex_lock(&threads->mutex);
	int error = workers > threads->started ? start_workers(pool, threads->started, workers) : 0;
	if (!error) {
		threads->started = workers > threads->started ? workers : threads->started;
		/* New workers first: a task can be addressed to one as soon as it is counted. */
		for (unsigned i = 0; i < workers; i++)
			wp_threads_set_state(pool, i, WP_ACTIVE);
		/* Pairs with the acquire in wp_network_active(). */
		atomic_store_explicit(&pool->network.active, workers, memory_order_release);
		for (unsigned i = workers; i < threads->started; i++)
			wp_threads_set_state(pool, i, WP_RETIRED);
	}
	pthread_mutex_unlock(&threads->mutex);
	return error;
}
