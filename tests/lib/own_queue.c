/* Groups with max_running, joinable groups, and wpool_group_release(). */
#include "support/futures.h"
#include "support/ledger.h"

TestSuite(own_queue, .timeout = TIMEOUT);

static struct ledger ledger;

enum {
	SERIES = 8
};

static long next_in_series[SERIES];

static int take_turn(wpool_context *context, void *arg)
{
	(void)context;
	REQUIRE_EQ(next_in_series[(long)arg % SERIES]++, (long)arg / SERIES);
	return 0;
}

Test(own_queue, serial_group_runs_one_task_at_a_time_in_order)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *groups[SERIES];
		for (int i = 0; i < SERIES; i++) {
			groups[i] = GROUP(trial.pool, .max_running = 1, .priority = i % 3 - 1,
					  .max_queued = i % 2 ? 50 : 0);
			next_in_series[i] = 0;
		}
		for (long i = 0; i < SCALED(2000L) * SERIES; i++)
			CHECK_OK(wpool_submit(groups[i % SERIES], take_turn, (void *)i));
		for (int i = 0; i < SERIES; i++) {
			FINISH(groups[i], 0);
			CHECK_EQ(next_in_series[i], SCALED(2000));
		}
	}
}

static atomic_long running, started;

static int stay_within_limit(wpool_context *context, void *limit)
{
	REQUIRE_EQ(++running <= (long)limit, true);
	if (++started < 40)
		REQUIRE_EQ(wpool_spawn(context, stay_within_limit, limit), 0);
	await_count(&started, (long)limit);
	nap_microseconds(50);
	running--;
	return 0;
}

Test(own_queue, max_running_is_reached_and_never_passed)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		long limit = trial.workers > 2 ? 3 : 2;
		wpool_group *group = GROUP(trial.pool, .max_running = (unsigned)limit);
		started = 0;
		for (int i = 0; i < 10; i++)
			CHECK_OK(wpool_submit(group, stay_within_limit, (void *)limit));
		FINISH(group, 0);
		CHECK_EQ(started, 49);
	}
}

Test(own_queue, cancel_waits_behind_no_other_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		hold_workers(&hold, trial.pool, trial.workers);
		for (unsigned serial = 0; serial < 2; serial++) {
			atomic_long discarded = 0;
			wpool_group *group =
				GROUP(trial.pool, .max_running = serial, .joinable = !serial,
				      .on_discard = count_discard, .discard_arg = &discarded);
			for (int i = 0; i < 100; i++)
				CHECK_OK(wpool_submit(group, status_task, (void *)7));
			wpool_group_cancel(group);
			FINISH(group, -ECANCELED);
			CHECK_EQ(discarded, 100);
		}
		release_workers(&hold);
	}
}

static int spawn_and_fail(wpool_context *context, void *unused)
{
	for (int i = 0; i < 100; i++)
		wpool_spawn(context, status_task, unused);
	return 7;
}

Test(own_queue, failure_discards_the_rest_of_a_serial_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long discarded = 0;
		wpool_group *group = GROUP(trial.pool, .max_running = 1,
					   .on_discard = count_discard, .discard_arg = &discarded);
		CHECK_OK(wpool_submit(group, spawn_and_fail, NULL));
		FINISH(group, 7);
		CHECK_EQ(discarded, 100);
	}
}

static wpool_group *make_joinable(wpool_context *context, unsigned max_running)
{
	wpool_group *group;
	wpool_group_options options = {sizeof options, .joinable = true,
				       .max_running = max_running};
	REQUIRE_EQ(wpool_group_create(&group, wpool_pool_of(context), &options), 0);
	return group;
}

static int count_leaves(wpool_context *context, void *arg)
{
	long *depth_then_leaves = arg, depth = *depth_then_leaves;
	long children[3] = {depth - 1, depth - 1, depth - 1};
	*depth_then_leaves = 1;
	if (depth == 0)
		return 0;
	wpool_group *group = make_joinable(context, (unsigned)depth % 3);
	for (int i = 0; i < 3; i++)
		REQUIRE_EQ(wpool_submit(group, count_leaves, &children[i]), 0);
	REQUIRE_EQ(wpool_group_destroy(group), 0);
	*depth_then_leaves = children[0] + children[1] + children[2];
	return 0;
}

Test(own_queue, joinable_groups_nest)
{
	FOR_POOLS(trial, ALL_POOLS) {
		long depth_then_leaves = 7;
		CHECK_OK(run_task(trial.pool, count_leaves, &depth_then_leaves));
		CHECK_EQ(depth_then_leaves, 2187);
	}
}

static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

static int add_future_after(wpool_context *context, void *prerequisite)
{
	return wpool_async(NULL, wpool_group_of(context), tree_task, (void *)3,
			   &(wpool_future *){prerequisite}, 1);
}

/* If a waiter ran another of these, that one could not lock the mutex. */
static int join_with_mutex_held(wpool_context *context, void *unused)
{
	REQUIRE_EQ(pthread_mutex_lock(&mutex), 0);
	wpool_group *group = make_joinable(context, 0), *own = wpool_group_of(context);
	wpool_future *first = async_after(own, status_task, unused, NULL, NULL);
	wpool_future *second = async_after(own, status_task, unused, first, NULL);
	tree_nodes = 0;
	REQUIRE_EQ(wpool_submit(group, tree_task, (void *)4), 0);
	REQUIRE_EQ(wpool_async(NULL, group, add_future_after, second, NULL, 0), 0);
	REQUIRE_EQ(wpool_group_wait(group), 0);
	REQUIRE_EQ(tree_nodes, 31 + 15);
	pthread_mutex_unlock(&mutex);
	wpool_future_release(first);
	wpool_future_release(second);
	return wpool_group_destroy(group);
}

Test(own_queue, joiner_runs_the_tasks_spawns_futures_and_prerequisites_and_no_more)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 40; i++)
			CHECK_OK(wpool_submit(group, join_with_mutex_held, NULL));
		FINISH(group, 0);
	}
}

static int join_task(wpool_context *context, void *group)
{
	(void)context;
	int status = wpool_group_wait(group);
	return status == -EDEADLK ? 1 : status;
}

Test(own_queue, joiner_wakes_for_work_that_comes_later)
{
	FOR_POOLS(trial, ONE_WORKER) {
		atomic_long ran = 0;
		wpool_group *group = GROUP(trial.pool, .joinable = true),
			    *other = make_group(trial.pool, NULL);
		wpool_future *open = make_promise(group);
		CHECK_OK(wpool_submit(other, join_task, group));
		nap_microseconds(2000);
		CHECK_OK(wpool_submit(group, count_task, &ran));
		await_count(&ran, 1);
		wpool_future *before = async_after(other, count_task, &ran, NULL, NULL);
		CHECK_OK(finish_future(async_after(group, count_task, &ran, before, NULL)));
		CHECK_OK(wpool_promise_complete(open, 7));
		FINISH(other, 7);
		FINISH(group, 7);
		wpool_future_release(before);
		wpool_future_release(open);
	}
}

static uintptr_t join_as_guest(wpool_cursor *at, uintptr_t group)
{
	(void)at;
	return (uintptr_t)join_task(NULL, (void *)group);
}

Test(own_queue, refuses_what_could_only_deadlock_or_break_the_order)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *serial = GROUP(trial.pool, .max_running = 1),
			    *joinable = GROUP(trial.pool, .joinable = true);
		CHECK_EQ(wpool_async(NULL, serial, status_task, NULL, NULL, 0), -EINVAL);
		CHECK_EQ(submit_to(serial, 0, status_task, NULL), -EINVAL);
		CHECK_EQ(submit_to(joinable, 0, status_task, NULL), -EINVAL);
		CHECK_EQ(run_task(trial.pool, join_task, serial), 1);
		wpool_future *open = make_promise(joinable);
		CHECK_EQ(wpool_invoke(trial.pool, join_as_guest, (uintptr_t)joinable), 1);
		wpool_future_release(open);
		CHECK_OK(wpool_invoke(trial.pool, join_as_guest, (uintptr_t)joinable));
		CHECK_OK(wpool_submit(joinable, join_task, joinable));
		FINISH(joinable, 1);
		FINISH(serial, 0);
	}
}

static int release_and_go_on(wpool_context *context, void *ran)
{
	wpool_group_release(wpool_group_of(context));
	return wpool_submit(wpool_group_of(context), count_task, ran);
}

Test(own_queue, released_group_is_freed_after_its_tasks)
{
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		struct hold hold;
		atomic_long ran = 0;
		hold_workers(&hold, trial.pool, trial.workers);
		wpool_group_release(NULL);
		wpool_group_release(make_group(trial.pool, NULL));
		for (unsigned kind = 0; kind < 4; kind++) {
			wpool_group *group =
				GROUP(trial.pool, .max_running = kind % 2, .collect = kind / 2);
			CHECK_OK(wpool_submit(group, count_task, &ran));
			wpool_group_release(group);
			group = GROUP(trial.pool, .max_running = kind % 2, .joinable = kind / 2);
			CHECK_OK(wpool_submit(group, release_and_go_on, &ran));
		}
		release_workers(&hold);
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(ran, 8);
		CHECK_EQ(ledger.bytes, 0);
	}
}

Test(own_queue, a_hundred_thousand_groups_take_a_kilobyte_each)
{
	static wpool_group *groups[SCALED(100000)];
	const long count = sizeof groups / sizeof(void *);
	FOR_POOLS(trial, TWO_WORKERS, WITH_LEDGER(&ledger)) {
		atomic_long ran = 0;
		long before = ledger.bytes;
		for (long i = 0; i < count; i++)
			groups[i] = GROUP(trial.pool, .max_running = 1);
		for (long i = 0; i < 2 * count; i++)
			CHECK_OK(wpool_submit(groups[i % count], count_task, &ran));
		CHECK((ledger.bytes - before) / count <= 1024);
		for (long i = 0; i < count; i++)
			wpool_group_release(groups[i]);
		await_count(&ran, 2 * count);
	}
	CHECK_EQ(ledger.bytes, 0);
}
