#include "support/tasks.h"

TestSuite(resize, .timeout = TIMEOUT);

static atomic_bool enough;

static void *resize_without_pause(void *pool)
{
	int error = 0;
	for (unsigned turn = 0; !enough && !error; turn++) {
		error = wpool_resize(pool, turn * 7 % 20 + 1);
		nap_microseconds(50);
	}
	return (void *)(intptr_t)error;
}

Test(resize, loses_nothing_while_work_runs)
{
	FOR_POOLS(trial, MOVING_POOLS, .max_workers = 20) {
		enough = false;
		tree_nodes = 0;
		pthread_t resizer = start_thread(resize_without_pause, trial.pool);
		wpool_group *group = make_group(trial.pool, NULL);
		atomic_long iterations = 0;
		for (int round = 0; round < 10; round++) {
			uintptr_t result = 0;
			CHECK_OK(wpool_submit(group, tree_task, (void *)9));
			CHECK_OK(wpool_run(trial.pool, fib, 18, &result));
			CHECK_EQ(result, 2584);
			CHECK_OK(wpool_for(trial.pool, 0, 1000, 1, count_span, &iterations));
		}
		FINISH(group, 0);
		enough = true;
		CHECK_OK(join_thread(resizer));
		CHECK_EQ(tree_nodes, 10230);
		CHECK_EQ(iterations, 10000);
	}
}

static int note_worker(wpool_context *context, void *workers)
{
	*(atomic_long *)workers |= 1L << wpool_worker_index(context);
	return 0;
}

static int spawn_a_note(wpool_context *context, void *workers)
{
	return wpool_spawn(context, note_worker, workers);
}

Test(resize, a_retired_worker_runs_only_what_is_addressed_to_it)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		atomic_long anywhere = 0, addressed = 0;
		CHECK_OK(wpool_resize(trial.pool, 1));
		CHECK_EQ(wpool_workers(trial.pool), 1);
		await_asleep(trial.pool);
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 200; i++) {
			CHECK_OK(wpool_submit(group, note_worker, &anywhere));
			CHECK_OK(submit_to(group, trial.workers - 1, spawn_a_note, &anywhere));
			CHECK_OK(submit_to(group, 1, note_worker, &addressed));
		}
		FINISH(group, 0);
		CHECK_EQ(anywhere, 1);
		CHECK_EQ(addressed, 2);
	}
}

static int grow_and_await_help(wpool_context *context, void *pool)
{
	atomic_long *helped = &tree_nodes;
	wpool_spawn(context, count_task, helped);
	int error = wpool_resize(pool, 2);
	await_count(helped, 1);
	return error;
}

Test(resize, a_task_can_add_a_worker_that_takes_what_is_queued)
{
	FOR_POOLS(trial, ONE_WORKER, .max_workers = 2) {
		if (trial.is_static) {
			CHECK_EQ(wpool_resize(trial.pool, 1), -ENOTSUP);
			continue;
		}
		CHECK_EQ(wpool_resize(trial.pool, 0), -EINVAL);
		CHECK_EQ(wpool_resize(trial.pool, 3), -EINVAL);
		tree_nodes = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, grow_and_await_help, trial.pool));
		FINISH(group, 0);
	}
}
