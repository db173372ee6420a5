/* Spare workers: one stands in for each worker that blocks, also while it is stepping down. */
#include "meeting.h"

static int attend_blocked(wpool_context *context, void *meeting)
{
	wpool_blocking_begin();
	attend(context, meeting);
	wpool_blocking_end();
	return 0;
}

/* The second meeting begins while the spares of the first are standing in, or retiring. */
MODEL_SCENARIO(spares_stand_in_for_blocked_workers, 5000)
{
	wpool_options options = choose_options(1 + model_choose(2));
	options.spare_workers = 1 + model_choose(2);
	unsigned threads = options.workers + options.spare_workers;
	struct meeting meetings[2];
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	for (int round = 0; round < 2; round++) {
		meetings[round] = (struct meeting){.size = threads - model_choose(2)};
		for (unsigned i = 0; i < meetings[round].size; i++)
			submit_to(group, WPOOL_ANY_WORKER, attend_blocked, &meetings[round]);
		if (round == 0)
			model_expect(wpool_group_wait(group) == 0);
	}
	end_pool(pool);
	model_expect(meetings[1].arrived == meetings[1].size);
	end_group(group);
}

static int refuse_some_spares(unsigned worker, void **data, void *first_spare)
{
	(void)data;
	model_dawdle();
	return worker >= *(unsigned *)first_spare && model_choose(2);
}

static int block_briefly(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	wpool_blocking_begin();
	model_dawdle();
	wpool_blocking_end();
	return 0;
}

/* Nobody waits for a spare's hook, so it may end after the next block, a resize or the last task.
 */
MODEL_SCENARIO(spares_start_or_fail_beside_a_resize_and_the_end, 3000)
{
	wpool_options options = choose_options(1);
	options.max_workers = 2;
	options.spare_workers = 1 + model_choose(2);
	options.on_start = refuse_some_spares;
	options.hook_arg = &options.max_workers;
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	for (int i = 0; i < 2; i++)
		submit_to(group, WPOOL_ANY_WORKER, block_briefly, NULL);
	if (model_choose(2))
		model_expect(wpool_resize(pool, 2) == 0);
	end_pool(pool);
	end_group(group);
}

struct scene {
	struct meeting taken, with_task;
};

static uintptr_t await_task(wpool_cursor *at, uintptr_t arg)
{
	struct scene *scene = (struct scene *)arg;
	(void)at;
	attend(NULL, &scene->taken);
	return (uintptr_t)attend(NULL, &scene->with_task);
}

static uintptr_t fork_and_sleep(wpool_cursor *at, uintptr_t scene)
{
	wpool_fork(at, await_task, scene);
	attend(NULL, &((struct scene *)scene)->taken);
	model_expect(wpool_join(at, NULL));
	return 0;
}

static int call_fork_and_sleep(wpool_context *context, void *scene)
{
	return (int)wpool_call(context, fork_and_sleep, (uintptr_t)scene);
}

/* One worker is in the fork and the other in its join, so only a spare can run the second task. */
MODEL_SCENARIO(spare_stands_in_for_a_joiner, 3000)
{
	struct scene scene = {{.size = 3}, {.size = 2}};
	wpool_options options = choose_options(2);
	options.spare_workers = 1;
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	submit_to(group, WPOOL_ANY_WORKER, call_fork_and_sleep, &scene);
	attend(NULL, &scene.taken);
	model_dawdle();
	submit_to(group, WPOOL_ANY_WORKER, attend, &scene.with_task);
	end_group(group);
	end_pool(pool);
}
