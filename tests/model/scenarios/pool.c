#include "pool.h"

#include "pool/pool.h"

wpool_options choose_options_with(unsigned workers, enum model_barrier barrier)
{
	model_set_system(model_choose(2) ? MODEL_THREADS : 1, barrier);
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = workers;
	options.topology =
		model_choose(3) ? (wpool_topology)model_choose(WPOOL_STATIC) : WPOOL_DISTRIBUTED;
	options.fanout = options.topology == WPOOL_TREE ? 2 : 0;
	options.no_guests = true;
	return options;
}

wpool_options choose_options(unsigned workers)
{
	return choose_options_with(workers, model_choose(4) ? MODEL_BARRIER_WORKS
							    : MODEL_BARRIER_IS_MISSING);
}

wpool_options choose_options_or_static(unsigned workers)
{
	wpool_options options = choose_options(workers);
	if (model_choose(5) == 0)
		options.topology = WPOOL_STATIC;
	return options;
}

wpool *start_pool(wpool_options options)
{
	wpool *pool;
	model_expect(wpool_create(&pool, &options) == 0);
	model_dawdle();
	return pool;
}

void end_pool(wpool *pool)
{
	model_expect(wpool_destroy(pool) == 0);
}

void await_all_parked(wpool *pool)
{
	while (wp_sleep_unparked(&pool->sleep) > 0)
		model_dawdle();
}

bool pool_is_fenced(wpool *pool)
{
	return wp_sleep_is_fenced(&pool->sleep);
}

wpool_group *start_group(wpool *pool, const wpool_group_options *options)
{
	wpool_group *group;
	model_expect(wpool_group_create(&group, pool, options) == 0);
	return group;
}

wpool_group_options choose_group_options(void)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.priority = (wpool_priority)((int)model_choose(3) - 1);
	options.joinable = model_choose(3) == 0;
	return options;
}

void end_group(wpool_group *group)
{
	model_expect(wpool_group_wait(group) == 0);
	model_expect(wpool_group_destroy(group) == 0);
}

int job_task(wpool_context *context, void *job)
{
	(void)context;
	job_run(job);
	return 0;
}

void discard_job(wpool_task_fn *fn, void *job, void *unused)
{
	(void)fn, (void)unused;
	job_run(job);
}

void submit_to(wpool_group *group, int worker, wpool_task_fn *fn, void *arg)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = worker;
	model_expect(wpool_submit_with(group, fn, arg, &options) == 0);
}

void *interrupt(void *pool)
{
	struct job job;
	wpool_group_options options = choose_group_options();
	wpool_group *group = start_group(pool, &options);
	for (unsigned i = model_choose(8); i > 0; i--)
		model_dawdle();
	bool is_mail = !options.joinable && model_choose(2);
	submit_to(group, is_mail ? (int)model_choose(2) : WPOOL_ANY_WORKER, job_task,
		  job_prepare(&job));
	end_group(group);
	jobs_expect_done(&job, 1);
	return NULL;
}
