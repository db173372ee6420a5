/* Short forms for tests of futures. They abort on an error, so tasks may use them too. */
#ifndef TESTS_FUTURES_H
#define TESTS_FUTURES_H

#include "support/require.h"
#include "support/tasks.h"

/* Either prerequisite may be NULL. */
static inline wpool_future *async_after(wpool_group *group, wpool_task_fn *fn, void *arg,
					wpool_future *one, wpool_future *other)
{
	wpool_future *future, *after[] = {one ? one : other, other};
	REQUIRE_EQ(wpool_async(&future, group, fn, arg, after, !!one + !!other), 0);
	return future;
}

static inline wpool_future *make_promise(wpool_group *group)
{
	wpool_future *promise;
	REQUIRE_EQ(wpool_promise_create(&promise, group), 0);
	return promise;
}

/* Waits, releases the handle, and returns the result. */
static inline int finish_future(wpool_future *future)
{
	int status = wpool_future_wait(future);
	wpool_future_release(future);
	return status;
}

/* Returns what a wait for the future in arg returns, but 1 for -EDEADLK. */
static inline int wait_task(wpool_context *context, void *future)
{
	(void)context;
	int status = wpool_future_wait(future);
	return status == -EDEADLK ? 1 : status;
}

/* Runs fn as the task of a group of its own, and returns its result. */
static inline int run_task(wpool *pool, wpool_task_fn *fn, void *arg)
{
	wpool_group *group = make_group(pool, NULL);
	CHECK_OK(wpool_submit(group, fn, arg));
	return finish_group(group);
}

#endif
