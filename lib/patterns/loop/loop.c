/* The public loops, and the choice of how to run one. */
#include "patterns/loop/loop.h"

#include "patterns/entry.h"
#include "pool/pool.h"

static uintptr_t run_at(wpool_cursor *at, uintptr_t loop)
{
	struct wp_runner *runner = wp_runner_at(at);
	if (wp_runner_is_alone(runner) || !wp_pool_moves_work(runner->pool))
		wp_loop_run_alone((struct wp_loop *)loop, at);
	else if (wp_trace_is_on(&runner->trace))
		wp_loop_share_traced(at, (struct wp_loop *)loop);
	else
		wp_loop_share(at, (struct wp_loop *)loop);
	return 0;
}

int wp_loop_run(struct wp_loop *loop, wpool *pool, wpool_cursor *at)
{
	if (loop->pieces == 0)
		return 0;
	struct wp_runner *runner = at ? wp_runner_at(at) : wp_runner_in(pool);
	struct wp_entry entry = {.fn = run_at,
				 .value = (uintptr_t)loop,
				 .label = "loop",
				 .ignores_cancel = loop->ignores_cancel};
	int error = runner || wp_pool_moves_work(pool) ? wp_enter(pool, runner, &entry)
						       : wp_loop_deal(pool, loop);
	return error ? error : atomic_load_explicit(&loop->status, memory_order_relaxed);
}

/* Beneath a wpool_invoke() that runs alone, a loop works whatever is wrong with the pool. */
int wp_loop_check(const wpool *pool, const wpool_cursor *at)
{
	return at && wp_runner_is_alone(wp_runner_at(at)) ? 0 : wp_pool_check(pool);
}

static int run_for(wpool *pool, wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
		   wpool_loop_fn *body, void *arg)
{
	int error = body ? wp_loop_check(pool, at) : -EINVAL;
	if (error)
		return error;
	struct wp_loop loop = wp_loop_plan(begin, end, grain, WP_MOST_PIECES);
	loop.body = body;
	loop.arg = arg;
	return wp_loop_run(&loop, pool, at);
}

int wpool_for(wpool *pool, int64_t begin, int64_t end, uint64_t grain, wpool_loop_fn *body,
	      void *arg)
{
	return run_for(pool, NULL, begin, end, grain, body, arg);
}

int wpool_for_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain, wpool_loop_fn *body,
		 void *arg)
{
	return at ? run_for(wp_runner_at(at)->pool, at, begin, end, grain, body, arg) : -EINVAL;
}

struct application {
	void (*fn)(size_t index, unsigned participant, void *arg);
	void *arg;
};

/* Indices are counted from INT64_MIN, so that every size_t fits. */
static int apply_to_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	const struct application *application = arg;
	for (int64_t i = span->begin; i < span->end; i++)
		application->fn((size_t)((uint64_t)i - (uint64_t)INT64_MIN), span->participant,
				application->arg);
	return 0;
}

void wpool_apply_limited(wpool *pool, unsigned most, size_t count,
			 void (*fn)(size_t index, unsigned participant, void *arg), void *arg)
{
	struct wp_loop loop =
		wp_loop_plan(INT64_MIN, (int64_t)((uint64_t)INT64_MIN + count), 0, WP_MOST_PIECES);
	loop.body = apply_to_span;
	loop.arg = &(struct application){fn, arg};
	loop.ignores_cancel = true;
	loop.most_participants = most;
	if (wp_pool_check(pool) != 0 || wp_loop_run(&loop, pool, NULL) != 0)
		wp_enter_alone(pool, &(struct wp_entry){.fn = run_at, .value = (uintptr_t)&loop});
}

void wpool_apply(wpool *pool, size_t count,
		 void (*fn)(size_t index, unsigned participant, void *arg), void *arg)
{
	wpool_apply_limited(pool, 0, count, fn, arg);
}
