/* Sleeping and waking, on whole pools. Work that is stranded shows as a deadlock. */
#include "pool.h"

MODEL_SCENARIO(sleep_ends_for_a_task, 6000)
{
	unsigned workers = 1 + model_choose(2);
	wpool *pool = start_pool(choose_options_or_static(workers));
	wpool_group *group = start_group(pool, NULL);
	for (int round = 0; round < 3; round++) {
		struct job job;
		submit_to(group, (int)model_choose(workers + 1) - 1, job_task, job_prepare(&job));
		model_expect(wpool_group_wait(group) == 0);
		jobs_expect_done(&job, 1);
		if (model_choose(2))
			model_dawdle();
	}
	end_group(group);
	end_pool(pool);
}

/* Each who attends blocks a worker until all have started. */
struct meeting {
	uint32_t size, arrived;
};

static int attend(wpool_context *context, void *arg)
{
	struct meeting *meeting = arg;
	(void)context;
	model_meet(&meeting->arrived, meeting->size);
	return 0;
}

static int spawn_others_and_attend(wpool_context *context, void *arg)
{
	struct meeting *meeting = arg;
	for (unsigned i = 1; i < meeting->size; i++) {
		model_dawdle();
		model_expect(wpool_spawn(context, attend, meeting) == 0);
	}
	return attend(context, meeting);
}

MODEL_SCENARIO(sleep_ends_for_tasks_behind_blocked_workers, 8000)
{
	struct meeting meeting = {.size = 2 + model_choose(2)};
	wpool *pool = start_pool(choose_options(meeting.size));
	wpool_group *group = start_group(pool, NULL);
	if (model_choose(2))
		submit_to(group, WPOOL_ANY_WORKER, spawn_others_and_attend, &meeting);
	else
		for (unsigned i = 0; i < meeting.size; i++)
			submit_to(group, WPOOL_ANY_WORKER, attend, &meeting);
	end_group(group);
	end_pool(pool);
}

static uintptr_t attend_as_fork(wpool_cursor *at, uintptr_t meeting)
{
	(void)at;
	return (uintptr_t)attend(NULL, (void *)meeting);
}

static uintptr_t do_nothing(wpool_cursor *at, uintptr_t arg)
{
	(void)at;
	return arg;
}

static uintptr_t fork_others_and_attend(wpool_cursor *at, uintptr_t arg)
{
	const struct meeting *meeting = (const struct meeting *)arg;
	wpool_cursor *cursors[MODEL_THREADS] = {at};
	uintptr_t unused;
	/* An earlier fork clears the trap, so that the next can stay private. */
	if (model_choose(2)) {
		wpool_fork(at, do_nothing, 0);
		wpool_join(at, &unused);
	}
	for (unsigned i = 1; i < meeting->size; i++) {
		model_dawdle();
		cursors[i] = wpool_fork(cursors[i - 1], attend_as_fork, arg);
	}
	attend_as_fork(at, arg);
	for (unsigned i = meeting->size - 1; i > 0; i--)
		model_expect(wpool_join(cursors[i - 1], &unused));
	return 0;
}

MODEL_SCENARIO(sleep_ends_for_forks_behind_a_blocked_worker, 8000)
{
	struct meeting meeting = {.size = 2 + model_choose(2)};
	wpool *pool = start_pool(choose_options(meeting.size));
	model_expect(wpool_run(pool, fork_others_and_attend, (uintptr_t)&meeting, NULL) == 0);
	end_pool(pool);
}

struct relay {
	struct meeting taken, helped;
	struct job job;
};

/* The only other worker waits in a join for this fork, so it must wake to help. */
static uintptr_t need_help(wpool_cursor *at, uintptr_t arg)
{
	struct relay *relay = (struct relay *)arg;
	attend(NULL, &relay->taken);
	if (model_choose(2))
		fork_others_and_attend(at, (uintptr_t)&relay->helped);
	job_run(&relay->job);
	return 0;
}

static uintptr_t await_thief(wpool_cursor *at, uintptr_t arg)
{
	struct relay *relay = (struct relay *)arg;
	uintptr_t unused;
	job_prepare(&relay->job);
	wpool_fork(at, need_help, arg);
	attend(NULL, &relay->taken);
	model_expect(wpool_join(at, &unused));
	jobs_expect_done(&relay->job, 1);
	return 0;
}

MODEL_SCENARIO(sleep_in_a_join_ends, 6000)
{
	struct relay relay = {.taken.size = 2, .helped.size = 2};
	wpool *pool = start_pool(choose_options(2));
	model_expect(wpool_run(pool, await_thief, (uintptr_t)&relay, NULL) == 0);
	end_pool(pool);
}
