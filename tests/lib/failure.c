/* Failing, cancelling and discarding. */
#include "support/tasks.h"

TestSuite(failure, .timeout = TIMEOUT);

Test(failure, discards_the_rest_and_refuses_more)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		atomic_long ran = 0, discarded = 0;
		wpool_group *group =
			GROUP(trial.pool, .on_discard = count_discard, .discard_arg = &discarded);
		hold_workers(&hold, trial.pool, trial.workers);
		CHECK_OK(submit_to(group, 0, status_task, (void *)7));
		CHECK_OK(submit_to(group, 0, status_task, (void *)8));
		for (int i = 0; i < 99; i++)
			CHECK_OK(submit_to(group, 0, count_task, &ran));
		release_workers(&hold);
		CHECK_EQ(wpool_group_wait(group), 7);
		CHECK_EQ(wpool_submit(group, count_task, &ran), -ECANCELED);
		FINISH(group, 7);
		CHECK_EQ(ran, 0);
		CHECK_EQ(discarded, 100);
		CHECK_EQ(total_stats(trial.pool).tasks_discarded, 100);
	}
}

Test(failure, is_only_reported_with_keep_going)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ran = 0;
		wpool_group *group = GROUP(trial.pool, .keep_going = true);
		CHECK_OK(wpool_submit(group, status_task, (void *)7));
		for (int i = 0; i < 100; i++)
			CHECK_OK(wpool_submit(group, count_task, &ran));
		CHECK_EQ(wpool_group_wait(group), 7);
		CHECK_OK(wpool_submit(group, count_task, &ran));
		FINISH(group, 0);
		CHECK_EQ(ran, 101);
	}
}

Test(failure, of_a_task_cannot_be_taken_for_a_wait_that_ended_early)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, status_task, (void *)-EDEADLK));
		FINISH(group, -ECANCELED);

		int status = 0;
		group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, status_task, (void *)-ETIMEDOUT));
		CHECK_OK(wpool_group_wait_for(group, INT64_MAX, &status));
		CHECK_EQ(status, -ETIMEDOUT);
		FINISH(group, -ETIMEDOUT);
	}
}

static int spawn_nothing_and_ignore_it(wpool_context *context, void *arg)
{
	wpool_spawn(context, NULL, arg);
	return 0;
}

Test(failure, of_a_spawn_fails_its_group)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, spawn_nothing_and_ignore_it, NULL));
		FINISH(group, -EINVAL);
	}
}

static atomic_long accepted, ran;

static int branch(wpool_context *context, void *depth)
{
	ran++;
	for (int child = 0; depth && child < 2; child++)
		accepted += wpool_spawn(context, branch, (void *)((uintptr_t)depth - 1)) == 0;
	return 0;
}

static void *submit_until_refused(void *group)
{
	int error;
	while (!(error = wpool_submit(group, branch, (void *)4)))
		accepted++;
	return (void *)(intptr_t)error;
}

Test(failure, runs_and_discards_add_up_to_accepted_tasks_under_a_racing_cancel)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (long round = 0; round < 8; round++) {
			atomic_long discarded = 0;
			accepted = ran = 0;
			wpool_group *group =
				GROUP(trial.pool, .max_queued = round % 2 * 50,
				      .on_discard = count_discard, .discard_arg = &discarded);
			pthread_t submitter = start_thread(submit_until_refused, group);
			await_count(&ran, round * 200);
			wpool_group_cancel(group);
			CHECK_EQ(join_thread(submitter), -ECANCELED);
			FINISH(group, -ECANCELED);
			CHECK_EQ(ran + discarded, accepted);
		}
	}
}

static int run_until_cancelled(wpool_context *context, void *started)
{
	bool early = wpool_cancelled(context);
	++*(atomic_long *)started;
	while (!wpool_cancelled(context))
		nap_microseconds(100);
	return early;
}

Test(failure, a_running_task_sees_a_cancel_and_a_timed_wait_sees_the_task)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long started = 0;
		int status = 99;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, run_until_cancelled, &started));
		await_count(&started, 1);
		double began = seconds_on(CLOCK_MONOTONIC);
		CHECK_EQ(wpool_group_wait_for(group, 0, &status), -ETIMEDOUT);
		CHECK_EQ(wpool_group_wait_for(group, 5000000, &status), -ETIMEDOUT);
		CHECK(seconds_on(CLOCK_MONOTONIC) - began >= 0.005);
		CHECK_EQ(status, 99);
		wpool_group_cancel(group);
		FINISH(group, -ECANCELED);
	}
}
