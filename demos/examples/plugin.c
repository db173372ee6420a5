/* A plug-in with a pool of its own. It must destroy the pool before the host unloads it. */
#include "plugin.h"

#include <workpool/workpool.h>

static wpool *pool;

static inline uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	if (n < 2)
		return n;
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
	if (!wpool_join(at, &a))
		a = fib(at, n - 1);
	return a + b;
}

static int start(void)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = 2;
	options.name = "plugin";
	return wpool_create(&pool, &options);
}

static int compute(uintptr_t n, uintptr_t *result)
{
	return wpool_run(pool, fib, n, result);
}

static int stop(void)
{
	return wpool_destroy(pool);
}

const struct plugin plugin = {start, compute, stop};
