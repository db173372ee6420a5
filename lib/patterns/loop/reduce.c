/* A reduction is a loop with a partial for each piece, combined in order once all have ended. */
#include "os/unwind.h"
#include "patterns/loop/loop.h"
#include "pool/pool.h"

#include <string.h>

enum {
	LEAST_PARTIALS = 64,
	MOST_PARTIALS = 1024,
	BYTES_ON_STACK = 1024
};

struct reduction {
	int64_t begin, end;
	uint64_t grain;
	wpool_loop_fn *body;
	wpool_combine_fn *combine;
	void *arg, *value;
	size_t value_size;
};

/* The count must not depend on the pool, or a floating-point result would too. */
static uint32_t partials_for(const struct reduction *reduction)
{
	uint64_t root = wp_rough_square_root((uint64_t)reduction->end - (uint64_t)reduction->begin);
	if (reduction->grain > 0 || root > MOST_PARTIALS)
		return MOST_PARTIALS;
	return root < LEAST_PARTIALS ? LEAST_PARTIALS : (uint32_t)root;
}

static __attribute__((noinline)) int run_and_combine(const struct reduction *reduction,
						     struct wp_loop *loop, wpool *pool,
						     wpool_cursor *at)
{
	WP_STOP_EXCEPTIONS();
	for (size_t piece = 0; piece < loop->pieces; piece++)
		memcpy(loop->partials + piece * loop->partial_stride, reduction->value,
		       reduction->value_size);
	int status = wp_loop_run(loop, pool, at);
	for (size_t piece = 0; piece < loop->pieces && status == 0; piece++)
		reduction->combine(reduction->value, loop->partials + piece * loop->partial_stride,
				   reduction->arg);
	return status;
}

static int reduce(wpool *pool, wpool_cursor *at, const struct reduction *reduction)
{
	if (!reduction->body || !reduction->combine || !reduction->value ||
	    reduction->value_size == 0 || reduction->value_size > SIZE_MAX / 2 / MOST_PARTIALS)
		return -EINVAL;
	int status = wp_loop_check(pool, at);
	if (status)
		return status;
	struct wp_loop loop = wp_loop_plan(reduction->begin, reduction->end, reduction->grain,
					   partials_for(reduction));
	loop.body = reduction->body;
	loop.arg = reduction->arg;
	loop.most_claimed = 1;
	loop.partial_stride = wp_divide_up(reduction->value_size, WP_CACHE_LINE) * WP_CACHE_LINE;

	alignas(WP_CACHE_LINE) char few[BYTES_ON_STACK];
	char *many = NULL;
	/* A cursor that runs alone may have no pool, or one whose allocator must not be used. */
	static const struct wp_memory system_memory;
	const struct wp_memory *memory = wp_pool_check(pool) ? &system_memory : &pool->core.memory;
	if (loop.pieces * loop.partial_stride > sizeof few) {
		many = wp_allocate_lines(memory, loop.pieces, loop.partial_stride);
		if (!many)
			return -ENOMEM;
	}
	loop.partials = many ? many : few;
	status = run_and_combine(reduction, &loop, pool, at);
	wp_release_lines(memory, many, loop.pieces, loop.partial_stride);
	return status;
}

int wpool_reduce(wpool *pool, int64_t begin, int64_t end, uint64_t grain, wpool_loop_fn *body,
		 wpool_combine_fn *combine, void *arg, void *value, size_t value_size)
{
	struct reduction reduction = {begin, end, grain, body, combine, arg, value, value_size};
	return reduce(pool, NULL, &reduction);
}

int wpool_reduce_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
		    wpool_loop_fn *body, wpool_combine_fn *combine, void *arg, void *value,
		    size_t value_size)
{
	struct reduction reduction = {begin, end, grain, body, combine, arg, value, value_size};
	return at ? reduce(wp_runner_at(at)->pool, at, &reduction) : -EINVAL;
}
