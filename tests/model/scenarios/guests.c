/* Several outside callers at once, and the crews that help with their loops. */
#include "meeting.h"

enum {
	JOBS = 3
};

struct scene {
	wpool *pool;
	struct meeting all_inside;
};

struct call {
	struct scene *scene;
	struct job jobs[JOBS];
};

static int run_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct call *call = arg;
	(void)at;
	if (span->begin == 0 && call->scene)
		attend(NULL, &call->scene->all_inside);
	model_dawdle();
	job_run(&call->jobs[span->begin]);
	return 0;
}

static uintptr_t loop_by_forks(wpool_cursor *at, uintptr_t call)
{
	return (uintptr_t)wpool_for_at(at, 0, JOBS, 1, run_span, (void *)call);
}

/* The second call may get a guest, and a crew, that another thread has just left. */
static void *call_twice(void *arg)
{
	struct scene *scene = arg;
	for (int round = 0; round < 2; round++) {
		struct call call = {.scene = round == 0 ? scene : NULL};
		for (int i = 0; i < JOBS; i++)
			job_prepare(&call.jobs[i]);
		if (model_choose(3))
			model_expect(wpool_for(scene->pool, 0, JOBS, 1, run_span, &call) == 0);
		else
			model_expect(wpool_invoke(scene->pool, loop_by_forks, (uintptr_t)&call) ==
				     0);
		jobs_expect_done(call.jobs, JOBS);
	}
	return NULL;
}

/* There are more callers than workers, so the meeting ends only if each caller runs its loop. */
MODEL_SCENARIO(guests_all_take_part, 5000)
{
	wpool_options options = choose_options(1 + model_choose(2));
	options.no_guests = false;
	unsigned threads[MODEL_THREADS], callers = MODEL_THREADS - options.workers;
	struct scene scene = {start_pool(options), {.size = callers}};
	for (unsigned i = 1; i < callers; i++)
		threads[i] = model_start(call_twice, &scene);
	call_twice(&scene);
	for (unsigned i = 1; i < callers; i++)
		model_join(threads[i]);
	end_pool(scene.pool);
}

/* Each loop needs its helpers, which may be lingering, leaving or gone since the last. */
MODEL_SCENARIO(guests_crew_comes_to_each_loop, 6000)
{
	wpool_options options = choose_options(2 + model_choose(2));
	options.no_guests = false;
	wpool *pool = start_pool(options);
	for (int loop = 0; loop < 3; loop++) {
		struct meeting meeting = {.size = 2 + model_choose(options.workers - 1)};
		model_expect(wpool_for(pool, 0, meeting.size, 1, attend_as_span, &meeting) == 0);
		model_dawdle();
	}
	end_pool(pool);
}
