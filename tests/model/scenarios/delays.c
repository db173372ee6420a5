/* Delayed tasks: some worker wakes for each, and a cancel or the pool's end discards it. */
#include "meeting.h"

#include "os/clock.h"

/* No sleep of this length ends by itself; see model_futex(). */
#define AN_HOUR (3600 * WP_SECOND)

struct timer {
	struct job job;
	int64_t due;
	struct meeting *meeting; /* or NULL */
};

static int ring(wpool_context *context, void *arg)
{
	struct timer *timer = arg;
	model_expect(wp_now() >= timer->due);
	job_run(&timer->job);
	return timer->meeting ? attend(context, timer->meeting) : 0;
}

static int set_timer(wpool_group *group, struct timer *timer, int64_t delay)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = delay;
	timer->due = wp_now() + delay;
	job_prepare(&timer->job);
	return wpool_submit_with(group, ring, timer, &options);
}

static int64_t choose_short_delay(void)
{
	return (1 + model_choose(2000)) * WP_MICROSECOND;
}

static wpool_group *start_timer_group(wpool *pool, bool joinable)
{
	wpool_group_options options = choose_group_options();
	options.joinable |= joinable;
	options.on_discard = discard_job;
	return start_group(pool, &options);
}

/* A worker may be watching for a far later task. One that rings blocks, so the other must watch. */
MODEL_SCENARIO(delayed_tasks_each_find_a_watcher, 2000)
{
	struct meeting meeting = {.size = 2};
	struct timer late = {0}, timers[2] = {{.meeting = &meeting}, {.meeting = &meeting}};
	wpool *pool = start_pool(choose_options(2));
	wpool_group *group = start_timer_group(pool, false);
	wpool_group *unfinished = start_timer_group(pool, false);
	model_expect(set_timer(unfinished, &late, AN_HOUR) == 0);
	for (int i = 0; i < 2; i++) {
		model_dawdle();
		model_expect(set_timer(group, &timers[i], choose_short_delay()) == 0);
	}
	end_group(group);
	end_pool(pool);
	jobs_expect_done(&late.job, 1);
	end_group(unfinished);
}

static void *cancel_timers(void *group)
{
	model_dawdle();
	wpool_group_cancel(group);
	return NULL;
}

MODEL_SCENARIO(delayed_tasks_race_with_a_cancel, 2500)
{
	struct timer timers[2] = {0};
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group *group = start_timer_group(pool, false);
	unsigned canceller = model_start(cancel_timers, group), accepted = 0;
	while (accepted < 2 && set_timer(group, &timers[accepted],
					 model_choose(2) ? AN_HOUR : choose_short_delay()) == 0)
		accepted++;
	model_join(canceller);
	model_expect(wpool_group_wait(group) == -ECANCELED);
	for (unsigned i = 0; i < 2; i++)
		model_expect(timers[i].job.runs == (i < accepted));
	model_expect(wpool_group_destroy(group) == 0);
	end_pool(pool);
}

struct scene {
	wpool_group *group;
	struct timer timer;
	int64_t delay;
	bool waits, makes_promise;
};

static int set_timer_and_wait(wpool_context *context, void *arg)
{
	struct scene *scene = arg;
	wpool_future *promise = NULL;
	(void)context;
	model_expect(set_timer(scene->group, &scene->timer, scene->delay) == 0);
	if (scene->makes_promise)
		model_expect(wpool_promise_create(&promise, scene->group) == 0);
	if (promise && model_choose(2))
		model_expect(wpool_future_wait(promise) == -ECANCELED);
	else if (scene->waits)
		model_expect(wpool_group_wait(scene->group) == 0);
	wpool_future_release(promise);
	return 0;
}

static void run_scene(struct scene scene, bool ends_pool_first)
{
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	wpool_group *tasks = start_group(pool, NULL);
	scene.group = start_timer_group(pool, scene.waits);
	submit_to(tasks, WPOOL_ANY_WORKER, set_timer_and_wait, &scene);
	for (unsigned i = model_choose(8); i > 0; i--)
		model_dawdle();
	if (ends_pool_first)
		end_pool(pool);
	end_group(tasks);
	end_group(scene.group);
	jobs_expect_done(&scene.timer.job, 1);
	if (!ends_pool_first)
		end_pool(pool);
}

/* The waiter may be the only worker. */
MODEL_SCENARIO(delayed_task_is_watched_by_its_groups_waiter, 1000)
{
	run_scene((struct scene){.delay = choose_short_delay(), .waits = true}, false);
}

/* It may be submitted before the end begins, or after. */
MODEL_SCENARIO(delayed_task_is_discarded_by_the_pools_end, 1500)
{
	run_scene((struct scene){.delay = AN_HOUR}, true);
}

MODEL_SCENARIO(delayed_task_holds_up_no_waiter_at_the_pools_end, 1500)
{
	run_scene((struct scene){.delay = AN_HOUR, .waits = true, .makes_promise = model_choose(2)},
		  true);
}
