/* wpool_invoke() and wpool_apply(), which work whoever calls them, and the calls that go with them.
 */
#include "support/futures.h"
#include "support/ledger.h"

#include <limits.h>

TestSuite(anywhere, .timeout = TIMEOUT);

enum {
	COUNT = 500
};

struct marks {
	unsigned bound;
	atomic_int busy[32];
	int hits[COUNT];
};

static void mark(size_t index, unsigned participant, void *arg)
{
	struct marks *marks = arg;
	REQUIRE_EQ(participant < marks->bound, true);
	REQUIRE_EQ(marks->busy[participant]++, 0);
	marks->hits[index]++;
	marks->busy[participant]--;
}

static uintptr_t loop_and_fork(wpool_cursor *at, uintptr_t n)
{
	atomic_long count = 0;
	REQUIRE_EQ(wpool_cancelled_at(at), false);
	REQUIRE_EQ(wpool_for_at(at, 0, COUNT, 1, count_span, &count), 0);
	return fib(at, n) + (uintptr_t)count;
}

static void use_both(wpool *pool)
{
	struct marks marks = {.bound = pool ? wpool_max_workers(pool) : 1};
	wpool_apply(pool, 0, mark, NULL);
	wpool_apply(pool, COUNT, mark, &marks);
	for (int i = 0; i < COUNT; i++)
		REQUIRE_EQ(marks.hits[i], 1);
	REQUIRE_EQ(wpool_invoke(pool, loop_and_fork, 15), 610 + COUNT);
}

static int from_task(wpool_context *context, void *pool)
{
	(void)context;
	use_both(pool);
	return 0;
}

static int from_body(wpool_cursor *at, const wpool_span *span, void *pool)
{
	(void)at, (void)span;
	use_both(pool);
	return 0;
}

static void from_apply(size_t index, unsigned participant, void *pool)
{
	(void)index, (void)participant;
	use_both(pool);
}

Test(anywhere, calls_work_from_outside_a_task_a_loop_and_another_pool)
{
	wpool *other;
	CHECK_OK(wpool_create(&other, &(wpool_options){sizeof(wpool_options), .workers = 2}));
	for (int no_guests = 0; no_guests < 2; no_guests++)
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests) {
			use_both(trial.pool);
			CHECK_OK(run_task(trial.pool, from_task, trial.pool));
			CHECK_OK(wpool_for(trial.pool, 0, 4, 1, from_body, trial.pool));
			wpool_apply(trial.pool, 4, from_apply, trial.pool);
			CHECK_OK(run_task(other, from_task, trial.pool));
			CHECK_OK(wpool_for(other, 0, 4, 1, from_body, trial.pool));
		}
	CHECK_OK(wpool_destroy(other));
}

static int from_cancelled_task(wpool_context *context, void *ran)
{
	wpool_group_cancel(wpool_group_of(context));
	use_both(wpool_pool_of(context));
	REQUIRE_EQ(wpool_cancelled(context), true);
	return count_task(context, ran);
}

Test(anywhere, calls_are_not_cancelled_with_their_task)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ran = 0;
		CHECK_EQ(run_task(trial.pool, from_cancelled_task, &ran), -ECANCELED);
		CHECK_EQ(ran, 1);
	}
}

Test(anywhere, calls_need_no_pool_and_no_memory)
{
	static struct ledger ledger;
	use_both(NULL);
	for (int no_guests = 0; no_guests < 2; no_guests++)
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests, WITH_LEDGER(&ledger)) {
			ledger.fail_to = LONG_MAX;
			use_both(trial.pool);
			ledger.fail_to = 0;
		}
}

Test(anywhere, calls_wait_for_no_free_worker)
{
	FOR_POOLS(trial, MOVING_POOLS) {
		struct hold hold;
		hold_workers(&hold, trial.pool, trial.workers);
		use_both(trial.pool);
		release_workers(&hold);
	}
}

static uintptr_t meet(wpool_cursor *at, uintptr_t element)
{
	(void)at;
	atomic_long *arrived = *(atomic_long **)element;
	++*arrived;
	await_count(arrived, 2);
	return 1;
}

static uintptr_t fork_two_that_meet(wpool_cursor *at, uintptr_t pool)
{
	atomic_long arrived = 0, *both[] = {&arrived, &arrived};
	REQUIRE_EQ((uintptr_t)wpool_pool_at(at), pool);
	return wpool_fork_each(at, meet, both, sizeof *both, 2);
}

Test(anywhere, idle_workers_take_the_forks_of_an_invoke)
{
	FOR_POOLS(trial, SHARING_POOLS)
		CHECK_EQ(wpool_invoke(trial.pool, fork_two_that_meet, (uintptr_t)trial.pool), 2);
}

static uintptr_t fib_of_element(wpool_cursor *at, uintptr_t element)
{
	return fib(at, *(const unsigned char *)element);
}

static uintptr_t sum_fibs(wpool_cursor *at, uintptr_t count)
{
	static const unsigned char numbers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
	return wpool_fork_each(at, fib_of_element, numbers, 1, count);
}

Test(anywhere, fork_each_sums_the_result_of_every_element)
{
	FOR_POOLS(trial, ALL_POOLS)
		for (uintptr_t count = 0; count <= 13; count++)
			CHECK_EQ(wpool_invoke(trial.pool, sum_fibs, count),
				 wpool_invoke(NULL, fib, count + 2) - 1);
}
