/* Statistics and the report. A sleep is never cut short, so only lower bounds are asserted. */
#include "support/futures.h"

TestSuite(observe, .timeout = TIMEOUT);

Test(observe, statistics_can_be_read_while_the_pool_runs)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, tree_task, (void *)13));
		for (uint64_t last = 0; wpool_group_wait_for(group, 100000, NULL) != 0;) {
			uint64_t now = total_stats(trial.pool).tasks_run;
			CHECK(now >= last && now <= 16383);
			last = now;
		}
		FINISH(group, 0);
		await_asleep(trial.pool);
		wpool_worker_stats stats = total_stats(trial.pool);
		CHECK_EQ(stats.tasks_run, 16383);
		CHECK(stats.polls_won <= stats.polls_tried);
		CHECK(trial.is_static ? stats.polls_tried == 0
				      : trial.workers == 1 || stats.polls_tried > 0);
		CHECK(stats.working_ns > 0 && stats.searching_ns > 0 && stats.asleep_ns > 0);
		CHECK_EQ(wpool_stats_of_worker(trial.pool, trial.workers, &stats), -EINVAL);
		CHECK_EQ(wpool_stats_of_worker(trial.pool, 0, &(wpool_worker_stats){0}), -EINVAL);
		CHECK_EQ(wpool_stats_of_link(trial.pool, wpool_links(trial.pool),
					     &(wpool_link_stats)WPOOL_LINK_STATS_INIT),
			 -EINVAL);
	}
}

static atomic_long began;

static uintptr_t await_waiter(wpool_cursor *at, uintptr_t unused)
{
	(void)unused;
	wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;
	unsigned joiner = wpool_worker_index_at(at) == 0;
	for (began = 1; stats.waiting_ns < 5000000; nap_microseconds(1000))
		wpool_stats_of_worker(wpool_pool_at(at), joiner, &stats);
	return 0;
}

static uintptr_t join_a_sleeper(wpool_cursor *at, uintptr_t unused)
{
	wpool_fork(at, await_waiter, unused);
	await_count(&began, 1);
	return wpool_join(at, NULL);
}

Test(observe, time_in_a_join_is_waiting_even_before_it_ends)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		if (trial.is_static)
			continue;
		began = 0;
		CHECK_OK(wpool_run(trial.pool, join_a_sleeper, 0, NULL));
		wpool_worker_stats stats = total_stats(trial.pool);
		CHECK(stats.waiting_ns >= 5000000 && stats.waiting_ns < stats.working_ns);
	}
}

static int burn_then_block(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	for (double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.003;
	     seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
		continue;
	wpool_blocking_begin();
	nap_microseconds(20000);
	wpool_blocking_end();
	return 0;
}

Test(observe, a_blocked_task_uses_no_cpu_time)
{
	FOR_POOLS(trial, ONE_WORKER) {
		CHECK_OK(run_task(trial.pool, burn_then_block, NULL));
		wpool_worker_stats stats = total_stats(trial.pool);
		CHECK(stats.blocked_ns >= 20000000 &&
		      stats.working_ns >= stats.blocked_ns + 2900000);
#ifdef WP_LINUX
		CHECK(stats.cpu_ns >= 3000000);
		CHECK(stats.cpu_ns < stats.working_ns + stats.searching_ns + stats.asleep_ns);
#endif
	}
}

static int nap_span(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)span, (void)unused;
	nap_microseconds(30000);
	return 0;
}

Test(observe, a_callers_share_of_a_loop_is_counted_and_reported)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_worker_stats guests = WPOOL_WORKER_STATS_INIT;
		CHECK_OK(wpool_for(trial.pool, 0, 1, 1, nap_span, NULL));
		CHECK_OK(wpool_stats_of_guests(trial.pool, &guests));
		CHECK(guests.working_ns >= 20000000);

		char *text = NULL;
		size_t size;
		FILE *out = open_memstream(&text, &size), *full = fopen("/dev/full", "w");
		CHECK_OK(wpool_report(trial.pool, out));
		CHECK(strstr(text, "\nworker 0 ") && strstr(text, "\ncallers ") &&
		      strstr(text, "% of the pool's time"));
		CHECK_EQ(wpool_report(trial.pool, full), -EIO);
		CHECK_EQ(wpool_report(trial.pool, NULL), -EINVAL);
		fclose(full);
		fclose(out);
		free(text);
	}
}

Test(observe, a_backlog_shows_in_the_queues_depth_and_delay)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		wpool_pool_stats stats = WPOOL_POOL_STATS_INIT;
		wpool_group *group = make_group(trial.pool, NULL);
		hold_workers(&hold, trial.pool, 1);
		for (int i = 0; i < 5000; i++)
			CHECK_OK(wpool_submit(group, status_task, NULL));
		nap_microseconds(10000);
		CHECK_OK(wpool_stats_of_pool(trial.pool, &stats));
		CHECK_EQ(stats.queued, 5000);
		release_workers(&hold);
		FINISH(group, 0);
		CHECK_OK(wpool_stats_of_pool(trial.pool, &stats));
		CHECK_EQ(stats.queued, 0);
		CHECK(stats.deepest_queue > 2500 && stats.deepest_queue <= 5000);
		CHECK(stats.delay_samples > 0 && stats.delay_longest_ns >= 10000000);
		CHECK(stats.delay_total_ns >= stats.delay_longest_ns);
	}
}

static uint64_t queued_in(const wpool *pool)
{
	wpool_pool_stats stats = WPOOL_POOL_STATS_INIT;
	CHECK_OK(wpool_stats_of_pool(pool, &stats));
	return stats.queued;
}

static int spawn_ten(wpool_context *context, void *queued)
{
	for (int i = 0; i < 10; i++)
		wpool_spawn(context, status_task, NULL);
	wpool_pool_stats stats = WPOOL_POOL_STATS_INIT;
	int error = wpool_stats_of_pool(wpool_pool_of(context), &stats);
	*(uint64_t *)queued = stats.queued;
	return error;
}

Test(observe, tasks_in_a_groups_own_queue_count_as_queued)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		uint64_t seen_by_task = 0;
		wpool_group *serial = GROUP(trial.pool, .max_running = 1);
		wpool_group *joinable = GROUP(trial.pool, .joinable = true);
		hold_workers(&hold, trial.pool, 1);
		CHECK_OK(wpool_submit(serial, spawn_ten, &seen_by_task));
		for (int i = 0; i < 20; i++) {
			CHECK_OK(wpool_submit(serial, status_task, NULL));
			CHECK_OK(wpool_submit(joinable, status_task, NULL));
			CHECK_OK(wpool_async(NULL, joinable, status_task, NULL, NULL, 0));
		}
		CHECK_EQ(queued_in(trial.pool), 61);
		wpool_group_cancel(joinable);
		CHECK_EQ(queued_in(trial.pool), 21);
		release_workers(&hold);
		FINISH(serial, 0);
		FINISH(joinable, -ECANCELED);
		CHECK_EQ(seen_by_task, 30);
		CHECK_EQ(queued_in(trial.pool), 0);
	}
}

static int burn_and_nap(wpool_cursor *at, const wpool_span *span, void *unused)
{
	burn_then_block(NULL, unused);
	return nap_span(at, span, unused);
}

Test(observe, the_total_has_the_callers_cpu_time)
{
	FOR_POOLS(trial, ONE_WORKER) {
		CHECK_OK(wpool_for(trial.pool, 0, 1, 1, burn_and_nap, NULL));

		char *text = NULL;
		FILE *out = open_memstream(&text, &(size_t){0});
		CHECK_OK(wpool_report(trial.pool, out));
		fclose(out);
		char *column = strstr(text, "\ntotal ") + strlen("\ntotal ");
		double figures[8];
		for (int i = 0; i < 8; i++)
			figures[i] = strtod(column, &column);
		CHECK(figures[7] >= 3 && figures[7] + 40 <= figures[2]);
		free(text);
	}
}
