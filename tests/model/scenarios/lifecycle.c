/* Resizing and destroying a pool that has work. */
#include "pool.h"

static int spawn_last_job(wpool_context *context, void *job)
{
	model_dawdle();
	return wpool_spawn(context, job_task, job);
}

static void *destroy_group(void *group)
{
	model_dawdle();
	model_expect(wpool_group_destroy(group) == 0);
	return NULL;
}

MODEL_SCENARIO(lifecycle_finishes_its_work_before_the_end, 4000)
{
	struct job job;
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	wpool_group *group = start_group(pool, NULL), *outliving = start_group(pool, NULL);
	unsigned other = model_start(destroy_group, outliving);
	submit_to(group, WPOOL_ANY_WORKER, spawn_last_job, job_prepare(&job));
	end_pool(pool);
	jobs_expect_done(&job, 1);
	end_group(group);
	model_join(other);
}

static void *resize_twice(void *pool)
{
	for (int i = 0; i < 2; i++)
		model_expect(wpool_resize(pool, 1 + model_choose(wpool_max_workers(pool))) == 0);
	return NULL;
}

MODEL_SCENARIO(lifecycle_changes_while_tasks_arrive, 4000)
{
	struct job jobs[3];
	wpool_options options = choose_options(1 + model_choose(2));
	options.max_workers = 3;
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	unsigned resizer = model_start(resize_twice, pool);
	for (int i = 0; i < 3; i++) {
		model_dawdle();
		int worker = model_choose(2) ? WPOOL_ANY_WORKER : (int)wpool_workers(pool) - 1;
		submit_to(group, worker, spawn_last_job, job_prepare(&jobs[i]));
	}
	end_group(group);
	jobs_expect_done(jobs, 3);
	model_join(resizer);
	end_pool(pool);
}

static uintptr_t fork_deeply(wpool_cursor *at, uintptr_t depth)
{
	uintptr_t unused;
	if (depth > 0) {
		fork_deeply(wpool_fork(at, fork_deeply, 0), depth - 1);
		wpool_join(at, &unused);
	}
	return 0;
}

/* A worker naps if it has memory to give back, or if the barrier fails. Nobody ends that sleep. */
MODEL_SCENARIO(lifecycle_finishes_its_work_after_a_nap, 6000)
{
	struct job job;
	wpool_options options = choose_options_or_static(1);
	bool barrier_may_fail = model_choose(2);
	if (barrier_may_fail)
		model_set_system(1, MODEL_BARRIER_MAY_FAIL);
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	if (!barrier_may_fail)
		model_expect(wpool_run(pool, fork_deeply, WP_FIRST_FORK_CURSORS, NULL) == 0);
	model_dawdle();
	submit_to(group, WPOOL_ANY_WORKER, job_task, job_prepare(&job));
	end_pool(pool);
	jobs_expect_done(&job, 1);
	end_group(group);
}
