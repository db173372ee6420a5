/* What a cancelled future leaves behind: its entry is swept, and its edges are pruned. */
#include "meeting.h"

#include "patterns/future/future.h"

enum {
	JOBS = 4
};

struct scene {
	wpool_group *group;
	struct job jobs[JOBS];
	wpool_future *futures[JOBS];
};

static wpool_group *start_discarding_group(wpool *pool)
{
	wpool_group_options options = choose_group_options();
	options.on_discard = discard_job;
	return start_group(pool, &options);
}

static int queue_and_cancel_some(wpool_context *context, void *arg)
{
	struct scene *scene = arg;
	(void)context;
	for (int i = 0; i < JOBS; i++) {
		model_expect(wpool_async(&scene->futures[i], scene->group, job_task,
					 job_prepare(&scene->jobs[i]), NULL, 0) == 0);
		if (model_choose(2))
			wpool_future_cancel(scene->futures[model_choose((unsigned)i + 1)]);
	}
	for (int i = 0; i < JOBS; i++)
		wpool_future_release(scene->futures[i]);
	return 0;
}

/* An inbox, a deque or an own queue is swept while workers take from it. */
MODEL_SCENARIO(sweep_keeps_the_living_entries, 2500)
{
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	struct scene scene = {.group = start_discarding_group(pool)};
	if (model_choose(2))
		queue_and_cancel_some(NULL, &scene);
	else
		submit_to(scene.group, WPOOL_ANY_WORKER, queue_and_cancel_some, &scene);
	end_group(scene.group);
	jobs_expect_done(scene.jobs, JOBS);
	end_pool(pool);
}

static void *cancel_even_futures(void *arg)
{
	struct scene *scene = arg;
	for (int i = 0; i < JOBS; i += 2) {
		wpool_future_cancel(scene->futures[i]);
		wpool_future_release(scene->futures[i]);
	}
	return NULL;
}

/* Two threads prune the lists of two promises. One may end meanwhile, and the other stays open. */
MODEL_SCENARIO(sweep_of_edges_races_with_an_end, 2500)
{
	wpool *pool = start_pool(choose_options_or_static(1));
	struct scene scene = {.group = start_discarding_group(pool)};
	wpool_group *promises = start_group(pool, NULL);
	wpool_future *gates[2];
	for (int i = 0; i < 2; i++)
		model_expect(wpool_promise_create(&gates[i], promises) == 0);
	for (int i = 0; i < JOBS; i++)
		model_expect(wpool_async(&scene.futures[i], scene.group, job_task,
					 job_prepare(&scene.jobs[i]), gates,
					 i == JOBS - 1 ? 1 : 2) == 0);
	unsigned canceller = model_start(cancel_even_futures, &scene);
	model_expect(wpool_future_cancel(scene.futures[1]));
	bool succeeds = model_choose(2);
	if (succeeds)
		model_expect(wpool_promise_complete(gates[0], 0) == 0);
	wpool_future_release(gates[0]);
	model_expect(wpool_future_wait(scene.futures[JOBS - 1]) == (succeeds ? 0 : -ECANCELED));
	model_join(canceller);
	model_expect(!atomic_load_explicit(&gates[1]->successors, memory_order_relaxed));
	for (int i = 1; i < JOBS; i += 2)
		wpool_future_release(scene.futures[i]);
	end_group(scene.group);
	jobs_expect_done(scene.jobs, JOBS);
	wpool_future_release(gates[1]);
	end_group(promises);
	end_pool(pool);
}
