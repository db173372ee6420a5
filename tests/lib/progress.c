/* No task or fork is stranded or starved. Each of these faults would hang its test. */
#include "support/tasks.h"

TestSuite(progress, .timeout = TIMEOUT);

enum {
	BEHIND = 7
};

static uintptr_t count_fork(wpool_cursor *at, uintptr_t count)
{
	(void)at;
	++*(atomic_long *)count;
	return 5;
}

static uintptr_t fork_and_block(wpool_cursor *at, uintptr_t unused)
{
	(void)unused;
	atomic_long started = 0;
	wpool_cursor *cursors[BEHIND + 1] = {at};
	for (int i = 0; i < BEHIND; i++)
		cursors[i + 1] = wpool_fork(cursors[i], count_fork, (uintptr_t)&started);
	await_count(&started, BEHIND);
	uintptr_t sum = 0, result;
	for (int i = BEHIND - 1; i >= 0; i--)
		sum += wpool_join(cursors[i], &result) ? result : 0;
	return sum;
}

Test(progress, forks_behind_a_blocked_worker_start)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		for (int round = 0; round < 20; round++) {
			if (round % 4 == 0)
				await_asleep(trial.pool);
			uintptr_t sum = 0;
			CHECK_OK(wpool_run(trial.pool, fork_and_block, 0, &sum));
			CHECK_EQ(sum, 5 * BEHIND);
		}
	}
}

static int spawn_and_block(wpool_context *context, void *started)
{
	for (int i = 0; i < BEHIND; i++)
		wpool_spawn(context, count_task, started);
	await_count(started, BEHIND);
	return 0;
}

Test(progress, spawns_behind_each_blocked_worker_start)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		for (unsigned worker = 0; worker < trial.workers; worker++) {
			await_asleep(trial.pool);
			atomic_long started = 0;
			wpool_group *group = make_group(trial.pool, NULL);
			CHECK_OK(submit_to(group, worker, spawn_and_block, &started));
			FINISH(group, 0);
		}
	}
}

Test(progress, bursts_reach_the_last_free_worker_between_its_sleeps)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		struct hold hold;
		hold_workers(&hold, trial.pool, trial.workers - 1);
		wpool_group *group = make_group(trial.pool, NULL);
		for (long burst = 1; burst < 200; burst += 7) {
			atomic_long ran = 0;
			for (long i = 0; i < burst; i++)
				CHECK_OK(wpool_submit(group, count_task, &ran));
			CHECK_OK(wpool_group_wait(group));
			CHECK_EQ(ran, burst);
			nap_microseconds(burst * 3);
		}
		FINISH(group, 0);
		release_workers(&hold);
	}
}

enum {
	BATCH = 100
};

/* Whichever starts first blocks, with the rest of its worker's batch behind it. */
static int first_waits_for_the_rest(wpool_context *context, void *started)
{
	(void)context;
	if (++*(atomic_long *)started == 1)
		await_count(started, BATCH);
	return 0;
}

Test(progress, tasks_claimed_in_a_batch_can_still_be_taken)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		struct hold hold;
		atomic_long started = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		hold_workers(&hold, trial.pool, trial.workers);
		for (int i = 0; i < BATCH; i++)
			CHECK_OK(wpool_submit(group, first_waits_for_the_rest, &started));
		release_workers(&hold);
		FINISH(group, 0);
	}
}

static atomic_long victims_run, victims_due, respawners;

static int respawn(wpool_context *context, void *arg)
{
	return victims_run < victims_due ? wpool_spawn(context, respawn, arg) : 0;
}

static int bury_a_task_and_respawn(wpool_context *context, void *arg)
{
	wpool_spawn(context, count_task, &victims_run);
	respawners++;
	return respawn(context, arg);
}

Test(progress, tasks_that_respawn_starve_nothing)
{
	FOR_POOLS(trial, ALL_POOLS) {
		victims_run = respawners = 0;
		victims_due = trial.workers + 3;
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_group *low = GROUP(trial.pool, .priority = WPOOL_PRIORITY_LOW);
		for (unsigned i = 0; i < trial.workers; i++)
			CHECK_OK(submit_to(group, i, bury_a_task_and_respawn, NULL));
		await_count(&respawners, trial.workers);
		CHECK_OK(wpool_submit(group, count_task, &victims_run));
		CHECK_OK(wpool_submit(low, count_task, &victims_run));
		CHECK_OK(submit_to(group, 0, count_task, &victims_run));
		FINISH(group, 0);
		FINISH(low, 0);
		CHECK_EQ(victims_run, victims_due);
	}
}

static int meet_the_others(wpool_context *context, void *arrived)
{
	(void)context;
	++*(atomic_long *)arrived;
	await_count(arrived, victims_due);
	return 0;
}

Test(progress, a_burst_wakes_as_many_workers_as_it_has_tasks)
{
	FOR_POOLS(trial, ALL_POOLS) {
		await_asleep(trial.pool);
		atomic_long arrived = 0;
		victims_due = trial.workers;
		wpool_group *group = make_group(trial.pool, NULL);
		for (unsigned i = 0; i < trial.workers; i++)
			CHECK_OK(wpool_submit(group, meet_the_others, &arrived));
		FINISH(group, 0);
	}
}

Test(progress, sixteen_workers_on_one_cpu_finish)
{
	confine_to_one_cpu();
	FOR_POOLS(trial, ALL_POOLS) {
		uintptr_t result = 0;
		atomic_long iterations = 0;
		tree_nodes = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, tree_task, (void *)12));
		CHECK_OK(wpool_run(trial.pool, fib, 20, &result));
		for (int i = 0; i < 100; i++)
			CHECK_OK(wpool_for(trial.pool, 0, 100, 0, count_span, &iterations));
		FINISH(group, 0);
		CHECK_EQ(tree_nodes, 8191);
		CHECK_EQ(result, 6765);
		CHECK_EQ(iterations, 10000);
	}
}
