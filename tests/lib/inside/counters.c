/* Indices and epochs start just below their maximum. */
#include "pool/pool.h"
#include "support/tasks.h"

#include <limits.h>

TestSuite(counters, .timeout = TIMEOUT);

static void age_queue(struct wp_fifo *queue)
{
	queue->taken = queue->pushed = queue->opened = UINT64_MAX - 5;
}

/* A start hook runs before its worker touches a run queue, and before the pool can get work. */
static int age_own_counters(unsigned index, void **data, void *unused)
{
	(void)data;
	(void)unused;
	wpool *pool = wp_this_runner->pool;
	struct wp_worker *worker = &pool->workers[index];
	worker->turns.oldest_turns = worker->turns.low_turns = worker->handle.last_scanned =
		worker->handle.puts = UINT_MAX - 5;
	worker->runner.event.epoch = UINT32_MAX;
	pool->sleep.sleepers[index].event.epoch = UINT32_MAX - 2;
	if (index > 0)
		return 0;
	for (unsigned i = 0; i < pool->network.queue_count; i++) {
		struct wp_run_queue *run_queue = &pool->network.queues[i];
		run_queue->deque.top = run_queue->deque.bottom =
			(i % 2 ? UINT64_MAX : INT64_MAX) - 5;
		age_queue(&run_queue->mailbox);
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			age_queue(&run_queue->inbox[priority]);
	}
	pool->futures.sweeps = UINT_MAX;
	pool->network.dealt = UINT64_MAX - 5;
	return 0;
}

Test(counters, wrap_without_harm)
{
	FOR_POOLS(trial, ALL_POOLS, .on_start = age_own_counters) {
		atomic_long count = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		tree_nodes = 0;
		for (unsigned round = 0; round < 20; round++) {
			CHECK_OK(wpool_submit(group, tree_task, (void *)7));
			CHECK_OK(submit_to(group, round % trial.workers, count_task, &count));
			CHECK_OK(wpool_run(trial.pool, fib, 14, NULL));
			CHECK_OK(wpool_for(trial.pool, 0, 99, 1, count_span, &count));
			CHECK_OK(wpool_group_wait(group));
			nap_microseconds(100);
		}
		FINISH(group, 0);
		CHECK_EQ(tree_nodes, 20 * 255);
		CHECK_EQ(count, 2000);
	}
}

Test(counters, wrap_in_a_deque_that_grows_and_shrinks)
{
	static const struct wp_memory memory;
	struct wp_deque deque;
	CHECK_OK(wp_deque_init(&deque, &memory, 1, 4));
	deque.top = deque.bottom = UINT64_MAX - 2;
	for (uintptr_t i = 0; i < 1000; i++)
		CHECK(wp_deque_push(&deque, &i, 1));
	uintptr_t entry;
	for (uintptr_t i = 0; i < 500; i++) {
		CHECK(wp_deque_pop(&deque, &entry, 1) && entry == 999 - i);
		CHECK(wp_deque_steal(&deque, &entry) == WPOOL_STOLEN && entry == i);
	}
	CHECK(!wp_deque_pop(&deque, &entry, 1));
	CHECK(deque.ring->mask < 16);
	wp_deque_destroy(&deque);
}
