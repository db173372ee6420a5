/*
 * Arming and disarming, as in sleep/sleep.h. While every worker is busy, publishers clear their
 * flags. The workers then run out of work, and go to sleep just as more of it is published.
 */
#include "meeting.h"

struct scene {
	struct meeting all_busy, all_needed;
};

static int do_nothing(wpool_context *context, void *arg)
{
	(void)context, (void)arg;
	return 0;
}

static int lead_with_tasks(wpool_context *context, void *arg)
{
	struct scene *scene = arg;
	if (model_choose(2))
		model_expect(wpool_spawn(context, do_nothing, NULL) == 0);
	attend(context, &scene->all_busy);
	return spawn_others_and_attend(context, &scene->all_needed);
}

static uintptr_t fork_after_busy_spell(wpool_cursor *at, uintptr_t arg)
{
	struct scene *scene = (struct scene *)arg;
	perhaps_stop_being_eager(at);
	attend(NULL, &scene->all_busy);
	return fork_others_and_attend(at, (uintptr_t)&scene->all_needed);
}

static int lead_with_forks(wpool_context *context, void *scene)
{
	return (int)wpool_call(context, fork_after_busy_spell, (uintptr_t)scene);
}

static void play(wpool_options options, wpool_task_fn *lead)
{
	struct scene scene = {{.size = options.workers}, {.size = options.workers}};
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	for (unsigned i = 1; i < options.workers; i++)
		submit_to(group, WPOOL_ANY_WORKER, attend, &scene.all_busy);
	submit_to(group, WPOOL_ANY_WORKER, lead, &scene);
	/* A second publisher, which may clear the flag that the first is reading. */
	if (model_choose(2)) {
		model_dawdle();
		submit_to(group, WPOOL_ANY_WORKER, do_nothing, NULL);
	}
	end_group(group);
	end_pool(pool);
}

MODEL_SCENARIO(arming_covers_tasks, 8000)
{
	play(choose_options_with(2 + model_choose(2), MODEL_BARRIER_WORKS), lead_with_tasks);
}

MODEL_SCENARIO(arming_covers_forks, 8000)
{
	play(choose_options_with(2 + model_choose(2), MODEL_BARRIER_WORKS), lead_with_forks);
}

MODEL_SCENARIO(arming_covers_tasks_when_the_barrier_fails, 8000)
{
	play(choose_options_with(2 + model_choose(2), MODEL_BARRIER_MAY_FAIL), lead_with_tasks);
}

static uintptr_t fork_as_guest(wpool_cursor *at, uintptr_t meeting)
{
	perhaps_stop_being_eager(at);
	return fork_others_and_attend(at, meeting);
}

/* A guest may be made while the pool is being armed, and keeps its flag from call to call. */
MODEL_SCENARIO(arming_covers_a_guests_forks, 4000)
{
	wpool_options options = choose_options_with(1 + model_choose(2), MODEL_BARRIER_WORKS);
	options.no_guests = false;
	wpool *pool = start_pool(options);
	for (int call = 0; call < 2; call++) {
		struct meeting meeting = {.size = options.workers + 1};
		wpool_invoke(pool, fork_as_guest, (uintptr_t)&meeting);
		model_dawdle();
	}
	end_pool(pool);
}

static uintptr_t fork_jobs(wpool_cursor *at, uintptr_t depth)
{
	if (depth == 0) {
		model_dawdle();
		return 1;
	}
	uintptr_t theirs, ours = fork_jobs(wpool_fork(at, fork_jobs, depth - 1), depth - 1);
	return ours + (wpool_join(at, &theirs) ? theirs : fork_jobs(at, depth - 1));
}

/*
 * A private fork cannot be forced without the barrier, so its owner may have to run it. But every
 * join ends, and once all workers have slept, forks are shared again.
 */
MODEL_SCENARIO(arming_shares_forks_after_the_barrier_fails, 4000)
{
	struct meeting meeting = {.size = 2 + model_choose(2)};
	wpool *pool = start_pool(choose_options_with(meeting.size, MODEL_BARRIER_MAY_FAIL));
	uintptr_t leaves;
	model_expect(wpool_run(pool, fork_jobs, 2, &leaves) == 0 && leaves == 4);
	await_all_parked(pool);
	if (pool_is_fenced(pool))
		model_expect(wpool_run(pool, fork_tree_and_attend, (uintptr_t)&meeting, NULL) == 0);
	end_pool(pool);
}
