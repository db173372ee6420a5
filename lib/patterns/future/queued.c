/*
 * A future's entries in the queues. One cannot be taken out of the middle of a queue, so when a
 * waiter or a cancel claims the future, its dead entry stays and keeps the future's memory. Deaths
 * are counted, and once they are a fair share of all that is queued, the queues are *swept*.
 */
#include "patterns/future/need.h"
#include "pool/own_tasks.h"
#include "pool/submit.h"

#ifndef WP_DEATHS_A_REPORT
#define WP_DEATHS_A_REPORT 64
#define WP_DEATHS_A_CHECK 512
#endif

/* A dead entry holds about this many times the memory of a plain task. */
enum {
	WEIGHT_OF_DEAD_ENTRY = 8
};

bool wp_entry_end_if_dead(const struct wp_task *task)
{
	wpool_future *future = (wpool_future *)task->words[WP_TASK_ARG];
	if (task->words[WP_TASK_FN] != (uintptr_t)wp_future_run_entry)
		return false;
	wp_tsan_acquire(future);
	if (wp_future_state(future) & WP_OPEN)
		return false;
	wp_future_unreference(future, NULL);
	return true;
}

/* Only its owner can sweep a deque, so each worker does that when it next has to do with one. */
static void catch_up_with_sweeps(struct wp_worker *worker)
{
	/* Relaxed: a sweep that is missed now is made up for later. */
	unsigned sweeps =
		atomic_load_explicit(&worker->runner.pool->futures.sweeps, memory_order_relaxed);
	if (wp_likely(worker->sweeps == sweeps))
		return;
	worker->sweeps = sweeps;
	wp_handle_sweep_deque(&worker->handle, wp_entry_end_if_dead);
	wp_worker_notify_of_moves(worker);
}

bool wp_future_queue(wpool_future *future, struct wp_worker *worker, uint64_t state)
{
	wpool_group *group = future->group;
	/* Waiters are told first, as once it is queued it may be gone. */
	if (wp_unlikely(state & WP_MARKED))
		wp_needs_tell(future);
	if (wp_unlikely(state & WP_IN_OWN_QUEUE)) {
		struct wp_task entry = wp_task_make(wp_future_run_entry, future, WP_INTERNAL);
		wp_tsan_release(future);
		return wp_own_queue_add(group, worker, &entry);
	}
	if (worker)
		catch_up_with_sweeps(worker);
	return wp_queue_internal(group->pool, worker, state & WP_URGENT ? WP_HIGH : group->priority,
				 wp_future_run_entry, future);
}

/* Dead entries that workers have removed meanwhile stay in the count, so it overestimates. */
static void report_deaths(wpool *pool, size_t deaths)
{
	/* All relaxed: they only decide when to sweep. */
	_Atomic size_t *count = &pool->futures.dead_entries;
	size_t before = atomic_fetch_add_explicit(count, deaths, memory_order_relaxed);
	if (before / WP_DEATHS_A_CHECK == (before + deaths) / WP_DEATHS_A_CHECK)
		return;
	wpool_pool_stats queues = {0};
	wp_network_add_stats(&pool->network, &queues);
	if ((before + deaths) * WEIGHT_OF_DEAD_ENTRY < queues.queued)
		return;
	atomic_store_explicit(count, 0, memory_order_relaxed);
	atomic_fetch_add_explicit(&pool->futures.sweeps, 1, memory_order_relaxed);
	wp_network_sweep(&pool->network, wp_entry_end_if_dead);
}

static bool accept_if_dead(const struct wp_task *task, void *unused)
{
	(void)unused;
	return wp_entry_end_if_dead(task);
}

void wp_future_note_dead_entry(wpool_future *future, struct wp_worker *worker)
{
	wpool *pool = future->group->pool;
	uint64_t state = wp_future_state(future);
	if (state & WP_IN_OWN_QUEUE)
		wp_own_queue_sweep(future->group, 1, wp_entry_end_if_dead);
	if (!worker) {
		report_deaths(pool, 1);
		return;
	}
	/* A waiter has often just queued what it waits for. */
	worker->dead_entries++;
	for (struct wp_task task;
	     wp_worker_take_back(worker, WP_NEWEST_FIRST, accept_if_dead, NULL, &task);)
		worker->dead_entries -= worker->dead_entries > 0;
	if (worker->dead_entries >= WP_DEATHS_A_REPORT) {
		report_deaths(pool, worker->dead_entries);
		worker->dead_entries = 0;
		catch_up_with_sweeps(worker);
	}
}
