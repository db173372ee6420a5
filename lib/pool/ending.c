#include "pool/ending.h"

#include "os/spin.h"
#include "pool/pool.h"

/* Under a stream of ends the count need never be zero, but then the group is not empty either. */
#define LONGEST_WAIT_FOR_ENDS WP_SECOND

static bool is_ending(const struct wp_worker *worker, const wpool_group *group, uint64_t progress)
{
	/* Pairs with [left] in wp_worker_leave_group(), as does the caller's fence. */
	return atomic_load_explicit(&worker->ending_group, memory_order_acquire) == group &&
	       wp_worker_progress(worker) == progress;
}

static void await_workers_endings(const wpool_group *group, struct wp_spin *spin)
{
	struct wp_runner *runner;
	for (unsigned cursor = 0;
	     (runner = wp_pool_next_runner(group->pool, &cursor)) && runner->index >= 0;) {
		const struct wp_worker *worker = wp_worker_of_runner(runner);
		uint64_t progress = atomic_load_explicit(&worker->ending_at, memory_order_relaxed);
		while (runner != wp_this_runner && is_ending(worker, group, progress))
			wp_give_way(spin);
	}
	wp_tsan_release(&group->pool->futures);
}

void wp_ending_await_readers(wpool *pool)
{
	wp_full_fence(); /* [closed] Pairs with [reading]. */
	/* Pairs with the release in wp_group_is_empty(). */
	for (struct wp_spin spin = {0};
	     atomic_load_explicit(&pool->futures.readers_of_workers, memory_order_acquire) > 0;)
		wp_give_way(&spin);
	wp_tsan_acquire(&pool->futures);
}

bool wp_group_is_empty(wpool_group *group)
{
	wpool *pool = group->pool;
	if (wp_pending_is_zero(&group->pending))
		return true;
	if (!wp_group_hooks(group, WP_FUTURES))
		return false;
	struct wp_spin spin = {0};
	/* Pairs with the release in wp_ending_finish(). */
	while (atomic_load_explicit(&group->ending, memory_order_acquire) > 0 &&
	       spin.now - spin.began < LONGEST_WAIT_FOR_ENDS)
		wp_give_way(&spin);
	_Atomic unsigned *readers = &pool->futures.readers_of_workers;
	atomic_fetch_add_explicit(readers, 1, memory_order_relaxed);
	/* [reading] Pairs with [closed]: we see that the workers are gone, or they stay for us. */
	wp_fence_after_change();
	if (wp_pool_check(pool) == 0)
		await_workers_endings(group, &spin);
	/* Pairs with the acquire in wp_ending_await_readers(). */
	atomic_fetch_sub_explicit(readers, 1, memory_order_release);
	/* Pairs with [left]: a worker that has begun other work has returned its credits. */
	atomic_thread_fence(memory_order_acquire);
	return wp_pending_is_zero(&group->pending);
}
