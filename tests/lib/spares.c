/* Spare workers, which stand in for workers that block. */
#include "support/futures.h"

TestSuite(spares, .timeout = TIMEOUT);

enum {
	SPARES = 3
};

static atomic_long starts, stops, first_to_refuse = 1000;

static int count_start(unsigned worker, void **data, void *unused)
{
	(void)unused;
	*data = (void *)(uintptr_t)(worker + 1);
	if ((long)worker >= first_to_refuse)
		return 7;
	starts++;
	return 0;
}

static void count_stop(unsigned worker, void *data, void *unused)
{
	(void)worker, (void)data, (void)unused;
	stops++;
}

#define WITH_SPARES .spare_workers = SPARES, .on_start = count_start, .on_stop = count_stop

struct meeting {
	long size;
	atomic_long arrived;
};

static int block_until_all_are_here(wpool_context *context, void *arg)
{
	struct meeting *meeting = arg;
	int index = wpool_worker_index(context);
	REQUIRE_EQ((unsigned)index < wpool_max_workers(wpool_pool_of(context)), true);
	REQUIRE_EQ((uintptr_t)wpool_worker_data(context), index + 1);
	wpool_blocking_begin();
	wpool_blocking_begin();
	wpool_blocking_end();
	meeting->arrived++;
	await_count(&meeting->arrived, meeting->size);
	wpool_blocking_end();
	return 0;
}

static int spawn_meeting(wpool_context *context, void *meeting)
{
	for (long i = 0; i < ((struct meeting *)meeting)->size; i++)
		wpool_spawn(context, block_until_all_are_here, meeting);
	return 0;
}

Test(spares, start_on_demand_run_the_hooks_and_are_used_again)
{
	FOR_POOLS(trial, MOVING_POOLS, WITH_SPARES) {
		CHECK_EQ(wpool_max_workers(trial.pool), trial.workers + SPARES);
		CHECK_OK(run_task(trial.pool, tree_task, (void *)8));
		CHECK_EQ(starts - stops, trial.workers);
		for (int round = 0; round < 5; round++) {
			struct meeting meeting = {trial.workers + SPARES};
			CHECK_OK(run_task(trial.pool, spawn_meeting, &meeting));
			CHECK_EQ(starts - stops, trial.workers + SPARES);
			CHECK_EQ(wpool_workers(trial.pool), trial.workers);
			if (round % 2)
				await_asleep(trial.pool);
		}
	}
	CHECK_EQ(starts, stops);
}

static int count_if_on_spare(wpool_context *context, void *count)
{
	nap_microseconds(20);
	if ((unsigned)wpool_worker_index(context) >= wpool_workers(wpool_pool_of(context)))
		count_task(context, count);
	return 0;
}

Test(spares, step_down_when_nobody_is_blocked)
{
	FOR_POOLS(trial, MOVING_POOLS, WITH_SPARES) {
		atomic_long on_spares = 0;
		CHECK_OK(run_task(trial.pool, spawn_meeting,
				  &(struct meeting){trial.workers + SPARES}));
		await_asleep(trial.pool);
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 100; i++)
			CHECK_OK(wpool_submit(group, count_if_on_spare, &on_spares));
		FINISH(group, 0);
		/* One that was idle notices only when it next looks for a task. */
		CHECK(on_spares <= SPARES);
	}
}

static int complete_task(wpool_context *context, void *promise)
{
	(void)context;
	return wpool_promise_complete(promise, 0);
}

Test(spares, stand_in_for_a_wait_on_any_pool_even_at_its_end)
{
	wpool *other;
	CHECK_OK(wpool_create(&other, NULL));
	for (int foreign = 0; foreign < 2; foreign++)
		FOR_POOLS(trial, MOVING_POOLS, WITH_SPARES) {
			wpool_group *group = make_group(trial.pool, NULL),
				    *owner = make_group(foreign ? other : trial.pool, NULL);
			wpool_future *promise = make_promise(owner);
			for (unsigned i = 0; i < trial.workers; i++)
				CHECK_OK(submit_to(group, i, wait_task, promise));
			CHECK_OK(wpool_submit(group, complete_task, promise));
			CHECK_OK(wpool_destroy(trial.pool));
			trial.pool = NULL;
			FINISH(group, 0);
			FINISH(owner, 0);
			wpool_future_release(promise);
		}
	CHECK_OK(wpool_destroy(other));
}

static uintptr_t await_second_step(wpool_cursor *at, uintptr_t steps)
{
	(void)at;
	count_task(NULL, (void *)steps);
	await_count((atomic_long *)steps, 2);
	return 0;
}

static uintptr_t join_a_fork_that_needs_a_task(wpool_cursor *at, uintptr_t group)
{
	atomic_long steps = 0;
	wpool_fork(at, await_second_step, (uintptr_t)&steps);
	await_count(&steps, 1);
	REQUIRE_EQ(wpool_submit((wpool_group *)group, count_task, &steps), 0);
	return wpool_join(at, NULL);
}

Test(spares, stand_in_for_a_join)
{
	FOR_POOLS(trial, SHARING_POOLS, WITH_SPARES) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_run(trial.pool, join_a_fork_that_needs_a_task, (uintptr_t)group,
				   NULL));
		FINISH(group, 0);
	}
}

Test(spares, that_cannot_start_are_tried_again)
{
	FOR_OPTIONS(trial, MOVING_POOLS, WITH_SPARES) {
		first_to_refuse = trial.workers;
		trial_start(&trial);
		CHECK_OK(run_task(trial.pool, spawn_meeting, &(struct meeting){trial.workers}));
		await_asleep(trial.pool);
		CHECK_EQ(starts - stops, trial.workers);
		first_to_refuse = 1000;
		CHECK_OK(run_task(trial.pool, spawn_meeting,
				  &(struct meeting){trial.workers + SPARES}));
	}
}

Test(spares, are_none_by_default_and_refused_by_a_static_pool)
{
	wpool_blocking_begin();
	wpool_blocking_end();
	wpool_blocking_end();
	FOR_POOLS(trial, ALL_POOLS, .on_start = count_start, .on_stop = count_stop) {
		CHECK_OK(run_task(trial.pool, spawn_meeting, &(struct meeting){1}));
		CHECK_EQ(starts - stops, trial.workers);
		CHECK_EQ(wpool_max_workers(trial.pool), trial.workers);
	}
	wpool *pool;
	wpool_options options = {sizeof options, .topology = WPOOL_STATIC, .spare_workers = 1};
	CHECK_EQ(wpool_create(&pool, &options), -EINVAL);
}
