/* What happens when a worker blocks: its time is counted as such, and a spare stands in. */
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

static void start_spare(wpool *pool)
{
	struct wp_network *network = &pool->network;
	pthread_mutex_lock(&pool->threads->mutex);
	unsigned started = atomic_load_explicit(&network->spares, memory_order_relaxed);
	unsigned index = network->first_spare + started;
	if (wp_threads_start(pool, index, index + 1) == 0) {
		atomic_store_explicit(&network->spares, started + 1, memory_order_relaxed);
		wp_threads_set_state(pool, index, WP_STANDING_IN);
	} else {
		wp_lock(&pool->spares.lock);
		count_spare(&pool->spares, -1);
		wp_unlock(&pool->spares.lock);
	}
	pthread_mutex_unlock(&pool->threads->mutex);
}

/* A spare that is available but not retired has no thread yet. */
static void call_up_spare(wpool *pool)
{
	struct wp_spares *spares = &pool->spares;
	unsigned index = pool->network.first_spare;
	wp_lock(&spares->lock);
	bool calls_up = is_short_of_workers(spares) &&
			atomic_load_explicit(&spares->available, memory_order_relaxed) > 0;
	if (calls_up) {
		count_spare(spares, 1);
		while (index < pool->worker_count &&
		       wp_worker_state(&pool->workers[index]) != WP_RETIRED)
			index++;
		if (index < pool->worker_count)
			atomic_store_explicit(&pool->workers[index].state, WP_STANDING_IN,
					      memory_order_relaxed);
	}
	wp_unlock(&spares->lock);
	if (calls_up && index < pool->worker_count)
		wp_sleep_wake(&pool->sleep, index);
	else if (calls_up)
		start_spare(pool);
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
		wp_trace_note(&runner->trace, WP_TRACED_WAIT,
			      wp_activity_enter(&runner->activity, WP_WORKING), 0);
}

const struct wp_block_hook wp_call_up_spares = {.begin = begin_block, .end = end_block};
