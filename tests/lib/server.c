/* What a server needs of a group: completions, backpressure and priorities. */
#include "support/tasks.h"

#include <poll.h>

TestSuite(server, .timeout = TIMEOUT);

static bool is_readable(int fd, int timeout_ms)
{
	return poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms) == 1;
}

static int fail_if_odd(wpool_context *context, void *number)
{
	wpool_spawn(context, status_task, NULL);
	return (uintptr_t)number % 2 ? (int)(uintptr_t)number : 0;
}

Test(server, collects_each_submitted_task_once_and_never_wakes_for_nothing)
{
	enum {
		REQUESTS = 2000
	};
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = GROUP(trial.pool, .collect = true, .keep_going = true);
		bool seen[REQUESTS] = {0};
		int fd = -1;
		CHECK_OK(wpool_group_fd(group, &fd));
		CHECK(!is_readable(fd, 0));
		for (size_t sent = 0, collected = 0, count; collected < REQUESTS;
		     collected += count) {
			for (int i = 0; i < 10 && sent < REQUESTS; i++)
				CHECK_OK(wpool_submit(group, fail_if_odd, (void *)sent++));
			wpool_completion done[7];
			CHECK(is_readable(fd, -1));
			CHECK_OK(wpool_group_collect(group, done, 7, &count));
			CHECK(count > 0);
			for (size_t i = 0; i < count; i++) {
				uintptr_t number = (uintptr_t)done[i].arg;
				CHECK(done[i].fn == fail_if_odd && !done[i].discarded &&
				      !seen[number]);
				CHECK_EQ(done[i].status, number % 2 ? number : 0);
				seen[number] = true;
			}
		}
		CHECK(wpool_group_wait(group) % 2 == 1);
		CHECK(!is_readable(fd, 0));
		CHECK_OK(wpool_group_destroy(group));
	}
}

Test(server, collects_discarded_tasks_too)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		wpool_completion done[2];
		size_t count;
		wpool_group *group = GROUP(trial.pool, .collect = true);
		hold_workers(&hold, trial.pool, trial.workers);
		CHECK_EQ(wpool_group_collect(hold.group, done, 2, &count), -EINVAL);
		CHECK_EQ(wpool_group_fd(hold.group, &(int){0}), -EINVAL);
		CHECK_OK(wpool_submit(group, status_task, NULL));
		wpool_group_cancel(group);
		release_workers(&hold);
		CHECK_EQ(wpool_group_wait(group), -ECANCELED);
		CHECK_OK(wpool_group_collect(group, done, 2, &count));
		CHECK(count == 1 && done[0].discarded && done[0].status == -ECANCELED);
		FINISH(group, -ECANCELED);
	}
}

static int submit_within(wpool_group *group, int64_t timeout_ns)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.timeout_ns = timeout_ns;
	return wpool_submit_with(group, status_task, NULL, &options);
}

static atomic_long got_room;

static void *submit_when_there_is_room(void *group)
{
	int error = wpool_submit(group, status_task, NULL);
	got_room++;
	return (void *)(intptr_t)error;
}

Test(server, a_full_group_refuses_times_out_or_waits)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		wpool_group *group = GROUP(trial.pool, .max_queued = 3);
		hold_workers(&hold, trial.pool, trial.workers);
		for (int i = 0; i < 3; i++)
			CHECK_OK(submit_within(group, 0));
		got_room = 0;
		pthread_t waiter = start_thread(submit_when_there_is_room, group);
		CHECK_EQ(submit_within(group, 0), -EAGAIN);
		CHECK_EQ(submit_within(group, 3000000), -ETIMEDOUT);
		CHECK_EQ(got_room, 0);
		release_workers(&hold);
		CHECK_OK(join_thread(waiter));
		FINISH(group, 0);
		CHECK_EQ(total_stats(trial.pool).tasks_run, trial.workers + 4);
	}
}

static int overfill(wpool_context *context, void *group)
{
	for (int i = 0; i < 100; i++)
		wpool_spawn(context, status_task, NULL);
	int error = wpool_submit(group, status_task, NULL);
	return error ? 1 : wpool_submit(group, status_task, NULL);
}

Test(server, a_task_never_waits_for_room_and_spawns_need_none)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *group = GROUP(trial.pool, .max_queued = 1, .keep_going = true);
		CHECK_OK(wpool_submit(group, overfill, group));
		FINISH(group, -EAGAIN);
		CHECK_EQ(total_stats(trial.pool).tasks_run, 102);
	}
}

static atomic_long started;

static int note_place(wpool_context *context, void *place)
{
	(void)context;
	*(long *)place = started++;
	return 0;
}

Test(server, an_urgent_task_passes_a_backlog_and_a_low_one_lets_it_pass)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		long urgent_place = -1, low_place = -1;
		wpool_group *normal = make_group(trial.pool, NULL);
		wpool_group *urgent = GROUP(trial.pool, .priority = WPOOL_PRIORITY_HIGH);
		wpool_group *low = GROUP(trial.pool, .priority = WPOOL_PRIORITY_LOW);
		started = 0;
		hold_workers(&hold, trial.pool, 1);
		CHECK_OK(wpool_submit(low, note_place, &low_place));
		for (int i = 0; i < 500; i++)
			CHECK_OK(wpool_submit(normal, count_task, &started));
		CHECK_OK(wpool_submit(urgent, note_place, &urgent_place));
		release_workers(&hold);
		FINISH(normal, 0);
		FINISH(urgent, 0);
		FINISH(low, 0);
		CHECK_EQ(urgent_place, 0);
		CHECK_EQ(low_place, 501);
	}
}

Test(server, a_flood_of_urgent_tasks_starves_no_other)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		long normal_place = -1;
		wpool_group *normal = make_group(trial.pool, NULL);
		wpool_group *urgent = GROUP(trial.pool, .priority = WPOOL_PRIORITY_HIGH);
		started = 0;
		hold_workers(&hold, trial.pool, 1);
		CHECK_OK(wpool_submit(normal, note_place, &normal_place));
		for (int i = 0; i < 500; i++)
			CHECK_OK(wpool_submit(urgent, count_task, &started));
		release_workers(&hold);
		FINISH(normal, 0);
		FINISH(urgent, 0);
		CHECK_EQ(normal_place, 64);
	}
}

static wpool_group *flooded;
static atomic_bool flood_ends;

static int flood(wpool_context *context, void *unused)
{
	(void)context;
	started++;
	return flood_ends ? 0 : wpool_submit(flooded, flood, unused);
}

Test(server, a_low_task_gets_about_one_turn_in_a_thousand_under_any_load)
{
	for (wpool_priority load = WPOOL_PRIORITY_NORMAL; load <= WPOOL_PRIORITY_HIGH; load++) {
		FOR_POOLS(trial, ONE_WORKER) {
			struct hold hold;
			long places[21];
			wpool_group *low = GROUP(trial.pool, .priority = WPOOL_PRIORITY_LOW);
			flooded = GROUP(trial.pool, .priority = load);
			flood_ends = false;
			hold_workers(&hold, trial.pool, 1);
			for (int i = 0; i < 8; i++)
				CHECK_OK(wpool_submit(flooded, flood, NULL));
			for (int i = 0; i < 21; i++)
				CHECK_OK(wpool_submit(low, note_place, &places[i]));
			release_workers(&hold);
			FINISH(low, 0);
			flood_ends = true;
			FINISH(flooded, 0);
			long gap = (places[20] - places[0]) / 20;
			cr_assert(gap > 500 && gap < 1500, "one turn in %ld", gap);
		}
	}
}
