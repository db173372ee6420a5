/*
 * What happens when a worker blocks: its time is counted as such, and a spare stands in.
 *
 * The blocked task may hold a mutex that a start hook needs. So it only starts a new spare's
 * thread, and takes no lock that is held while any hook runs. The spare then puts itself to work.
 */
#include "lifecycle/threads.h"

static bool is_short_of_workers(struct wp_spares *spares)
{
	return atomic_load_explicit(&spares->shortfall, memory_order_relaxed) > 0;
}

static void count_spare(struct wp_spares *spares, int change)
{
	atomic_fetch_sub_explicit(&spares->shortfall, change, memory_order_relaxed);
	atomic_fetch_sub_explicit(&spares->available, (unsigned)change, memory_order_relaxed);
}

/* The first spare in that state, or worker_count. */
static unsigned find_spare(const wpool *pool, enum wp_worker_state state)
{
	unsigned index = pool->network.first_spare;
	while (index < pool->worker_count && wp_worker_state(&pool->workers[index]) != state)
		index++;
	return index;
}

/* A spare that is available but not retired has no thread. */
static void call_up_spare(wpool *pool)
{
	struct wp_spares *spares = &pool->spares;
	unsigned retired = pool->worker_count;
	wp_lock(&spares->lock);
	if (is_short_of_workers(spares) &&
	    atomic_load_explicit(&spares->available, memory_order_relaxed) > 0) {
		count_spare(spares, 1);
		retired = find_spare(pool, WP_RETIRED);
		if (retired < pool->worker_count)
			atomic_store_explicit(&pool->workers[retired].state, WP_STANDING_IN,
					      memory_order_relaxed);
		else if (wp_threads_start_one(pool, find_spare(pool, WP_NO_THREAD)) != 0)
			count_spare(spares, -1);
	}
	wp_unlock(&spares->lock);
	if (retired < pool->worker_count)
		wp_sleep_wake(&pool->sleep, retired);
}

bool wp_spare_report(struct wp_worker *spare, int start_status)
{
	wpool *pool = spare->runner.pool;
	struct wp_network *network = &pool->network;
	unsigned index = spare->runner.id, through_this = index - network->first_spare + 1;
	wp_lock(&pool->spares.lock);
	if (start_status == 0) {
		wp_network_add_worker(network, index);
		/* Hooks end in any order. Polling an earlier spare that has no thread finds
		 * nothing. */
		if (through_this > atomic_load_explicit(&network->spares, memory_order_relaxed))
			atomic_store_explicit(&network->spares, through_this, memory_order_relaxed);
		wp_threads_set_state(pool, index, WP_STANDING_IN);
	} else {
		atomic_store_explicit(&spare->state, WP_NO_THREAD, memory_order_relaxed);
		count_spare(&pool->spares, -1);
	}
	wp_unlock(&pool->spares.lock);
	return start_status == 0;
}

static bool uses_spares(const wpool *pool)
{
	return pool->network.first_spare < pool->worker_count && !wp_pool_is_inherited(pool);
}

static void begin_block(struct wp_block_hook *hook, bool in_library)
{
	struct wp_thread *thread = wp_container_of(hook, struct wp_thread, hook);
	struct wp_runner *runner = &thread->worker->runner;
	struct wp_spares *spares = &runner->pool->spares;
	thread->phase_before_block = wp_activity_phase(&runner->activity);
	if (thread->phase_before_block == WP_WORKING)
		wp_activity_enter(&runner->activity, in_library ? WP_WAITING : WP_BLOCKED);
	/* Pairs with the release in a spare's stepping down: we then see that it is available. */
	if (uses_spares(runner->pool) &&
	    atomic_fetch_add_explicit(&spares->shortfall, 1, memory_order_acquire) >= 0 &&
	    atomic_load_explicit(&spares->available, memory_order_relaxed) > 0)
		call_up_spare(runner->pool);
}

static void end_block(struct wp_block_hook *hook)
{
	struct wp_thread *thread = wp_container_of(hook, struct wp_thread, hook);
	struct wp_runner *runner = &thread->worker->runner;
	if (uses_spares(runner->pool))
		atomic_fetch_sub_explicit(&runner->pool->spares.shortfall, 1, memory_order_relaxed);
	if (thread->phase_before_block == WP_WORKING)
		wp_trace_note(&runner->trace, WP_TRACED_BLOCK,
			      wp_activity_enter(&runner->activity, WP_WORKING), 0);
}

const struct wp_block_hook wp_call_up_spares = {.begin = begin_block, .end = end_block};
