/* The workers' threads: starting, retiring and ending them. */
#include "os/cancel.h"
#include "os/rcu.h"
#include "pool/label.h"
#include "pool/pool.h"

#include <stdio.h>

/* A new thread touches no run queue until it knows that all the others have started too. */
static bool report_and_await_verdict(struct wp_worker *worker, int status)
{
	wpool *pool = worker->runner.pool;
	struct wp_event *own = &pool->sleep.sleepers[worker->runner.index].event;
	worker->start_status = status;
	wp_pending_drop(&pool->starting, 1, pool->internal.event);
	for (;;) {
		uint32_t ticket = wp_event_ticket(own);
		/* Pairs with the release in set_state(): the table of links has this worker. */
		enum wp_state state = atomic_load_explicit(&worker->state, memory_order_acquire);
		if (state != WP_STARTING)
			return state != WP_STOPPED;
		wp_event_wait(own, ticket, WP_NEVER);
	}
}

static void name_thread(const wpool *pool, int index)
{
	char suffix[WP_THREAD_NAME_SIZE], name[WP_THREAD_NAME_SIZE];
	size_t length = (size_t)snprintf(suffix, sizeof suffix, "-%d", index);
	wp_copy_label(name, sizeof name - length, pool->name);
	memcpy(name + strlen(name), suffix, length + 1);
	wp_thread_name(name);
}

static int set_up_thread(struct wp_worker *worker)
{
	wpool *pool = worker->runner.pool;
	const wpool_options *options = &pool->options;
	unsigned index = (unsigned)worker->runner.index;
	wp_thread_unblock_faults();
	name_thread(pool, (int)index);
	if (pool->network.topology->moves_work)
		wp_rcu_register();
	int error = pool->pinned_to ? wp_thread_pin(pool->pinned_to[index]) : 0;
	worker->runner.data = NULL;
	if (error || !options->on_start)
		return error;
	return options->on_start(index, &worker->runner.data, options->hook_arg);
}

static void *run_thread(void *arg)
{
	struct wp_worker *worker = arg;
	wpool *pool = worker->runner.pool;
	wp_this_runner = &worker->runner;
	int status = set_up_thread(worker);
	if (report_and_await_verdict(worker, status)) {
		wp_worker_enter_phase(worker, WP_WORKING);
		wp_worker_work(worker);
	}
	if (status == 0 && pool->options.on_stop)
		pool->options.on_stop((unsigned)worker->runner.index, worker->runner.data,
				      pool->options.hook_arg);
	wp_this_runner = NULL;
	wp_sleep_leave(&pool->sleep);
	return NULL;
}

static void set_state(wpool *pool, unsigned index, enum wp_state state)
{
	/* Pairs with the acquire in report_and_await_verdict(). */
	unsigned before =
		atomic_exchange_explicit(&pool->workers[index].state, state, memory_order_release);
	if (before == WP_STARTING)
		wp_event_signal(&pool->sleep.sleepers[index].event);
	else if (before != state)
		wp_sleep_wake(&pool->sleep, index);
}

void wp_pool_stop_workers(wpool *pool, unsigned first, unsigned end)
{
	for (unsigned i = first; i < end; i++)
		set_state(pool, i, WP_STOPPED);
	int cancel_state = wp_cancel_defer();
	for (unsigned i = first; i < end; i++)
		pthread_join(pool->workers[i].thread, NULL);
	wp_cancel_restore(cancel_state);
}

static int start_thread(wpool *pool, struct wp_worker *worker)
{
	atomic_store_explicit(&worker->state, WP_STARTING, memory_order_relaxed);
	wp_pending_add(&pool->starting, 1);
	wp_sleep_enter(&pool->sleep);
	int error = wp_thread_start(&worker->thread, pool->options.stack_size, run_thread, worker);
	if (error) {
		wp_sleep_leave(&pool->sleep);
		wp_pending_drop(&pool->starting, 1, pool->internal.event);
	}
	return error;
}

/* Either all of [first, end) then await their state, or none has a thread. */
static int start_threads(wpool *pool, unsigned first, unsigned end)
{
	int error = 0;
	unsigned begun = first;
	while (begun < end && !(error = start_thread(pool, &pool->workers[begun])))
		begun++;
	wp_pending_wait(&pool->starting, pool->internal.event, WP_NEVER);
	for (unsigned i = first; i < begun && !error; i++)
		error = pool->workers[i].start_status;
	if (error)
		wp_pool_stop_workers(pool, first, begun);
	return error;
}

int wp_pool_set_workers(wpool *pool, unsigned workers)
{
	struct wp_network *network = &pool->network;
	unsigned started = wp_pool_started(pool);
	if (workers > started) {
		struct wp_link_table *table = wp_link_table_make(network, workers);
		int error = table ? start_threads(pool, started, workers) : -ENOMEM;
		if (error) {
			wp_link_table_free(network, table);
			return error;
		}
		wp_link_table_install(network, table);
		started = workers;
		atomic_store_explicit(&pool->started, started, memory_order_relaxed);
	}
	/* Pairs with the acquire in wp_network_active(). */
	atomic_store_explicit(&network->active, workers, memory_order_release);
	for (unsigned i = 0; i < started; i++)
		set_state(pool, i, i < workers ? WP_ACTIVE : WP_RETIRED);
	wp_link_table_reclaim(network);
	return 0;
}
