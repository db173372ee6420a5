#include "common/graph/bulk.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <workpool/workpool.h>

#include "common/alloc.h"

enum {
	HUGE_PAGE_BYTES = 2 << 20
};

void *bulk_alloc(size_t count, size_t size)
{
	size_t bytes;
	void *array;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes < HUGE_PAGE_BYTES)
		return xmalloc(count, size);
	if (posix_memalign(&array, HUGE_PAGE_BYTES, bytes) != 0)
		fail_out_of_memory();
#ifdef MADV_HUGEPAGE
	madvise(array, bytes, MADV_HUGEPAGE);
#endif
	return array;
}

uint64_t bulk_memory(void)
{
	return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

struct loop {
	void (*fn)(void *arg, size_t index);
	void *arg;
};

static int run_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct loop *loop = arg;

	(void)at;
	for (int64_t index = span->begin; index < span->end; index++)
		loop->fn(loop->arg, (size_t)index);
	return 0;
}

void bulk_for(struct wpool *pool, size_t count, void (*fn)(void *arg, size_t index), void *arg)
{
	struct loop loop = {fn, arg};

	if (pool && count > 1)
		must(wpool_for(pool, 0, (int64_t)count, 1, run_span, &loop), "run a parallel loop");
	else
		run_span(NULL, &(wpool_span){.end = (int64_t)count}, &loop);
}

unsigned bulk_width(struct wpool *pool)
{
	return pool ? wpool_workers(pool) : 1;
}
