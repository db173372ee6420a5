/* Groups with their own queue, and groups that free themselves. */
#include "meeting.h"

enum {
	JOBS = 3
};

/* All of it is plain, so two tasks that overlap, or are not ordered, are a race. */
struct series {
	wpool_group *group;
	struct turn {
		struct series *series;
		unsigned number;
	} turns[JOBS];
	unsigned next;
};

static int take_turn(wpool_context *context, void *arg)
{
	const struct turn *turn = arg;
	(void)context;
	model_expect(turn->series->next == turn->number);
	model_dawdle();
	turn->series->next++;
	return 0;
}

static int submit_series(wpool_context *context, void *arg)
{
	struct series *series = arg;
	for (unsigned i = 0; i < JOBS; i++) {
		series->turns[i] = (struct turn){series, i};
		model_dawdle();
		submit_to(series->group, WPOOL_ANY_WORKER, take_turn, &series->turns[i]);
	}
	if (context) {
		model_expect(wpool_group_wait(series->group) == 0 && series->next == JOBS);
		model_expect(wpool_group_destroy(series->group) == 0);
	}
	return 0;
}

/* A task that waits for the group competes with the other workers for each turn. */
MODEL_SCENARIO(serial_group_runs_in_order, 5000)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = 1;
	options.joinable = model_choose(2);
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(3)));
	struct series series = {.group = start_group(pool, &options)};
	wpool_group *awaited = options.joinable ? start_group(pool, NULL) : series.group;
	if (options.joinable)
		submit_to(awaited, WPOOL_ANY_WORKER, submit_series, &series);
	else
		submit_series(NULL, &series);
	end_group(awaited);
	model_expect(series.next == JOBS);
	end_pool(pool);
}

static int meet_in_joinable_group(wpool_context *context, void *meeting)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.joinable = true;
	options.max_running = model_choose(2) * ((struct meeting *)meeting)->size;
	wpool_group *group = start_group(wpool_pool_of(context), &options);
	if (options.max_running > 0 || model_choose(2))
		submit_to(group, WPOOL_ANY_WORKER, spawn_others_and_attend, meeting);
	else
		model_expect(wpool_async(NULL, group, spawn_others_and_attend, meeting, NULL, 0) ==
			     0);
	model_dawdle();
	end_group(group);
	return 0;
}

/* The meeting needs every worker, so the one that waits must wake for a task that comes later. */
MODEL_SCENARIO(joinable_group_is_helped_by_its_waiter, 5000)
{
	struct meeting meeting = {.size = 1 + model_choose(3)};
	wpool *pool = start_pool(choose_options(meeting.size));
	wpool_group *group = start_group(pool, NULL);
	submit_to(group, WPOOL_ANY_WORKER, meet_in_joinable_group, &meeting);
	end_group(group);
	end_pool(pool);
}

static int release_own_group(wpool_context *context, void *job)
{
	wpool_group_release(wpool_group_of(context));
	return wpool_spawn(context, job_task, job);
}

/* The last task, the last invitation, a future's handle or the release itself may free the group.
 */
MODEL_SCENARIO(released_group_is_freed_once, 6000)
{
	struct job jobs[JOBS];
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = model_choose(2);
	options.joinable = model_choose(2);
	options.on_discard = discard_job;
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	wpool_group *group = start_group(pool, &options);
	wpool_future *future = NULL;
	if (options.max_running == 0)
		model_expect(
			wpool_async(&future, group, job_task, job_prepare(&jobs[0]), NULL, 0) == 0);
	else
		submit_to(group, WPOOL_ANY_WORKER, job_task, job_prepare(&jobs[0]));
	submit_to(group, WPOOL_ANY_WORKER, job_task, job_prepare(&jobs[1]));
	bool releases_itself = model_choose(3) == 0;
	submit_to(group, WPOOL_ANY_WORKER, releases_itself ? release_own_group : job_task,
		  job_prepare(&jobs[2]));
	model_dawdle();
	if (!releases_itself) {
		if (model_choose(2))
			wpool_group_cancel(group);
		wpool_group_release(group);
	}
	wpool_future_release(future);
	end_pool(pool);
	jobs_expect_done(jobs, JOBS);
}
