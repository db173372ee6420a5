/* Making, resizing and destroying a pool. */
#include "lifecycle/threads.h"

#include "lifecycle/shared.h"
#include "os/barrier.h"
#include "os/stack.h"
#include "patterns/future/future.h"
#include "pool/ending.h"
#include "util/sized.h"

WP_ASSERT_NO_END_PADDING(wpool_options, reserved);

/* Fills in the defaults. Returns NULL for a bad option. */
static const struct wp_topology *complete_options(wpool_options *options, unsigned cpus)
{
	const struct wp_topology *topology = wp_topology_named(options->topology);
	if (!topology || (unsigned)options->polling > WPOOL_POLL_ROUND_ROBIN ||
	    !options->allocate != !options->release || options->reserved ||
	    options->spare_workers >= (topology->moves_work ? topology->most_workers : 1))
		return NULL;
	unsigned limit = topology->most_workers - options->spare_workers;
	unsigned most = options->max_workers ? options->max_workers : limit;
	if (options->workers == 0)
		options->workers = cpus < most ? cpus : most;
	if (options->max_workers == 0)
		options->max_workers = options->workers;
	if (options->fanout == 0)
		options->fanout = topology->usual_fanout;
	if (options->workers > options->max_workers || options->max_workers > limit ||
	    options->fanout < topology->least_fanout)
		return NULL;
	/* Where nothing moves, a pool cannot be resized. */
	if (!topology->moves_work)
		options->max_workers = options->workers;
	return topology;
}

static size_t threads_size(const wpool *pool)
{
	return sizeof(struct wp_threads) + pool->worker_count * sizeof(struct wp_thread);
}

static int build_threads(wpool *pool, const wpool_options *options)
{
	struct wp_threads *threads = wp_allocate_lines(&pool->core.memory, 1, threads_size(pool));
	pool->threads = threads;
	if (!threads)
		return -ENOMEM;
	threads->options = *options;
	threads->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	threads->fp_mode = wp_fp_mode_get();
	wp_get_mask_for_children(&threads->mask_for_children);
	wp_copy_label(threads->name, sizeof threads->name, options->name ? options->name : "wpool");
	int error = wp_thread_get_cpus(&threads->cpus);
	threads->has_cpus = error == 0;
	pool->trace.name = threads->name;
	return options->pin_workers ? error : 0;
}

static int build_workers(wpool *pool, wpool_polling polling)
{
	pool->workers =
		wp_allocate_lines(&pool->core.memory, pool->worker_count, sizeof *pool->workers);
	int error = pool->workers ? 0 : -ENOMEM;
	for (unsigned i = 0; i < pool->worker_count && !error; i++) {
		struct wp_worker *worker = &pool->workers[i];
		worker->last_victim = WP_NO_HINT;
		wp_handle_init(&worker->handle, &pool->network, i, polling);
		error = wp_runner_init(&worker->runner, pool, i, (int)i);
		wp_trace_add_log(&pool->trace, &worker->runner.trace, &worker->runner.activity, i);
	}
	return error;
}

static int build(wpool *pool, const wpool_options *options, const struct wp_topology *topology)
{
	const struct wp_memory *memory = &pool->core.memory;
	pool->worker_count = options->max_workers + options->spare_workers;
	pool->no_guests = options->no_guests;
	pool->stack_size = options->stack_size ? options->stack_size : WP_USUAL_STACK;
	pool->made_at = wp_now();
	pool->network.first_spare = options->max_workers;
	pool->network.entries = options->workers;
	atomic_init(&pool->network.active, options->workers);
	atomic_init(&pool->spares.available, options->spare_workers);
	pool->guests.growing = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	wp_list_init(&pool->futures.open_promises);
	wp_delays_init(&pool->delays);
	wp_trace_init(&pool->trace, memory, pool->worker_count);

	/* ThreadSanitizer can follow the fenced path's locks, but no process-wide barrier. */
	bool fenced = wp_under_tsan() || !topology->moves_work || !wp_process_barrier_enable();
	int error = wp_sleep_init(&pool->sleep, memory, pool->worker_count, fenced);
	if (!error)
		error = wp_network_init(&pool->network, topology,
					(struct wp_shape){pool->worker_count, options->fanout},
					memory);
	if (!error)
		error = build_threads(pool, options);
	return error ? error : build_workers(pool, options->polling);
}

/* Frees all that a remaining group does not need. It copes with a pool that is half built. */
static void dismantle(wpool *pool)
{
	const struct wp_memory *memory = &pool->core.memory;
	atomic_store_explicit(&pool->core.mode, WP_POOL_CLOSED, memory_order_relaxed);
	wp_ending_await_readers(pool);
	wp_trace_destroy(&pool->trace);
	wp_guests_destroy(pool);
	for (unsigned i = 0; pool->workers && i < pool->worker_count; i++)
		wp_runner_destroy(&pool->workers[i].runner);
	wp_release_lines(memory, pool->workers, pool->worker_count, sizeof *pool->workers);
	wp_release_lines(memory, pool->threads, 1, threads_size(pool));
	wp_network_destroy(&pool->network);
	wp_sleep_destroy(&pool->sleep);
	wp_pool_release(pool);
}

int wpool_create(wpool **pool, const wpool_options *options)
{
	wpool_options chosen = WPOOL_OPTIONS_INIT;
	if (!pool || !wp_sized_read(&chosen, sizeof chosen, options,
				    WP_SIZE_THROUGH(wpool_options, allocator_arg)))
		return -EINVAL;
	unsigned cpus = wp_cpus_usable();
	const struct wp_topology *topology = complete_options(&chosen, cpus);
	if (!topology)
		return -EINVAL;

	wpool *made;
	struct wp_memory memory = {chosen.allocate, chosen.release, chosen.allocator_arg};
	int error = wp_pool_allocate(&made, &memory, sizeof *made);
	if (error)
		return error;
	made->cpus = cpus;
	error = build(made, &chosen, topology);
	if (!error)
		error = wp_threads_set_workers(made, chosen.workers);
	if (error)
		dismantle(made);
	else
		*pool = made;
	return error;
}

static unsigned count_stalled(wpool *pool, uint64_t *all_waits)
{
	unsigned stalled = 0;
	*all_waits = 0;
	for (unsigned i = 0; i < pool->worker_count; i++) {
		uint64_t waits;
		stalled += wp_runner_is_stalled(&pool->workers[i].runner, &waits);
		*all_waits += waits;
	}
	return stalled;
}

/*
 * Whether each worker is parked, or asleep in a wait that nothing has signalled. The same waits
 * before and after reading the count show that all of that held at one moment.
 */
static bool no_task_can_go_on(wpool *pool)
{
	uint64_t waits_before, waits_after;
	unsigned stalled = count_stalled(pool, &waits_before);
	return wp_sleep_unparked(&pool->sleep) == stalled &&
	       count_stalled(pool, &waits_after) == stalled && waits_after == waits_before;
}

static void finish_work(wpool *pool)
{
	wp_delays_close(pool);
	wp_sleep_close(&pool->sleep);
	for (;;) {
		uint32_t ticket = wp_event_ticket(&pool->sleep.quieter);
		if (no_task_can_go_on(pool) && wp_promises_cancel_all(pool))
			continue;
		if (wp_pool_is_drained(pool))
			return;
		wp_block(&pool->sleep.quieter, ticket, WP_NEVER);
	}
}

int wpool_destroy(wpool *pool)
{
	int error = pool ? wp_pool_check(pool) : 0;
	if (!pool || error)
		return error;
	if (wp_pool_is_shared(pool))
		return -EINVAL;
	if (wp_runner_in(pool))
		return -EDEADLK;
	finish_work(pool);
	wp_threads_stop_all(pool);
	dismantle(pool);
	return 0;
}

int wpool_resize(wpool *pool, unsigned workers)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	if (!wp_pool_moves_work(pool))
		return -ENOTSUP;
	if (workers == 0 || workers > pool->network.first_spare)
		return -EINVAL;
	return wp_threads_set_workers(pool, workers);
}

unsigned wpool_workers(const wpool *pool)
{
	return wp_network_active(&pool->network);
}

unsigned wpool_max_workers(const wpool *pool)
{
	return pool->worker_count;
}

unsigned wpool_usable_cpus(void)
{
	return wp_cpus_usable();
}
