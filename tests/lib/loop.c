#include "support/tasks.h"

#include <stdlib.h>

TestSuite(loops, .timeout = TIMEOUT);

struct cover {
	int64_t begin, end, grain;
	unsigned participants;
	unsigned char *visits;
	atomic_int inside[16];
};

static int visit(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	struct cover *cover = arg;
	if (span->begin >= span->end || span->participant >= cover->participants)
		return 1;
	if (cover->grain && span->end - span->begin != cover->grain && span->end != cover->end)
		return 2;
	if (cover->inside[span->participant]++ != 0)
		return 3;
	for (int64_t i = span->begin; i < span->end; i++)
		cover->visits[i - cover->begin]++;
	cover->inside[span->participant]--;
	return 0;
}

static void check_cover(const struct trial *trial, int64_t begin, int64_t count, int64_t grain)
{
	struct cover cover = {begin, begin + count, grain, trial->workers, calloc((size_t)count, 1),
			      {0}};
	CHECK_OK(wpool_for(trial->pool, cover.begin, cover.end, (uint64_t)grain, visit, &cover));
	for (int64_t i = 0; i < count; i++)
		CHECK_EQ(cover.visits[i], 1);
	free(cover.visits);
}

Test(loops, cover_their_range_once)
{
	const int64_t counts[] = {1, 2, 17, 1000, SCALED(100000)}, grains[] = {0, 1, 7, 5000};
	for (int no_guests = 0; no_guests < 2; no_guests++)
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests) {
			for (int i = 0; i < 5 * 4; i++)
				check_cover(&trial, -9, counts[i % 5], grains[i / 5]);
			check_cover(&trial, INT64_MIN, 100, 7);
			check_cover(&trial, INT64_MAX - 100, 100, 0);
		}
}

static int add_length(wpool_cursor *at, const wpool_span *span, void *total)
{
	(void)at;
	*(_Atomic uint64_t *)total += (uint64_t)span->end - (uint64_t)span->begin;
	return 0;
}

Test(loops, take_empty_ranges_and_the_widest)
{
	FOR_POOLS(trial, ALL_POOLS) {
		_Atomic uint64_t total = 0;
		CHECK_OK(wpool_for(trial.pool, 5, 5, 0, add_length, &total));
		CHECK_OK(wpool_for(trial.pool, INT64_MAX, INT64_MIN, 3, add_length, &total));
		CHECK_EQ(total, 0);
		const uint64_t grains[] = {0, UINT64_C(1) << 60, UINT64_MAX};
		for (int i = 0; i < 3; i++) {
			total = 0;
			CHECK_OK(wpool_for(trial.pool, INT64_MIN, INT64_MAX, grains[i], add_length,
					   &total));
			CHECK(total == UINT64_MAX);
		}
		CHECK_EQ(wpool_for(trial.pool, 0, 1, 0, NULL, NULL), -EINVAL);
	}
}

static int stop_at_once(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at;
	(void)unused;
	return span->begin == 10 ? 42 : 0;
}

Test(loops, stop_early_with_the_bodys_result)
{
	FOR_POOLS(trial, ALL_POOLS)
		CHECK_EQ(wpool_for(trial.pool, 0, INT64_MAX, 1, stop_at_once, NULL), 42);
}

struct nest {
	wpool *pool;
	atomic_long innermost;
	pthread_mutex_t mutex;
};

static int middle(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)span;
	return wpool_for_at(at, 0, 10, 1, count_span, &((struct nest *)arg)->innermost);
}

/* With no cursor passed on, as code in another library would call it. */
static int outer(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	(void)span;
	return wpool_for(((struct nest *)arg)->pool, 0, 10, 1, middle, arg);
}

static int loop_under_mutex(wpool_context *context, void *arg)
{
	(void)context;
	struct nest *nest = arg;
	pthread_mutex_lock(&nest->mutex);
	int status = wpool_for(nest->pool, 0, 10, 1, middle, nest);
	pthread_mutex_unlock(&nest->mutex);
	return status;
}

Test(loops, nest_three_deep_and_under_a_mutex_that_other_tasks_need)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct nest nest = {trial.pool, 0, PTHREAD_MUTEX_INITIALIZER};
		CHECK_OK(wpool_for(trial.pool, 0, 10, 1, outer, &nest));
		CHECK_EQ(nest.innermost, 1000);
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 100; i++)
			CHECK_OK(wpool_submit(group, loop_under_mutex, &nest));
		FINISH(group, 0);
		CHECK_EQ(nest.innermost, 11000);
	}
}

static void *loop_often(void *pool)
{
	atomic_long count = 0;
	for (int i = 0; i < 100; i++)
		wpool_for(pool, 0, 50, 0, count_span, &count);
	return (void *)(intptr_t)count;
}

Test(loops, serve_many_outside_callers_at_once)
{
	FOR_POOLS(trial, ALL_POOLS) {
		pthread_t callers[7];
		for (int i = 0; i < 7; i++)
			callers[i] = start_thread(loop_often, trial.pool);
		for (int i = 0; i < 7; i++)
			CHECK_EQ(join_thread(callers[i]), 5000);
	}
}

static int count_on_guest(wpool_cursor *at, const wpool_span *span, void *count)
{
	bool guest = wpool_worker_index_at(at) == -1 && !wpool_worker_data_at(at);
	return guest ? count_span(at, span, count) : 0;
}

Test(loops, a_guest_needs_no_worker_unless_guests_are_turned_off)
{
	FOR_POOLS(trial, MOVING_POOLS) {
		struct hold hold;
		atomic_long count = 0;
		hold_workers(&hold, trial.pool, trial.workers);
		CHECK_OK(wpool_for(trial.pool, 0, 1000, 0, count_on_guest, &count));
		CHECK_EQ(count, 1000);
		release_workers(&hold);
	}
	FOR_POOLS(trial, ALL_POOLS, .no_guests = true) {
		atomic_long count = 0;
		CHECK_OK(wpool_for(trial.pool, 0, 1000, 0, count_on_guest, &count));
		CHECK_EQ(count, 0);
	}
}

static int first_waits_for_the_rest(wpool_cursor *at, const wpool_span *span, void *done)
{
	if (span->begin == 0)
		await_count(done, 999);
	return count_span(at, span, done);
}

Test(loops, others_take_all_that_is_behind_a_slow_iteration)
{
	for (int no_guests = 0; no_guests < 2; no_guests++)
		FOR_POOLS(trial, SHARING_POOLS, .no_guests = no_guests) {
			atomic_long done = 0;
			await_asleep(trial.pool);
			CHECK_OK(
				wpool_for(trial.pool, 0, 1000, 1, first_waits_for_the_rest, &done));
		}
}

static int check_block(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at;
	(void)unused;
	int64_t first = span->participant * INT64_C(100);
	return span->begin != first || span->end != first + 100;
}

Test(loops, on_static_each_participant_gets_one_equal_block)
{
	FOR_POOLS(trial, ALL_POOLS)
		if (trial.is_static)
			CHECK_OK(wpool_for(trial.pool, 0, trial.workers * INT64_C(100), 0,
					   check_block, NULL));
}

static int cancel_group(wpool_cursor *at, const wpool_span *span, void *group)
{
	(void)at;
	(void)span;
	wpool_group_cancel(group);
	return 0;
}

static wpool_group *endless_group;
static int endless_status;

static int loop_for_ever(wpool_context *context, void *pool)
{
	(void)context;
	endless_status = wpool_for(pool, 0, INT64_MAX, 1, cancel_group, endless_group);
	return 0;
}

Test(loops, end_when_their_tasks_group_is_cancelled)
{
	FOR_POOLS(trial, ALL_POOLS) {
		endless_status = 0;
		endless_group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(endless_group, loop_for_ever, trial.pool));
		FINISH(endless_group, -ECANCELED);
		CHECK_EQ(endless_status, -ECANCELED);
	}
}

static int loop_after_cancel(wpool_context *context, void *other_pool)
{
	static atomic_long count;
	count = 0;
	wpool_group_cancel(wpool_group_of(context));
	endless_status = wpool_for(other_pool, 0, 1000, 1, count_span, &count) || count != 1000;
	return 0;
}

Test(loops, on_another_pool_are_not_cancelled_with_their_task)
{
	wpool *other;
	CHECK_OK(wpool_create(&other, NULL));
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		endless_status = 1;
		CHECK_OK(wpool_submit(group, loop_after_cancel, other));
		FINISH(group, -ECANCELED);
		CHECK_OK(endless_status);
	}
	CHECK_OK(wpool_destroy(other));
}

enum {
	LIVE_FORKS = SCALED(1000000)
};

/* If each loop looked through the forks beneath it, this would take hours. */
static uintptr_t loop_above_each_fork(wpool_cursor *at, uintptr_t count)
{
	static wpool_cursor *cursors[LIVE_FORKS];
	for (int i = 0; i < LIVE_FORKS; i++) {
		cursors[i] = at;
		at = wpool_fork(at, fib, 0);
		wpool_for(wpool_pool_at(at), 0, 1, 1, count_span, (void *)count);
	}
	for (int i = LIVE_FORKS; i-- > 0;)
		wpool_join(cursors[i], NULL);
	return 0;
}

Test(loops, without_a_cursor_find_the_top_of_a_million_forks)
{
	FOR_POOLS(trial, ONE_WORKER) {
		atomic_long count = 0;
		CHECK_OK(wpool_run(trial.pool, loop_above_each_fork, (uintptr_t)&count, NULL));
		CHECK_EQ(count, LIVE_FORKS);
	}
}
