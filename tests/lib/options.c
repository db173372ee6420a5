/* A bad option is refused, and a failed call changes nothing. */
#include "support/ledger.h"
#include "support/tasks.h"

TestSuite(options, .timeout = TIMEOUT);

Test(options, bad_ones_for_a_pool_are_refused)
{
	const size_t size = sizeof(wpool_options);
	const wpool_options bad[] = {
		{0},
		{8},
		{size, .workers = WPOOL_MAX_WORKERS + 1},
		{size, .workers = WPOOL_MAX_STATIC_WORKERS + 1, .topology = WPOOL_STATIC},
		{size, .workers = 3, .max_workers = 2},
		{size, .max_workers = UINT32_MAX},
		{size, .topology = (wpool_topology)5},
		{size, .topology = (wpool_topology)-1},
		{size, .polling = (wpool_polling)2},
		{size, .topology = WPOOL_TREE, .fanout = 1},
		{size, .stack_size = SIZE_MAX},
		{size, .allocate = ledger_allocate},
		{size, .release = ledger_release},
	};
	for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
		wpool *pool = NULL;
		cr_assert_eq(wpool_create(&pool, &bad[i]), -EINVAL, "case %zu", i);
		cr_assert_null(pool);
	}
	CHECK_EQ(wpool_create(NULL, NULL), -EINVAL);
}

Test(options, odd_ones_are_rounded)
{
	const size_t stacks[] = {1, 100001};
	for (int i = 0; i < 2; i++)
		FOR_POOLS(trial, TWO_WORKERS, .stack_size = stacks[i], .fanout = UINT32_MAX)
			CHECK_OK(wpool_run(trial.pool, fib, 10, NULL));
}

Test(options, from_a_later_header_work_only_if_the_new_fields_are_unset)
{
	struct {
		wpool_options known;
		uint64_t future;
	} later = {.known = {sizeof later, .workers = 3}, .future = 1};
	wpool *pool;
	CHECK_EQ(wpool_create(&pool, &later.known), -EINVAL);
	later.future = 0;
	CHECK_OK(wpool_create(&pool, &later.known));
	CHECK_EQ(wpool_workers(pool), 3);
	CHECK_OK(wpool_destroy(pool));
}

Test(options, bad_ones_for_a_group_or_a_task_are_refused)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		wpool_group *group = NULL;
		wpool_group_options options = {sizeof options, .priority = (wpool_priority)2};
		CHECK_EQ(wpool_group_create(&group, trial.pool, &options), -EINVAL);
		CHECK_EQ(wpool_group_create(&group, NULL, NULL), -EINVAL);
		CHECK(group == NULL);
		group = make_group(trial.pool, NULL);
		CHECK_EQ(wpool_submit(NULL, status_task, NULL), -EINVAL);
		CHECK_EQ(wpool_submit(group, NULL, NULL), -EINVAL);
		CHECK_EQ(submit_to(group, 2, status_task, NULL), -EINVAL);
		wpool_submit_options submit = WPOOL_SUBMIT_OPTIONS_INIT;
		submit.timeout_ns = -2;
		CHECK_EQ(wpool_submit_with(group, status_task, NULL, &submit), -EINVAL);
		CHECK_EQ(wpool_group_wait_for(group, -2, NULL), -EINVAL);
		FINISH(group, 0);
		CHECK_EQ(total_stats(trial.pool).tasks_run, 0);
	}
	CHECK_OK(wpool_group_destroy(NULL));
	CHECK_OK(wpool_worklist_destroy(NULL));
}
