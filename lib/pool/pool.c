/* Making and destroying a pool. */
#include "pool/pool.h"

#include "os/barrier.h"
#include "pool/label.h"
#include "pool/sized.h"

/* Fills in the defaults. Returns NULL for a bad option. */
static const struct wp_topology *complete_options(wpool_options *options, unsigned cpus)
{
	const struct wp_topology *topology = wp_topology_named(options->topology);
	if (!topology || (unsigned)options->polling > WPOOL_POLL_ROUND_ROBIN ||
	    !options->allocate != !options->release)
		return NULL;
	unsigned most = options->max_workers ? options->max_workers : topology->most_workers;
	if (options->workers == 0)
		options->workers = cpus < most ? cpus : most;
	if (options->max_workers == 0)
		options->max_workers = options->workers;
	if (options->fanout == 0)
		options->fanout = topology->usual_fanout;
	if (options->workers > options->max_workers ||
	    options->max_workers > topology->most_workers ||
	    options->fanout < topology->least_fanout)
		return NULL;
	/* Where nothing moves, a pool cannot be resized. */
	if (!topology->moves_work)
		options->max_workers = options->workers;
	return topology;
}

static int build_workers(wpool *pool)
{
	unsigned count = pool->options.max_workers;
	pool->workers = wp_allocate_lines(&pool->memory, count, sizeof *pool->workers);
	pool->sleep.sleepers = wp_allocate_lines(&pool->memory, count, sizeof(struct wp_sleeper));
	if (!pool->workers || !pool->sleep.sleepers)
		return -ENOMEM;
	pool->sleep.count = count;
	int error = 0;
	for (unsigned i = 0; i < count && !error; i++) {
		struct wp_worker *worker = &pool->workers[i];
		wp_handle_init(&worker->handle, &pool->network, i, pool->options.polling);
		wp_lock_init(&worker->trace.lock);
		error = wp_runner_init(&worker->runner, pool, pool->team_count + i, (int)i);
		if (!error)
			error = wp_event_init(&pool->sleep.sleepers[i].event);
	}
	return error;
}

static int build_teams(wpool *pool)
{
	if (pool->options.no_guests)
		return 0;
	pool->teams = wp_allocate_lines(&pool->memory, WP_MOST_GUESTS, sizeof *pool->teams);
	if (!pool->teams)
		return -ENOMEM;
	pool->team_count = WP_MOST_GUESTS;
	int error = 0;
	for (unsigned i = 0; i < pool->team_count && !error; i++)
		error = wp_runner_init(&pool->teams[i].guest, pool, i, -1);
	return error;
}

static int choose_cpus(wpool *pool)
{
	unsigned count = pool->options.max_workers;
	pool->pinned_to = wp_allocate_lines(&pool->memory, count, sizeof *pool->pinned_to);
	return pool->pinned_to ? wp_cpus_list(pool->pinned_to, count) : -ENOMEM;
}

static int build(wpool *pool, const struct wp_topology *topology)
{
	const wpool_options *options = &pool->options;
	wp_lock_init(&pool->resizing);
	wp_lock_init(&pool->trace.lock);
	wp_group_init(&pool->internal, pool, "loop");
	/* ThreadSanitizer can follow the fenced path's locks, but no process-wide barrier. */
	pool->sleep.fenced =
		wp_under_tsan() || !topology->moves_work || !wp_process_barrier_enable();

	int error = wp_event_init(&pool->sleep.all_parked);
	for (unsigned i = 0; i < WP_GROUP_EVENTS && !error; i++)
		error = wp_event_init(&pool->events[i]);
	if (!error)
		error = wp_network_init(&pool->network, topology,
					(struct wp_shape){options->max_workers, options->fanout},
					&pool->memory);
	if (!error)
		error = build_teams(pool);
	if (!error)
		error = build_workers(pool);
	if (!error && options->pin_workers)
		error = choose_cpus(pool);
	return error;
}

/* Frees all that a remaining group does not need. It copes with a pool that is half built. */
static void dismantle(wpool *pool)
{
	const struct wp_memory *memory = &pool->memory;
	unsigned count = pool->options.max_workers;
	wp_trace_release(pool);
	for (unsigned i = 0; i < pool->sleep.count; i++) {
		wp_runner_destroy(&pool->workers[i].runner);
		wp_event_destroy(&pool->sleep.sleepers[i].event);
	}
	for (unsigned i = 0; i < pool->team_count; i++)
		wp_runner_destroy(&pool->teams[i].guest);
	wp_release_lines(memory, pool->pinned_to, count, sizeof *pool->pinned_to);
	wp_release_lines(memory, pool->sleep.sleepers, count, sizeof(struct wp_sleeper));
	wp_release_lines(memory, pool->workers, count, sizeof *pool->workers);
	wp_release_lines(memory, pool->teams, WP_MOST_GUESTS, sizeof *pool->teams);
	wp_network_destroy(&pool->network);
	atomic_store_explicit(&pool->closed, true, memory_order_relaxed);
	wp_pool_release(pool);
}

void wp_pool_retain(wpool *pool)
{
	atomic_fetch_add_explicit(&pool->references, 1, memory_order_relaxed);
}

void wp_pool_release(wpool *pool)
{
	wp_tsan_release(pool);
	/* Pairs with itself: the last holder frees the pool after the others' last use. */
	if (atomic_fetch_sub_explicit(&pool->references, 1, memory_order_acq_rel) > 1)
		return;
	wp_tsan_acquire(pool);
	wp_event_destroy(&pool->sleep.all_parked);
	for (unsigned i = 0; i < WP_GROUP_EVENTS; i++)
		wp_event_destroy(&pool->events[i]);
	struct wp_memory memory = pool->memory;
	wp_release_lines(&memory, pool, 1, sizeof *pool);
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

	struct wp_memory memory = {chosen.allocate, chosen.release, chosen.allocator_arg};
	wpool *made =
		wp_new_processes_are_noticed() ? wp_allocate_lines(&memory, 1, sizeof *made) : NULL;
	if (!made)
		return -ENOMEM;
	made->process_generation = wp_process_generation;
	made->cpus = cpus;
	made->memory = memory;
	made->options = chosen;
	wp_copy_label(made->name, sizeof made->name, chosen.name ? chosen.name : "wpool");
	wp_pool_retain(made);

	int error = build(made, topology);
	if (!error)
		error = wp_pool_set_workers(made, chosen.workers);
	if (error)
		dismantle(made);
	else
		*pool = made;
	return error;
}

int wpool_destroy(wpool *pool)
{
	int error = pool ? wp_pool_check(pool) : 0;
	if (!pool || error)
		return error;
	if (wp_runner_in(pool))
		return -EDEADLK;
	wp_sleep_await_all_parked(&pool->sleep);
	wp_pool_stop_workers(pool, 0, wp_pool_started(pool));
	dismantle(pool);
	return 0;
}

int wpool_resize(wpool *pool, unsigned workers)
{
	int error = wp_pool_check(pool);
	if (error)
		return error;
	if (!pool->network.topology->moves_work)
		return -ENOTSUP;
	if (workers == 0 || workers > pool->options.max_workers)
		return -EINVAL;
	wp_lock(&pool->resizing);
	error = wp_pool_set_workers(pool, workers);
	wp_unlock(&pool->resizing);
	return error;
}

unsigned wpool_workers(const wpool *pool)
{
	return wp_network_active(&pool->network);
}

unsigned wpool_max_workers(const wpool *pool)
{
	return pool->options.max_workers;
}

unsigned wpool_usable_cpus(void)
{
	return wp_cpus_usable();
}
