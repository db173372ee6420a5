/* Statistics are relaxed counters. A finished wait's acquire brings them up to date. */
#include "pool/pool.h"
#include "pool/sized.h"

int64_t wp_worker_enter_phase(struct wp_worker *worker, enum wp_phase phase)
{
	uint64_t now = (uint64_t)wp_now();
	uint64_t before = atomic_load_explicit(&worker->phase_since, memory_order_relaxed);
	uint64_t lasted = before ? now - before / WP_PHASE_BASE : 0;
	atomic_store_explicit(&worker->phase_since, now * WP_PHASE_BASE + phase,
			      memory_order_relaxed);
	_Atomic uint64_t *total = &worker->time_in[before % WP_PHASE_BASE];
	/* Pairs with the acquire in read_times(), so that no phase is counted twice. */
	atomic_store_explicit(total, atomic_load_explicit(total, memory_order_relaxed) + lasted,
			      memory_order_release);
	return (int64_t)lasted;
}

static void read_times(const struct wp_worker *worker, uint64_t times[WP_PHASES])
{
	/* Pairs with the release in wp_worker_enter_phase(). */
	for (int phase = 0; phase < WP_PHASES; phase++)
		times[phase] = atomic_load_explicit(&worker->time_in[phase], memory_order_acquire);
	uint64_t since = atomic_load_explicit(&worker->phase_since, memory_order_relaxed);
	if (since)
		times[since % WP_PHASE_BASE] += (uint64_t)wp_now() - since / WP_PHASE_BASE;
}

static uint64_t read_count(const _Atomic uint64_t *counter)
{
	return atomic_load_explicit(counter, memory_order_relaxed);
}

int wpool_stats_of_worker(const wpool *pool, unsigned worker, wpool_worker_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error || worker >= pool->options.max_workers)
		return error ? error : -EINVAL;
	const struct wp_worker *of = &pool->workers[worker];
	uint64_t times[WP_PHASES];
	read_times(of, times);
	wpool_worker_stats found = {
		.tasks_run = read_count(&of->tasks_run),
		.tasks_discarded = read_count(&of->tasks_discarded),
		.tasks_addressed = read_count(&of->tasks_addressed),
		.forks_taken = read_count(&of->runner.forks_taken),
		.forks_helped = read_count(&of->runner.forks_helped),
		.polls_won = read_count(&of->handle.polls_won),
		.polls_tried = read_count(&of->handle.polls_tried),
		.sleeps = read_count(&of->sleeps),
		.working_ns = times[WP_WORKING],
		.searching_ns = times[WP_SEARCHING],
		.asleep_ns = times[WP_ASLEEP],
	};
	size_t least = WP_SIZE_THROUGH(wpool_worker_stats, asleep_ns);
	return wp_sized_write(stats, &found, sizeof found, least) ? 0 : -EINVAL;
}

size_t wpool_links(const wpool *pool)
{
	return wp_network_links(&pool->network);
}

int wpool_stats_of_link(const wpool *pool, size_t link, wpool_link_stats *stats)
{
	int error = wp_pool_check(pool);
	if (error || link >= wpool_links(pool))
		return error ? error : -EINVAL;
	wpool_link_stats found = wp_network_link(&pool->network, link);
	size_t least = WP_SIZE_THROUGH(wpool_link_stats, transfers);
	return wp_sized_write(stats, &found, sizeof found, least) ? 0 : -EINVAL;
}
