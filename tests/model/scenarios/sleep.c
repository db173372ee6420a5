/* Sleeping and waking, on whole pools. Work that is stranded shows as a deadlock. */
#include "meeting.h"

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

MODEL_SCENARIO(sleep_ends_for_forks_behind_a_blocked_worker, 8000)
{
	struct meeting meeting = {.size = 2 + model_choose(2)};
	wpool *pool = start_pool(choose_options(meeting.size));
	model_expect(wpool_run(pool, fork_others_and_attend, (uintptr_t)&meeting, NULL) == 0);
	end_pool(pool);
}

/* Workers leave a meeting together, so most give up while another still searches. */
MODEL_SCENARIO(sleep_leaves_the_look_to_the_last_searcher, 5000)
{
	unsigned workers = 3 + model_choose(2);
	struct meeting first = {.size = workers}, second = {.size = 1 + model_choose(workers - 1)};
	struct job job;
	wpool *pool = start_pool(choose_options(workers));
	wpool_group *group = start_group(pool, NULL);
	submit_to(group, WPOOL_ANY_WORKER, spawn_others_and_attend, &first);
	model_expect(wpool_group_wait(group) == 0);
	for (unsigned i = 0; i < second.size; i++) {
		model_dawdle();
		submit_to(group, WPOOL_ANY_WORKER, attend, &second);
	}
	submit_to(group, (int)model_choose(workers), job_task, job_prepare(&job));
	end_group(group);
	jobs_expect_done(&job, 1);
	end_pool(pool);
}

/* A publisher wakes nobody while a woken worker searches, so those that it woke wake the rest. */
MODEL_SCENARIO(sleep_ends_in_a_tree, 5000)
{
	struct meeting meeting = {.size = MODEL_THREADS - 1};
	wpool_options options = choose_options(meeting.size);
	options.no_guests = model_choose(2);
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	await_all_parked(pool);
	unsigned way = model_choose(3);
	if (way == 0)
		model_expect(wpool_for(pool, 0, meeting.size, 1, attend_as_span, &meeting) == 0);
	else if (way == 1)
		wpool_invoke(pool, fork_tree_and_attend, (uintptr_t)&meeting);
	else
		for (unsigned i = 0; i < meeting.size; i++)
			submit_to(group, WPOOL_ANY_WORKER, attend, &meeting);
	end_group(group);
	end_pool(pool);
}
