/* The order in which tasks are taken: submits in order, a turn for each, and urgent work first. */
#include "meeting.h"

enum {
	TASKS = 4
};

struct series {
	wpool_group *group;
	_Atomic unsigned ended;
	struct member {
		struct series *series;
		unsigned number;
	} members[TASKS];
};

/* If later tasks were taken first, they would hold every worker here for ever. */
static void follow_earlier_tasks(void *arg)
{
	const struct member *member = arg;
	_Atomic unsigned *ended = &member->series->ended;
	while (atomic_load_explicit(ended, memory_order_relaxed) != member->number)
		model_dawdle();
	atomic_store_explicit(ended, member->number + 1, memory_order_relaxed);
}

static int follow_as_task(wpool_context *context, void *member)
{
	(void)context;
	follow_earlier_tasks(member);
	return 0;
}

static int submit_in_every_way(wpool_context *context, void *arg)
{
	struct series *series = arg;
	for (unsigned i = 0; i < TASKS; i++) {
		struct member *member = &series->members[i];
		*member = (struct member){series, i};
		unsigned way = model_choose(context ? 2 : 3);
		if (way == 0)
			model_expect(wpool_submit(series->group, follow_as_task, member) == 0);
		else if (way == 1)
			model_expect(wpool_post(series->group, follow_earlier_tasks, member) == 0);
		else
			model_expect(wpool_async(NULL, series->group, follow_as_task, member, NULL,
						 0) == 0);
	}
	return 0;
}

static void *resize(void *pool)
{
	model_dawdle();
	model_expect(wpool_resize(pool, 1 + model_choose(2)) == 0);
	return NULL;
}

MODEL_SCENARIO(order_of_submits_is_kept, 2000)
{
	wpool_options options = choose_options_or_static(1);
	bool resizes = options.topology == WPOOL_DISTRIBUTED || options.topology == WPOOL_CENTRAL;
	if (resizes) {
		options.workers += model_choose(2);
		options.max_workers = 2;
	}
	wpool *pool = start_pool(options);
	wpool_group_options group_options = choose_group_options();
	struct series series = {.group = start_group(pool, &group_options)};
	unsigned resizer = resizes ? model_start(resize, pool) : 0;
	if (model_choose(2))
		submit_in_every_way(NULL, &series);
	else
		submit_to(series.group, WPOOL_ANY_WORKER, submit_in_every_way, &series);
	end_group(series.group);
	model_expect(atomic_load_explicit(&series.ended, memory_order_relaxed) == TASKS);
	if (resizes)
		model_join(resizer);
	end_pool(pool);
}

static int spawn_until_cancelled(wpool_context *context, void *unused)
{
	return wpool_spawn(context, spawn_until_cancelled, unused);
}

static int cancel_chain(wpool_context *context, void *chain)
{
	(void)context;
	wpool_group_cancel(chain);
	return 0;
}

/* The only worker always has a newer task, so nothing but a turn ends the chain. */
MODEL_SCENARIO(order_gives_a_submitted_task_its_turn, 500)
{
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = model_choose(2);
	wpool_group *chain = start_group(pool, &options);
	options.max_running = model_choose(2);
	wpool_group *group = start_group(pool, &options);
	submit_to(chain, WPOOL_ANY_WORKER, spawn_until_cancelled, NULL);
	model_dawdle();
	submit_to(group, WPOOL_ANY_WORKER, cancel_chain, chain);
	end_group(group);
	model_expect(wpool_group_destroy(chain) == 0);
	end_pool(pool);
}

struct raising {
	struct meeting held;
	char lock; /* the worker waits for it, and then sees all that was queued meanwhile */
	struct job needed[2], urgent;
};

static int hold_worker(wpool_context *context, void *arg)
{
	struct raising *raising = arg;
	attend(context, &raising->held);
	model_lock(&raising->lock);
	model_unlock(&raising->lock);
	return 0;
}

static int expect_urgent_work_done(wpool_context *context, void *raising)
{
	(void)context;
	jobs_expect_done(&((struct raising *)raising)->urgent, 1);
	return 0;
}

static void *open_gate(void *promise)
{
	model_dawdle();
	model_expect(wpool_promise_complete(promise, 0) == 0);
	return NULL;
}

/* The first of a chain becomes ready while it is raised. Either way it overtakes an older task. */
MODEL_SCENARIO(order_raises_what_an_urgent_future_needs, 2000)
{
	struct raising raising = {.held = {.size = 2}};
	wpool *pool = start_pool(choose_options_or_static(1));
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	wpool_group *normal = start_group(pool, &options);
	options.priority = WPOOL_PRIORITY_HIGH;
	wpool_group *high = start_group(pool, &options);
	model_lock(&raising.lock);
	submit_to(normal, WPOOL_ANY_WORKER, hold_worker, &raising);
	attend(NULL, &raising.held);
	submit_to(normal, WPOOL_ANY_WORKER, expect_urgent_work_done, &raising);
	wpool_future *chain[3];
	model_expect(wpool_promise_create(&chain[0], normal) == 0);
	for (int i = 0; i < 2; i++)
		model_expect(wpool_async(&chain[i + 1], normal, job_task,
					 job_prepare(&raising.needed[i]), &chain[i], 1) == 0);
	unsigned opener = model_start(open_gate, chain[0]);
	model_dawdle();
	model_expect(
		wpool_async(NULL, high, job_task, job_prepare(&raising.urgent), &chain[2], 1) == 0);
	model_join(opener);
	model_unlock(&raising.lock);
	for (int i = 0; i < 3; i++)
		wpool_future_release(chain[i]);
	end_group(high);
	end_group(normal);
	jobs_expect_done(raising.needed, 2);
	end_pool(pool);
}
