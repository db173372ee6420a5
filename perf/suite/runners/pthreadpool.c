/* pthreadpool, which has loops only. Its count of threads includes the caller. */
#include "runtime.h"

#include <err.h>
#include <pthreadpool.h>
#include <stdlib.h>

static pthreadpool_t pool;

static void iterate(void *body, size_t index)
{
	((runtime_body *)body)(index);
}

static void loop(size_t count, runtime_body *body)
{
	pthreadpool_parallelize_1d(pool, iterate, (void *)body, count, 0);
}

static void stop(void)
{
	pthreadpool_destroy(pool);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	pool = pthreadpool_create(setup->workers);
	if (!pool)
		errx(EXIT_FAILURE, "pthreadpool_create failed");
	*offered = (runtime){.even_loop = loop, .uneven_loop = loop, .close = stop};
}
