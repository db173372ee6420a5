/* A task may hold a mutex across a wait, even one that a start hook needs. */
#include "support/futures.h"

TestSuite(start_hooks, .timeout = TIMEOUT);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_long hooks_begun, hooks_ended, first_to_refuse = 1000;

static int take_the_mutex(unsigned worker, void **data, void *unused)
{
	(void)data, (void)unused;
	hooks_begun++;
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
	hooks_ended++;
	return (long)worker >= first_to_refuse;
}

static int block_until_a_hook_begins(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	long before = hooks_begun;
	wpool_blocking_begin();
	await_count(&hooks_begun, before + 1);
	wpool_blocking_end();
	return 0;
}

static int block_under_the_mutex(wpool_context *context, void *unused)
{
	pthread_mutex_lock(&mutex);
	block_until_a_hook_begins(context, unused);
	return pthread_mutex_unlock(&mutex);
}

/* Each pool is destroyed while the spare may still be in its hook. */
Test(start_hooks, a_task_that_blocks_does_not_wait_for_a_spares)
{
	for (int refuses = 0; refuses < 2; refuses++)
		FOR_OPTIONS(trial, MOVING_POOLS, .spare_workers = 1, .on_start = take_the_mutex) {
			first_to_refuse = trial.workers + !refuses;
			trial_start(&trial);
			CHECK_OK(run_task(trial.pool, block_under_the_mutex, NULL));
		}
	CHECK_EQ(hooks_begun, hooks_ended);
}

static void *grow_by_one(void *pool)
{
	return (void *)(intptr_t)wpool_resize(pool, wpool_workers(pool) + 1);
}

static int block_during_a_resize(wpool_context *context, void *resizer)
{
	long before = hooks_begun;
	pthread_mutex_lock(&mutex);
	*(pthread_t *)resizer = start_thread(grow_by_one, wpool_pool_of(context));
	await_count(&hooks_begun, before + 1);
	block_until_a_hook_begins(context, NULL);
	return pthread_mutex_unlock(&mutex);
}

Test(start_hooks, a_task_that_blocks_does_not_wait_for_a_resize)
{
	FOR_POOLS(trial, MOVING_POOLS, .max_workers = 17, .spare_workers = 1,
		  .on_start = take_the_mutex) {
		pthread_t resizer;
		CHECK_OK(run_task(trial.pool, block_during_a_resize, &resizer));
		CHECK_OK(join_thread(resizer));
	}
}

static atomic_long first_spare_may_go;

static int hold_first_spare(unsigned worker, void **data, void *first_spare)
{
	(void)data;
	hooks_begun++;
	if (worker == *(unsigned *)first_spare)
		await_count(&first_spare_may_go, 1);
	return 0;
}

static int block_until_told(wpool_context *context, void *told)
{
	(void)context;
	wpool_blocking_begin();
	await_count(told, 1);
	wpool_blocking_end();
	return 0;
}

Test(start_hooks, a_slow_spare_holds_up_neither_the_next_nor_a_resize)
{
	unsigned first_spare = 3;
	FOR_OPTIONS(trial, TWO_WORKERS, .max_workers = first_spare, .spare_workers = 2,
		    .on_start = hold_first_spare, .hook_arg = &first_spare) {
		if (trial.is_static)
			continue;
		trial_start(&trial);
		atomic_long told = 0;
		hooks_begun = first_spare_may_go = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		for (unsigned i = 0; i < 2; i++)
			CHECK_OK(submit_to(group, i, block_until_told, &told));
		await_count(&hooks_begun, 2);
		CHECK_OK(wpool_submit(group, count_task, &told));
		FINISH(group, 0);
		CHECK_OK(wpool_resize(trial.pool, 3));
		first_spare_may_go = 1;
	}
}
