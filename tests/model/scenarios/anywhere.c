/* wpool_invoke() and wpool_apply(): they finish wherever they are called, whatever is cancelled. */
#include "pool.h"

enum {
	JOBS = 2
};

struct call {
	wpool *pool;
	wpool *inner_pool; /* if set, each job makes a call of its own there */
	struct job jobs[JOBS];
};

static void call_on(wpool *pool, wpool *inner_pool);

static void run_index(size_t index, unsigned participant, void *arg)
{
	struct call *call = arg;
	model_expect(participant < wpool_max_workers(call->pool));
	model_dawdle();
	if (call->inner_pool)
		call_on(call->inner_pool, NULL);
	job_run(&call->jobs[index]);
}

static uintptr_t run_last(wpool_cursor *at, uintptr_t call)
{
	model_expect(!wpool_cancelled_at(at));
	run_index(1, 0, (void *)call);
	return 0;
}

static uintptr_t run_by_forks(wpool_cursor *at, uintptr_t call)
{
	wpool_fork(at, run_last, call);
	run_index(0, 0, (void *)call);
	return wpool_join(at, NULL) ? 0 : run_last(at, call);
}

static void call_on(wpool *pool, wpool *inner_pool)
{
	struct call call = {.pool = pool, .inner_pool = inner_pool};
	for (int i = 0; i < JOBS; i++)
		job_prepare(&call.jobs[i]);
	if (model_choose(2))
		wpool_apply(pool, JOBS, run_index, &call);
	else
		wpool_invoke(pool, run_by_forks, (uintptr_t)&call);
	jobs_expect_done(call.jobs, JOBS);
}

static int call_from_cancelled_task(wpool_context *context, void *arg)
{
	wpool **pools = arg;
	wpool_group_cancel(wpool_group_of(context));
	call_on(pools[model_choose(2)], pools[model_choose(2)]);
	return 0;
}

/* Two callers nest their calls, often in opposite orders, so workers become each other's guests. */
MODEL_SCENARIO(calls_nest_across_pools, 2000)
{
	wpool *pools[2];
	wpool_options options = choose_options(2);
	options.no_guests = false;
	for (int i = 0; i < 2; i++)
		pools[i] = start_pool(options);
	wpool_group *group = start_group(pools[0], NULL);
	submit_to(group, WPOOL_ANY_WORKER, call_from_cancelled_task, pools);
	call_on(pools[1], pools[0]);
	model_expect(wpool_group_wait(group) == -ECANCELED);
	model_expect(wpool_group_destroy(group) == 0);
	for (int i = 0; i < 2; i++)
		end_pool(pools[i]);
}
