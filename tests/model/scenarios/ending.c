/* A group is empty for whoever has waited for its last future, though its count lags behind. */
#include "pool.h"

static void *complete_promise(void *promise)
{
	model_dawdle();
	model_expect(wpool_promise_complete(promise, 0) == 0);
	return NULL;
}

struct awaited {
	wpool_group *group;
	wpool_future *future;
};

/* A task may not wait for that group, so it can destroy it only if it finds it empty. */
static int wait_and_destroy(wpool_context *context, void *arg)
{
	const struct awaited *awaited = arg;
	model_expect(wpool_future_wait(awaited->future) == 0);
	if (!context)
		model_expect(wpool_group_wait_for(awaited->group, 0, NULL) == 0);
	return wpool_group_destroy(awaited->group);
}

/* The worker that ends the future may go straight on to another group's task. */
MODEL_SCENARIO(ending_leaves_the_group_empty, 3000)
{
	struct job jobs[2];
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	wpool_group *tasks = start_group(pool, NULL);
	struct awaited awaited = {.group = start_group(pool, NULL)};
	bool is_promise = model_choose(3) == 0;
	if (is_promise)
		model_expect(wpool_promise_create(&awaited.future, awaited.group) == 0);
	else
		model_expect(wpool_async(&awaited.future, awaited.group, job_task,
					 job_prepare(&jobs[0]), NULL, 0) == 0);
	unsigned completer = is_promise ? model_start(complete_promise, awaited.future) : 0;
	submit_to(tasks, WPOOL_ANY_WORKER, job_task, job_prepare(&jobs[1]));
	if (model_choose(2))
		submit_to(tasks, WPOOL_ANY_WORKER, wait_and_destroy, &awaited);
	else
		model_expect(wait_and_destroy(NULL, &awaited) == 0);
	end_group(tasks);
	if (is_promise)
		model_join(completer);
	wpool_future_release(awaited.future);
	end_pool(pool);
}

static void *poll_until_empty(void *group)
{
	while (wpool_group_wait_for(group, 0, NULL) == -ETIMEDOUT)
		model_dawdle();
	return NULL;
}

/* A group outlives its pool, so a look at it must not need the workers' memory. */
MODEL_SCENARIO(ending_is_looked_for_while_the_pool_ends, 1000)
{
	struct job job;
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group *group = start_group(pool, NULL);
	model_expect(wpool_async(NULL, group, job_task, job_prepare(&job), NULL, 0) == 0);
	unsigned poller = model_start(poll_until_empty, group);
	end_pool(pool);
	model_join(poller);
	jobs_expect_done(&job, 1);
	end_group(group);
}
