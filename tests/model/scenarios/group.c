/* Groups on whole pools: their count, their limit, and cancelling. */
#include "pool.h"

enum {
	JOBS = 4
};

static int spawn_jobs(wpool_context *context, void *arg)
{
	struct job *jobs = arg;
	for (int i = 0; i < JOBS; i++)
		model_expect(wpool_spawn(context, job_task, job_prepare(&jobs[i])) == 0);
	return 0;
}

MODEL_SCENARIO(group_waits_for_descendants, 4000)
{
	struct job *jobs = model_allocate(JOBS * sizeof *jobs, 0);
	wpool *pool = start_pool(choose_options_or_static(2 + model_choose(2)));
	wpool_group *group = start_group(pool, NULL);
	submit_to(group, WPOOL_ANY_WORKER, spawn_jobs, jobs);
	end_group(group);
	jobs_expect_done(jobs, JOBS);
	model_release(jobs);
	end_pool(pool);
}

struct cancelling {
	wpool_group *group;
	bool reason;
};

static void *cancel(void *arg)
{
	struct cancelling *cancelling = arg;
	model_dawdle();
	cancelling->reason = true;
	wpool_group_cancel(cancelling->group);
	return NULL;
}

static void discard(wpool_task_fn *fn, void *job, void *arg)
{
	const struct cancelling *cancelling = arg;
	model_expect(fn == job_task && cancelling->reason);
	job_run(job);
}

MODEL_SCENARIO(group_at_its_limit_admits_or_is_cancelled, 6000)
{
	struct job jobs[JOBS];
	struct cancelling cancelling = {0};
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = 1;
	options.on_discard = discard;
	options.discard_arg = &cancelling;
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group *group = cancelling.group = start_group(pool, &options);
	bool cancels = model_choose(2);
	unsigned canceller = cancels ? model_start(cancel, &cancelling) : 0, accepted = 0;
	while (accepted < JOBS && wpool_submit(group, job_task, job_prepare(&jobs[accepted])) == 0)
		accepted++;
	int status = wpool_group_wait(group);
	model_expect(status == 0 ? accepted == JOBS : status == -ECANCELED && cancels);
	jobs_expect_done(jobs, accepted);
	if (cancels)
		model_join(canceller);
	model_expect(wpool_group_destroy(group) == 0);
	end_pool(pool);
}

static void *submit_job(void *group)
{
	struct job job;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	if (model_choose(4) == 0)
		options.timeout_ns = 1;
	int error = wpool_submit_with(group, job_task, job_prepare(&job), &options);
	model_expect(!error || (error == -ETIMEDOUT && options.timeout_ns == 1));
	model_expect(wpool_group_wait(group) == 0);
	model_expect(job.runs == !error);
	return NULL;
}

/* Each free place wakes only one, which may lose the place to another, or give up. */
MODEL_SCENARIO(group_at_its_limit_wakes_each_submitter, 8000)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = 1 + model_choose(2);
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group *group = start_group(pool, &options);
	unsigned submitters[MODEL_THREADS - 2];
	for (int i = 0; i < MODEL_THREADS - 2; i++)
		submitters[i] = model_start(submit_job, group);
	submit_job(group);
	for (int i = 0; i < MODEL_THREADS - 2; i++)
		model_join(submitters[i]);
	end_group(group);
	end_pool(pool);
}
