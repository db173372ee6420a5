/* Statistics and traces. */
#include "support/tasks.h"

#include <stdlib.h>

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

static char *stop_trace(wpool *pool)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	CHECK_OK(wpool_trace_stop(pool, out));
	fclose(out);
	return text;
}

static int occurrences(const char *text, const char *words)
{
	int count = 0;
	for (; (text = strstr(text, words)); text++)
		count++;
	return count;
}

static int label_and_await_theft(wpool_context *context, void *stolen)
{
	wpool_trace_label(context, "say \"é\"\\\n");
	wpool_spawn(context, count_task, stolen);
	await_count(stolen, 1);
	return 0;
}

Test(observe, a_trace_has_labelled_tasks_steals_and_sleeps)
{
	wpool *pool;
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = 2}));
	wpool_group *group = GROUP(pool, .label = "batch");
	atomic_long stolen = 0;
	CHECK_EQ(wpool_trace_stop(pool, NULL), -EINVAL);
	await_asleep(pool);
	CHECK_OK(wpool_trace_start(pool, 1000));
	CHECK_EQ(wpool_trace_start(pool, 1000), -EBUSY);
	CHECK_OK(submit_to(group, 1, label_and_await_theft, &stolen));
	FINISH(group, 0);
	char *trace = stop_trace(pool);
	CHECK_EQ(occurrences(trace, "\"tid\":1,\"cat\":\"task\",\"name\":\"batch\""), 1);
	CHECK_EQ(occurrences(trace, "\"name\":\"say \\u0022é\\u0022\\u005c\\u000a\""), 1);
	CHECK_EQ(occurrences(trace, "\"args\":{\"from\":1}"), 1);
	CHECK(occurrences(trace, "\"cat\":\"sleep\"") >= 2);
	CHECK_EQ(occurrences(trace, "\"dropped_events\":0}"), 1);
	free(trace);
	CHECK_OK(wpool_destroy(pool));
}

Test(observe, a_trace_counts_what_it_drops_and_outlives_a_failed_write)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		wpool_group *group = make_group(trial.pool, NULL);
		hold_workers(&hold, trial.pool, 1);
		CHECK_OK(wpool_trace_start(trial.pool, 10));
		CHECK_OK(wpool_submit(group, tree_task, (void *)5));
		release_workers(&hold);
		FINISH(group, 0);
		FILE *full = fopen("/dev/full", "w");
		CHECK_EQ(wpool_trace_stop(trial.pool, full), -EIO);
		fclose(full);
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"cat\":\"task\""), 10);
		CHECK_EQ(occurrences(trace, "\"dropped_events\":53}"), 1);
		free(trace);
		CHECK_OK(wpool_trace_start(trial.pool, 10));
	}
}
