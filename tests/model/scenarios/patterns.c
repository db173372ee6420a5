/* Loops and worklists on whole pools: each iteration and each item runs once. */
#include "meeting.h"

enum {
	JOBS = 4
};

static int run_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct job *jobs = arg;
	(void)at;
	model_dawdle();
	for (int64_t i = span->begin; i < span->end; i++)
		job_run(&jobs[i]);
	return 0;
}

static void *run_loops(void *pool)
{
	for (int loop = 0; loop < 2; loop++) {
		struct job jobs[JOBS];
		for (int i = 0; i < JOBS; i++)
			job_prepare(&jobs[i]);
		model_expect(wpool_for(pool, 0, JOBS, 1, run_span, jobs) == 0);
		jobs_expect_done(jobs, JOBS);
	}
	return NULL;
}

MODEL_SCENARIO(loops_follow_one_another, 4000)
{
	wpool_options options = choose_options_or_static(2 + model_choose(2));
	options.no_guests = model_choose(4) == 0;
	wpool *pool = start_pool(options);
	bool two_callers = model_choose(4) == 0;
	unsigned other = two_callers ? model_start(run_loops, pool) : 0;
	run_loops(pool);
	if (two_callers)
		model_join(other);
	end_pool(pool);
}

static int run_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct job *jobs = arg;
	const unsigned *items = chunk->items;
	model_expect(chunk->owner == WPOOL_ANY_WORKER ||
		     chunk->owner == wpool_worker_index(context));
	for (size_t i = 0; i < chunk->count; i++) {
		job_run(&jobs[items[i]]);
		for (unsigned child = 2 * items[i] + 1; child <= 2 * items[i] + 2 && child < JOBS;
		     child++) {
			job_prepare(&jobs[child]);
			*(unsigned *)wpool_emit(chunk, model_choose(2), (int)model_choose(3) - 1) =
				child;
		}
	}
	return 0;
}

MODEL_SCENARIO(worklist_ends_when_its_items_do, 2000)
{
	struct job jobs[JOBS];
	wpool *pool = start_pool(choose_options_or_static(2));
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;
	options.chunk_items = 1 + model_choose(2);
	options.window = model_choose(2);
	wpool_worklist *list;
	unsigned root = 0;
	job_prepare(&jobs[root]);
	model_expect(wpool_worklist_create(&list, pool, sizeof root, run_chunk, jobs, &options) ==
		     0);
	model_expect(wpool_worklist_add(list, &root, 1, 0, WPOOL_ANY_WORKER) == 0);
	model_expect(wpool_worklist_wait(list) == 0);
	jobs_expect_done(jobs, JOBS);
	model_expect(wpool_worklist_destroy(list) == 0);
	end_pool(pool);
}

/* With as many long iterations as workers, none waits for another while a worker is idle. */
MODEL_SCENARIO(loop_gives_each_worker_an_iteration, 4000)
{
	struct meeting meeting = {.size = 3};
	wpool_options options = choose_options(3);
	options.no_guests = model_choose(2);
	wpool *pool = start_pool(options);
	model_expect(wpool_for(pool, 0, 3, 1, attend_as_span, &meeting) == 0);
	end_pool(pool);
}
