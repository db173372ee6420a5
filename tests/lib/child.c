/* A process that forks while it has pools. */
#include "support/tasks.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(child, .timeout = TIMEOUT);

static atomic_bool enough;

static int keep_thieves_busy(wpool_context *context, void *unused)
{
	for (int i = 0; i < 20; i++)
		wpool_spawn(context, status_task, NULL);
	return enough ? 0 : wpool_spawn(context, keep_thieves_busy, unused);
}

static bool is_refused(wpool *pool, wpool_group *group)
{
	wpool_group *other;
	wpool_group_cancel(group);
	return wpool_submit(group, status_task, NULL) == -ECHILD &&
	       wpool_group_wait(group) == -ECHILD && wpool_group_destroy(group) == -ECHILD &&
	       wpool_group_create(&other, pool, NULL) == -ECHILD &&
	       wpool_run(pool, fib, 5, NULL) == -ECHILD &&
	       wpool_for(pool, 0, 5, 0, count_span, NULL) == -ECHILD &&
	       wpool_resize(pool, 1) == -ECHILD && wpool_trace_start(pool, 1) == -ECHILD &&
	       wpool_destroy(pool) == -ECHILD;
}

static void count_index(size_t index, unsigned participant, void *count)
{
	*(size_t *)count += index + participant;
}

static int end_stream(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = true;
	return 0;
}

static bool only_serial_calls_work(wpool *pool, wpool_group *group, wpool_future *promise)
{
	size_t sum = 0;
	wpool_future *other;
	wpool_apply(pool, 100, count_index, &sum);
	bool right =
		sum == 4950 && wpool_invoke(pool, fib, 20) == 6765 &&
		wpool_async(NULL, group, status_task, NULL, NULL, 0) == -ECHILD &&
		wpool_promise_create(&other, group) == -ECHILD &&
		wpool_promise_complete(promise, 0) == -ECHILD &&
		wpool_future_wait(promise) == -ECHILD && !wpool_future_cancel(promise) &&
		wpool_pipeline(pool, &(wpool_stage){end_stream}, 1, NULL, 0, 1, NULL) == -ECHILD;
	wpool_future_release(promise);
	wpool_group_release(group);
	return right;
}

static int outgrow_the_ring(wpool_context *context, void *ran)
{
	for (int i = 0; i < 5000; i++)
		wpool_spawn(context, count_task, ran);
	return 0;
}

static bool new_pool_works(const wpool_options *options)
{
	wpool *pool;
	wpool_group *group;
	atomic_long ran = 0;
	uintptr_t result = 0;
	return wpool_create(&pool, options) == 0 && wpool_group_create(&group, pool, NULL) == 0 &&
	       wpool_submit(group, outgrow_the_ring, &ran) == 0 &&
	       wpool_run(pool, fib, 20, &result) == 0 && wpool_group_destroy(group) == 0 &&
	       wpool_destroy(pool) == 0 && ran == 5000 && result == 6765;
}

Test(child, gets_an_error_from_an_inherited_pool_and_can_make_its_own)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		enough = false;
		CHECK_OK(wpool_submit(group, keep_thieves_busy, NULL));
		wpool_future *promise;
		CHECK_OK(wpool_promise_create(&promise, group));
		fflush(NULL);
		pid_t child = fork();
		if (child == 0 && !only_serial_calls_work(trial.pool, group, promise))
			_exit(1);
		/* Under a sanitizer or an emulator, the child of a threaded process cannot be used.
		 */
		if (child == 0 && SLOWDOWN > 1)
			_exit(!is_refused(trial.pool, group));
		if (child == 0)
			exit(!is_refused(trial.pool, group) || !new_pool_works(&trial.options));
		enough = true;
		wpool_future_release(promise);
		int status = -1;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
		FINISH(group, 0);
	}
}
