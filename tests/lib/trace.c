/* Traces. */
#include "support/futures.h"

TestSuite(trace, .timeout = TIMEOUT);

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

Test(trace, has_labelled_tasks_steals_and_sleeps)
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

Test(trace, counts_what_it_drops_and_outlives_a_failed_write)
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

static int label_span(wpool_cursor *at, const wpool_span *span, void *arrived)
{
	(void)span;
	wpool_trace_label_at(at, "caf\xe9");
	count_task(NULL, arrived);
	await_count(arrived, 2);
	return 0;
}

static int three_tokens(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == 3;
	nap_microseconds(1000);
	return 0;
}

static wpool_pool_stats stats_of_pool(const wpool *pool)
{
	wpool_pool_stats stats = WPOOL_POOL_STATS_INIT;
	CHECK_OK(wpool_stats_of_pool(pool, &stats));
	return stats;
}

Test(trace, gives_a_caller_its_track_and_a_loop_its_label)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		atomic_long arrived = 0;
		CHECK_OK(wpool_trace_start(trial.pool, 1000));
		CHECK_OK(wpool_for(trial.pool, 0, 2, 1, label_span, &arrived));
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"name\":\"caller-0\""), 1);
		CHECK_EQ(occurrences(trace, "\"tid\":3,\"cat\":\"task\",\"name\":\"caf\\u00e9\""),
			 1);
		CHECK_EQ(occurrences(trace, "\"name\":\"caf\\u00e9\""), 2);
		free(trace);
	}
}

static void meet_at_barrier(wpool_member *member, void *unused)
{
	(void)unused;
	wpool_team_barrier(member);
}

static void meet_in_loop(size_t index, unsigned participant, void *arrived)
{
	(void)index, (void)participant;
	count_task(NULL, arrived);
	await_count(arrived, 2);
}

Test(trace, shows_each_member_of_a_team_and_each_participant_of_a_limited_loop)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		atomic_long arrived = 0;
		await_asleep(trial.pool);
		CHECK_OK(wpool_trace_start(trial.pool, 1000));
		CHECK_EQ(wpool_team(trial.pool, 2, meet_at_barrier, NULL), 2);
		wpool_apply_limited(trial.pool, 2, 2, meet_in_loop, &arrived);
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"cat\":\"task\",\"name\":\"team\""), 2);
		CHECK_EQ(occurrences(trace, "\"cat\":\"task\",\"name\":\"loop\""), 2);
		free(trace);
	}
}

static void do_nothing(void *unused)
{
	(void)unused;
}

Test(trace, shows_a_posted_and_a_delayed_task_once_each_under_their_groups_label)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = GROUP(trial.pool, .label = "chore");
		wpool_submit_options later = WPOOL_SUBMIT_OPTIONS_INIT;
		later.delay_ns = 1000000;
		CHECK_OK(wpool_trace_start(trial.pool, 1000));
		CHECK_OK(wpool_post(group, do_nothing, NULL));
		CHECK_OK(wpool_submit_with(group, status_task, NULL, &later));
		FINISH(group, 0);
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"cat\":\"task\",\"name\":\"chore\""), 2);
		CHECK_EQ(total_stats(trial.pool).tasks_run, 2);
		free(trace);
	}
}

Test(trace, names_stages_and_finds_their_work_and_span)
{
	const wpool_stage stages[] = {{three_tokens, false, "read"}, {three_tokens, true, "pack"}};
	FOR_POOLS(trial, ALL_POOLS) {
		CHECK_OK(wpool_trace_start(trial.pool, 1000));
		CHECK_OK(wpool_pipeline(trial.pool, stages, 2, NULL, 0, 4, NULL));
		wpool_pool_stats stats = stats_of_pool(trial.pool);
		CHECK(stats.work_ns >= 7000000 && stats.span_ns >= 4000000);
		CHECK(stats.span_floor_ns + 3000000 <= stats.work_ns);
		cr_assert_str_eq(stats.serial_stage, "read");
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"name\":\"read\""), 4);
		CHECK_EQ(occurrences(trace, "\"name\":\"pack\""), 3);
		free(trace);
	}
}

static int nap_task(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	nap_microseconds(1000);
	return 0;
}

static double number_after(const char *line, const char *key)
{
	return strtod(strstr(line, key) + strlen(key), NULL);
}

static int arrow_ends_inside_slices(const char *trace)
{
	int inside = 0;
	for (const char *end = trace; (end = strstr(end + 1, "\n{\"pid\":1,\"tid\":"));) {
		if (strncmp(strchr(strchr(end, ',') + 1, ','), ",\"cat\":\"dependency", 18) != 0)
			continue;
		double at = number_after(end, "\"ts\":");
		char start[48];
		snprintf(start, sizeof start, "\"tid\":%.0f,\"cat\":\"task\"",
			 number_after(end, "\"tid\":"));
		for (const char *slice = trace; (slice = strstr(slice + 1, start));) {
			double began = number_after(slice, "\"ts\":");
			inside += began < at && at < began + number_after(slice, "\"dur\":");
		}
	}
	return inside;
}

Test(trace, draws_an_arrow_for_each_prerequisite_and_finds_work_and_span)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_trace_start(trial.pool, 1000));
		wpool_future *top = async_after(group, nap_task, NULL, NULL, NULL);
		wpool_future *left = async_after(group, nap_task, NULL, top, NULL);
		wpool_future *right = async_after(group, nap_task, NULL, top, NULL);
		wpool_future *all[] = {top, left, right,
				       async_after(group, nap_task, NULL, left, right)};
		for (int i = 0; i < 4; i++)
			CHECK_OK(finish_future(all[i]));
		FINISH(group, 0);
		wpool_pool_stats stats = stats_of_pool(trial.pool);
		CHECK(stats.span_ns >= 3000000 && stats.span_floor_ns + 1000000 <= stats.work_ns);
		CHECK_EQ(total_stats(trial.pool).tasks_dependent, 3);
		char *trace = stop_trace(trial.pool);
		CHECK_EQ(occurrences(trace, "\"ph\":\"s\""), 4);
		CHECK_EQ(occurrences(trace, "\"ph\":\"f\""), 4);
		CHECK_EQ(occurrences(trace, "\"parallelism\":"), 1);
		CHECK_EQ(arrow_ends_inside_slices(trace), 8);
		free(trace);
	}
}
