/* Tasks that join their queue after a delay, and the options that carry it. */
#include "os/clock.h"
#include "support/futures.h"
#include "support/groups.h"
#include "support/load.h"

#include <dirent.h>

TestSuite(delayed, .timeout = TIMEOUT);

#define MILLISECOND INT64_C(1000000)
#define HOUR (3600000 * MILLISECOND) /* longer than any test may take */

static int submit_after(wpool_group *group, int64_t delay_ns, wpool_task_fn *fn, void *arg)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = delay_ns;
	return wpool_submit_with(group, fn, arg, &options);
}

struct timer {
	int64_t delay_ns, due;
	int repeats, runs;
};

static wpool_task_fn ring;

static int set(wpool_group *group, struct timer *timer)
{
	timer->due = wp_now() + timer->delay_ns;
	return submit_after(group, timer->delay_ns, ring, timer);
}

static int ring(wpool_context *context, void *arg)
{
	struct timer *timer = arg;
	REQUIRE(wp_now() >= timer->due);
	return ++timer->runs < timer->repeats ? set(wpool_group_of(context), timer) : 0;
}

static wpool_group *group_counting_discards(wpool *pool, int kind, atomic_long *discards)
{
	wpool_group_options options = group_kind(kind);
	options.on_discard = count_discard;
	options.discard_arg = discards;
	return make_group(pool, &options);
}

Test(delayed, tasks_never_start_early_and_the_wait_covers_them_in_every_kind_of_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct timer timers[GROUP_KINDS][10];
		wpool_group *groups[GROUP_KINDS];
		atomic_long discards = 0;
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			groups[kind] = group_counting_discards(trial.pool, kind, &discards);
			for (int i = 0; i < 10; i++) {
				timers[kind][i] = (struct timer){1 + i * 7 % 10 * MILLISECOND / 4,
								 .repeats = 3};
				CHECK_OK(set(groups[kind], &timers[kind][i]));
			}
		}
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			FINISH(groups[kind], 0);
			for (int i = 0; i < 10; i++)
				CHECK_EQ(timers[kind][i].runs, 3);
		}
		CHECK_EQ(discards, 0);
	}
}

Test(delayed, task_holds_up_no_other_and_a_cancel_discards_it_at_once)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			struct hold hold;
			atomic_long ran = 0, discards = 0;
			wpool_group *group = group_counting_discards(trial.pool, kind, &discards);
			CHECK_OK(submit_after(group, HOUR, count_task, &ran));
			CHECK_OK(submit_after(group, INT64_MAX, count_task, &ran));
			await_asleep(trial.pool);
			CHECK_OK(submit_after(group, MILLISECOND, count_task, &ran));
			CHECK_OK(wpool_submit(group, count_task, &ran));
			await_count(&ran, 2);
			CHECK_EQ(wpool_group_wait_for(group, 0, NULL), -ETIMEDOUT);
			hold_workers(&hold, trial.pool, trial.workers);
			wpool_group_cancel(group);
			CHECK_EQ(discards, 2);
			CHECK_EQ(submit_after(group, 1, count_task, &ran), -ECANCELED);
			FINISH(group, -ECANCELED);
			release_workers(&hold);
			CHECK_EQ(ran, 2);
		}
	}
}

Test(delayed, task_goes_with_its_groups_failure_and_other_groups_keep_theirs)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long discards = 0;
		struct timer timer = {5 * MILLISECOND};
		wpool_group *other = make_group(trial.pool, NULL);
		wpool_group *group = GROUP(trial.pool, .on_discard = count_discard,
					   .discard_arg = &discards, .collect = true);
		CHECK_OK(set(other, &timer));
		CHECK_OK(submit_after(group, HOUR, status_task, NULL));
		CHECK_OK(submit_after(group, 1000, status_task, (void *)7));
		CHECK_EQ(wpool_group_wait(group), 7);
		wpool_completion ended[3];
		size_t count;
		CHECK_OK(wpool_group_collect(group, ended, 3, &count));
		CHECK(count == 2 && discards == 1 && ended[0].discarded != ended[1].discarded);
		CHECK_OK(wpool_group_destroy(group));
		FINISH(other, 0);
		CHECK_EQ(timer.runs, 1);
	}
}

Test(delayed, task_counts_towards_max_queued_until_it_starts)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			wpool_group_options options = group_kind(kind);
			options.max_queued = 2;
			wpool_group *group = make_group(trial.pool, &options);
			struct timer timer = {MILLISECOND};
			CHECK_OK(submit_after(group, HOUR, status_task, NULL));
			CHECK_OK(set(group, &timer));
			CHECK_OK(submit_after(group, HOUR, status_task, NULL));
			CHECK(wp_now() >= timer.due);
			wpool_submit_options at_once = WPOOL_SUBMIT_OPTIONS_INIT;
			at_once.timeout_ns = 0;
			for (at_once.delay_ns = 0; at_once.delay_ns < 2; at_once.delay_ns++)
				CHECK_EQ(wpool_submit_with(group, status_task, NULL, &at_once),
					 -EAGAIN);
			wpool_group_cancel(group);
			FINISH(group, -ECANCELED);
		}
	}
}

static int submit_late_once_discarding_began(wpool_context *context, void *discards)
{
	if (*(atomic_long *)discards < GROUP_KINDS)
		return wpool_spawn(context, submit_late_once_discarding_began, discards);
	return submit_after(wpool_group_of(context), HOUR, status_task, NULL);
}

Test(delayed, tasks_are_discarded_at_the_pools_end_also_those_submitted_meanwhile)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long discards = 0, ran = 0;
		wpool_group *groups[GROUP_KINDS];
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			groups[kind] = group_counting_discards(trial.pool, kind, &discards);
			CHECK_OK(submit_after(groups[kind], HOUR, count_task, &ran));
		}
		CHECK_OK(wpool_submit(groups[0], submit_late_once_discarding_began, &discards));
		CHECK_OK(wpool_submit(groups[0], count_task, &ran));
		wpool_group_release(groups[1]);
		groups[1] = NULL;
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(discards, GROUP_KINDS + 1);
		CHECK_EQ(ran, 1);
		CHECK_EQ(submit_after(groups[0], 1, count_task, &ran), -ESHUTDOWN);
		for (int kind = 0; kind < GROUP_KINDS; kind++)
			CHECK_OK(wpool_group_destroy(groups[kind]));
	}
}

struct stall {
	wpool_group *joinable;
	wpool_future *promise; /* or NULL */
	bool waits_for_group;
	atomic_long waiting;
};

static int wait_until_the_pool_ends(wpool_context *context, void *arg)
{
	struct stall *stall = arg;
	count_task(context, &stall->waiting);
	if (stall->waits_for_group)
		return wpool_group_wait_for(stall->joinable, WPOOL_FOREVER, NULL);
	return wpool_future_wait(stall->promise) != -ECANCELED;
}

Test(delayed, task_does_not_keep_the_pool_from_ending_while_workers_wait)
{
	for (int way = 0; way < 6; way++) {
		FOR_POOLS(trial, ALL_POOLS) {
			atomic_long discards = 0;
			unsigned waiters = way % 2 ? trial.workers : 1;
			wpool_group *group = make_group(trial.pool, NULL);
			struct stall stall = {GROUP(trial.pool, .joinable = true,
						    .on_discard = count_discard,
						    .discard_arg = &discards),
					      .waits_for_group = way >= 2};
			stall.promise = way < 4 ? make_promise(stall.joinable) : NULL;
			CHECK_OK(submit_after(stall.joinable, HOUR, status_task, NULL));
			for (unsigned i = 0; i < waiters; i++)
				CHECK_OK(submit_to(group, i, wait_until_the_pool_ends, &stall));
			await_count(&stall.waiting, waiters);
			nap_microseconds(1000);
			CHECK_OK(wpool_destroy(trial.pool));
			trial.pool = NULL;
			CHECK_EQ(discards, 1);
			wpool_future_release(stall.promise);
			CHECK_OK(wpool_group_destroy(stall.joinable));
			FINISH(group, 0);
		}
	}
}

static int tick_for_ever(wpool_context *context, void *ticks)
{
	count_task(context, ticks);
	return submit_after(wpool_group_of(context), 1, tick_for_ever, ticks);
}

Test(delayed, periodic_task_does_not_keep_the_pool_from_ending)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ticks = 0, discards = 0;
		wpool_group *group = group_counting_discards(trial.pool, 0, &discards);
		CHECK_OK(wpool_submit(group, tick_for_ever, &ticks));
		await_count(&ticks, 10);
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(discards, 1);
		CHECK_OK(wpool_group_destroy(group));
	}
}

static int count_threads(void)
{
	int count = 0;
	DIR *threads = opendir("/proc/self/task");
	REQUIRE(threads);
	while (readdir(threads))
		count++;
	closedir(threads);
	return count;
}

Test(delayed, task_needs_no_thread_and_an_idle_pool_sleeps_until_it_is_due)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		int threads = count_threads();
		CHECK_OK(submit_after(group, HOUR, status_task, NULL));
		await_asleep(trial.pool);
		uint64_t before = total_stats(trial.pool).sleeps;
		nap_microseconds(20000);
		CHECK_EQ(total_stats(trial.pool).sleeps, before);
		CHECK(count_threads() <= threads);

		wpool_group *soon = make_group(trial.pool, NULL);
		CHECK_OK(submit_after(soon, 20 * MILLISECOND, status_task, NULL));
		FINISH(soon, 0);
		await_asleep(trial.pool);
		/* A worker wakes to set its clock and again when it rings, and may wake a few
		 * others. */
		CHECK(total_stats(trial.pool).sleeps - before <= 8);
		wpool_group_cancel(group);
		FINISH(group, -ECANCELED);
	}
}

static int join_timer(wpool_context *context, void *timer)
{
	wpool_group *group = GROUP(wpool_pool_of(context), .joinable = true);
	REQUIRE_OK(set(group, timer));
	return finish_group(group);
}

Test(delayed, task_is_run_by_the_task_that_joins_its_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct timer timers[16];
		wpool_group *group = make_group(trial.pool, NULL);
		for (unsigned i = 0; i < trial.workers; i++) {
			timers[i] = (struct timer){MILLISECOND + i * MILLISECOND / 8, .repeats = 3};
			CHECK_OK(submit_to(group, i, join_timer, &timers[i]));
		}
		FINISH(group, 0);
		for (unsigned i = 0; i < trial.workers; i++)
			CHECK_EQ(timers[i].runs, 3);
	}
}

static int meet_all_workers(wpool_context *context, void *arrived)
{
	count_task(context, arrived);
	await_count(arrived, wpool_workers(wpool_pool_of(context)));
	return 0;
}

Test(delayed, tasks_start_although_the_worker_that_kept_the_time_is_blocked)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		for (int64_t spacing = 0; spacing <= MILLISECOND; spacing += MILLISECOND) {
			atomic_long arrived = 0;
			wpool_group *group = make_group(trial.pool, NULL);
			for (unsigned i = 0; i < trial.workers; i++)
				CHECK_OK(submit_after(group, MILLISECOND + i * spacing,
						      meet_all_workers, &arrived));
			FINISH(group, 0);
		}
		for (unsigned busy = 0; busy < 2; busy++) {
			struct hold hold;
			struct timer timer = {5 * MILLISECOND};
			wpool_group *group = make_group(trial.pool, NULL);
			CHECK_OK(set(group, &timer));
			hold_workers(&hold, trial.pool, busy ? trial.workers - 1 : 1);
			FINISH(group, 0);
			release_workers(&hold);
		}
	}
}

static int is_not_on_worker(wpool_context *context, void *worker)
{
	return wpool_worker_index(context) != (intptr_t)worker;
}

Test(delayed, tasks_outlast_a_shrink_and_keep_their_address)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct timer timer = {3 * MILLISECOND, .repeats = 2};
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
		options.delay_ns = 4 * MILLISECOND;
		options.worker = trial.workers - 1;
		CHECK_OK(wpool_submit_with(group, is_not_on_worker,
					   (void *)(intptr_t)options.worker, &options));
		CHECK_OK(set(group, &timer));
		await_asleep(trial.pool);
		CHECK(trial.is_static || wpool_resize(trial.pool, 1) == 0);
		FINISH(group, 0);
		CHECK_EQ(timer.runs, 2);
	}
}

Test(delayed, task_starts_while_no_worker_is_ever_idle)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		for (enum load_kind kind = 0; kind < (trial.is_static ? LOAD_PIPELINE : LOAD_KINDS);
		     kind++) {
			struct timer timer = {MILLISECOND};
			struct load *load =
				load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL, 100000);
			wpool_group *group = make_group(trial.pool, NULL);
			CHECK_OK(set(group, &timer));
			FINISH(group, 0);
			load_stop(load);
			CHECK_EQ(timer.runs, 1);
		}
	}
}

Test(delayed, options_are_refused_unless_they_started_from_the_macro)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ran = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		const wpool_submit_options bad[] = {
			{0},
			{.size = sizeof *bad},
			{.size = sizeof *bad, .timeout_ns = MILLISECOND},
			{.size = sizeof *bad, .delay_ns = MILLISECOND},
		};
		for (int i = 0; i < 4; i++)
			CHECK_EQ(wpool_submit_with(group, count_task, &ran, &bad[i]), -EINVAL);
		CHECK_EQ(submit_after(group, -2, count_task, &ran), -EINVAL);

		/* The macro's options may ask for just what zeroed ones would have meant. */
		wpool_submit_options good = WPOOL_SUBMIT_OPTIONS_INIT;
		good.timeout_ns = good.worker = 0;
		CHECK_OK(wpool_submit_with(group, is_not_on_worker, NULL, &good));
		FINISH(group, 0);
		CHECK_EQ(ran, 0);
	}
}
