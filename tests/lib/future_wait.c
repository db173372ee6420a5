/* A task that waits for a future: it runs all that the future needs, and nothing else. */
#include "support/futures.h"
#include "support/ledger.h"

TestSuite(future_wait, .timeout = TIMEOUT);

/* A grid in which each cell comes after the one above it and the one to its left. */
static struct {
	long rows, columns;
	unsigned *paths; /* from the first cell, modulo 2^32 */
} grid;

static int count_paths(wpool_context *context, void *arg)
{
	(void)context;
	long cell = (long)arg;
	grid.paths[cell] += (cell >= grid.columns ? grid.paths[cell - grid.columns] : 0) +
			    (cell % grid.columns ? grid.paths[cell - 1] : 0) + (cell == 0);
	return 0;
}

/* Returns its last cell. The gate may be NULL. */
static wpool_future *start_grid(wpool_group *group, long rows, long columns, wpool_future *gate)
{
	grid.rows = rows;
	grid.columns = columns;
	grid.paths = calloc((size_t)(rows * columns), sizeof *grid.paths);
	wpool_future **row = calloc((size_t)columns, sizeof(void *)), *last = NULL;
	for (long cell = 0; cell < rows * columns; cell++) {
		wpool_future *above = row[cell % columns], *left = cell % columns ? last : NULL;
		last = async_after(group, count_paths, (void *)cell, above, cell ? left : gate);
		row[cell % columns] = last;
		wpool_future_release(above);
	}
	for (long column = 0; column < columns - 1; column++)
		wpool_future_release(row[column]);
	free(row);
	return last;
}

static void check_grid(void)
{
	for (long cell = 0; cell < grid.rows * grid.columns; cell++) {
		unsigned found = grid.paths[cell];
		grid.paths[cell] = 0;
		count_paths(NULL, (void *)cell);
		REQUIRE_EQ(found, grid.paths[cell]);
	}
	free(grid.paths);
}

static int wait_for_own_grid(wpool_context *context, void *shape)
{
	const long *sides = shape;
	int status = finish_future(start_grid(wpool_group_of(context), sides[0], sides[1], NULL));
	check_grid();
	return status;
}

Test(future_wait, ends_a_long_chain_on_one_worker_with_a_small_stack)
{
	FOR_POOLS(trial, ONE_WORKER, .stack_size = 128 << 10)
		CHECK_OK(run_task(trial.pool, wait_for_own_grid, (long[]){SCALED(200000), 1}));
}

Test(future_wait, ends_a_wavefront_on_any_number_of_workers)
{
	FOR_POOLS(trial, ALL_POOLS) {
		long rows = SCALED(100);
		CHECK_OK(run_task(trial.pool, wait_for_own_grid, (long[]){rows, 1000}));
	}
}

static void *wait_outside(void *future)
{
	return (void *)(intptr_t)wpool_future_wait(future);
}

Test(future_wait, shares_a_graph_with_other_waiters)
{
	for (long columns = 1; columns <= 100; columns *= 100)
		FOR_POOLS(trial, ALL_POOLS) {
			wpool_group *group = make_group(trial.pool, NULL);
			wpool_future *gate = make_promise(group);
			wpool_future *last =
				start_grid(group, SCALED(20000) / columns, columns, gate);
			for (unsigned i = 0; i < trial.workers; i++)
				CHECK_OK(submit_to(group, i, wait_task, last));
			pthread_t outsider = start_thread(wait_outside, last);
			nap_microseconds(2000);
			CHECK_OK(wpool_promise_complete(gate, 0));
			CHECK_OK(join_thread(outsider));
			FINISH(group, 0);
			check_grid();
			wpool_future_release(gate);
			wpool_future_release(last);
		}
}

static int fib_by_futures(wpool_context *context, void *arg)
{
	long *n = arg, a = *n - 1, b = *n - 2;
	if (*n < 2)
		return 0;
	wpool_future *first = async_after(wpool_group_of(context), fib_by_futures, &a, NULL, NULL);
	wpool_future *second = async_after(wpool_group_of(context), fib_by_futures, &b, NULL, NULL);
	int status = finish_future(first);
	status |= finish_future(second);
	*n = a + b;
	return status;
}

Test(future_wait, nests)
{
	FOR_POOLS(trial, ALL_POOLS) {
		long n = 18;
		CHECK_OK(run_task(trial.pool, fib_by_futures, &n));
		CHECK_EQ(n, 2584);
	}
}

static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* If a waiter ran another of these, that one could not lock the mutex. */
static int wait_with_mutex_held(wpool_context *context, void *ran)
{
	wpool_group *group = wpool_group_of(context);
	REQUIRE_EQ(pthread_mutex_lock(&mutex), 0);
	wpool_future *first = async_after(group, count_task, ran, NULL, NULL);
	wpool_future *second = async_after(group, count_task, ran, first, NULL);
	if (*(atomic_long *)ran < 400)
		REQUIRE_EQ(wpool_async(NULL, group, wait_with_mutex_held, ran, &first, 1), 0);
	wpool_future_release(first);
	int status = finish_future(second);
	pthread_mutex_unlock(&mutex);
	return status;
}

Test(future_wait, runs_nothing_else_so_a_mutex_may_be_held)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ran = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 20; i++)
			CHECK_OK(wpool_submit(group, wait_with_mutex_held, &ran));
		FINISH(group, 0);
		CHECK(ran >= 400);
	}
}

Test(future_wait, claims_what_is_queued_at_a_busy_worker_or_at_low_priority)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		struct hold hold;
		hold_workers(&hold, trial.pool, 1);
		wpool_group *group = GROUP(trial.pool, .priority = WPOOL_PRIORITY_LOW),
			    *waiters = make_group(trial.pool, NULL);
		wpool_future *gate = make_promise(group), *last = start_grid(group, 9, 9, gate);
		CHECK_OK(submit_to(waiters, 1, wait_task, last));
		nap_microseconds(1000);
		CHECK_OK(wpool_promise_complete(gate, 0));
		FINISH(waiters, 0);
		FINISH(group, 0);
		check_grid();
		wpool_future_release(gate);
		wpool_future_release(last);
		release_workers(&hold);
	}
}

static struct ledger ledger;

/* Each reply starts two futures, and the next reply comes only once they have run. */
static long allocations_for_replies(wpool *pool, long count)
{
	atomic_long ran = 0;
	wpool_group *group = make_group(pool, NULL);
	wpool_future **replies = calloc((size_t)count, sizeof(void *)), *last = NULL;
	for (long i = 0; i < count; i++) {
		replies[i] = make_promise(group);
		wpool_future *one = async_after(group, count_task, &ran, replies[i], last);
		wpool_future *other = async_after(group, count_task, &ran, replies[i], last);
		wpool_future_release(last);
		last = async_after(group, status_task, NULL, one, other);
		wpool_future_release(one);
		wpool_future_release(other);
	}
	long before = ledger.calls;
	CHECK_OK(wpool_submit(group, wait_task, last));
	for (long i = 0; i < 200; i++) {
		CHECK_OK(wpool_promise_complete(replies[i], 0));
		await_count(&ran, 2 * (i + 1));
		nap_microseconds(100);
	}
	long allocations = ledger.calls - before;
	for (long i = 0; i < count; i++) {
		CHECK(i < 200 || wpool_promise_complete(replies[i], 0) == 0);
		wpool_future_release(replies[i]);
	}
	FINISH(group, 0);
	wpool_future_release(last);
	free(replies);
	return allocations;
}

/* A search allocates a mark for each future that it visits, and the graph has four a reply. */
Test(future_wait, does_not_search_its_graph_again_for_each_reply)
{
	FOR_POOLS(trial, ONE_WORKER, WITH_LEDGER(&ledger))
		CHECK(allocations_for_replies(trial.pool, 2000) < 4 * 2000 + 100);
}

struct knot {
	wpool_future *self;
	int expected;
};

static int wait_for_the_one_beneath(wpool_context *context, void *arg)
{
	struct knot *knot = arg;
	wpool_group *group = wpool_group_of(context);
	REQUIRE_EQ(wpool_future_wait(knot->self), -EDEADLK);
	wpool_future *next = async_after(group, status_task, NULL, knot->self, NULL);
	REQUIRE_EQ(finish_future(async_after(group, status_task, NULL, next, NULL)), -EDEADLK);
	wpool_future_release(next);
	if (knot->expected == 0)
		return 0;
	wpool_group *inner = NULL;
	REQUIRE_EQ(wpool_group_create(&inner, wpool_pool_of(context), NULL), 0);
	int status = finish_future(async_after(inner, wait_task, knot->self, NULL, NULL));
	wpool_group_release(inner);
	return status;
}

Test(future_wait, is_refused_if_it_needs_a_future_beneath_it)
{
	FOR_POOLS(trial, ALL_POOLS) {
		/* With more workers, the inner wait could be a cycle across threads. */
		struct knot knot = {.expected = trial.workers == 1};
		wpool_group *group = GROUP(trial.pool, .keep_going = true);
		wpool_future *gate = make_promise(group);
		knot.self = async_after(group, wait_for_the_one_beneath, &knot, gate, NULL);
		CHECK_OK(wpool_promise_complete(gate, 0));
		FINISH(group, knot.expected);
		wpool_future_release(gate);
		wpool_future_release(knot.self);
	}
}

static uintptr_t wait_as_guest(wpool_cursor *at, uintptr_t future)
{
	(void)at;
	return (uintptr_t)wait_task(NULL, (void *)future);
}

static int wait_briefly(wpool_context *context, void *future)
{
	(void)context;
	return wpool_future_wait_for(future, 1000000, NULL);
}

Test(future_wait, for_an_open_future_is_refused_to_a_guest_and_can_time_out)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *gate = make_promise(group);
		wpool_future *future = async_after(group, status_task, (void *)7, gate, NULL);
		CHECK_EQ(wpool_invoke(trial.pool, wait_as_guest, (uintptr_t)future), 1);
		CHECK_EQ(run_task(trial.pool, wait_briefly, gate), -ETIMEDOUT);
		CHECK_EQ(run_task(trial.pool, wait_briefly, future), -ETIMEDOUT);
		CHECK_OK(wpool_promise_complete(gate, 0));
		FINISH(group, 7);
		CHECK_EQ(wpool_invoke(trial.pool, wait_as_guest, (uintptr_t)future), 7);
		wpool_future_release(gate);
		wpool_future_release(future);
	}
}
