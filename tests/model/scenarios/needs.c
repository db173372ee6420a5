/* Workers that wait for futures: needs that are shared or taken over, and deferred discards. */
#include "graph.h"
#include "meeting.h"

#include "os/clock.h"

struct polling {
	struct graph graph;
	bool is_joinable;
	struct meeting all_started, all_done;
};

static int poll_and_wait(wpool_context *context, void *arg)
{
	struct polling *polling = arg;
	struct graph *graph = &polling->graph;
	attend(context, &polling->all_started);
	for (unsigned polls = model_choose(3); polls > 0; polls--) {
		int64_t timeout = (1 + model_choose(200)) * WP_MICROSECOND;
		const struct node *node = &graph->nodes[NODES - 1 - model_choose(2)];
		int status, error;
		if (polling->is_joinable && model_choose(2))
			error = wpool_group_wait_for(graph->group, timeout, NULL);
		else if ((error = wpool_future_wait_for(node->future, timeout, &status)) == 0)
			node_expect_ended(node, status);
		model_expect(error == 0 || error == -ETIMEDOUT);
	}
	const struct node *last = &graph->nodes[NODES - 1];
	if (model_choose(3))
		node_expect_ended(last, wpool_future_wait(last->future));
	return 0;
}

static int poll_and_hold_worker(wpool_context *context, void *arg)
{
	poll_and_wait(context, arg);
	return attend(context, &((struct polling *)arg)->all_done);
}

/* No worker is free, so a waiter that times out must leave its share of the work to the other. */
MODEL_SCENARIO(need_outlasts_waiters_that_time_out, 3000)
{
	wpool_group_options options = choose_group_options();
	options.keep_going = true;
	wpool *pool = start_pool(choose_options(2));
	wpool_group *tasks = start_group(pool, NULL);
	struct polling polling = {{.group = start_graph_group(pool, options)},
				  options.joinable,
				  {.size = 3},
				  {.size = 2}};
	struct graph *graph = &polling.graph;
	graph->nodes[model_choose(NODES)].result = model_choose(3) == 0;
	model_expect(wpool_promise_create(&graph->gate, tasks) == 0);
	model_expect(graph_add_nodes(graph) == NODES);
	for (int i = 0; i < 2; i++)
		submit_to(tasks, WPOOL_ANY_WORKER, poll_and_hold_worker, &polling);
	attend(NULL, &polling.all_started);
	for (unsigned i = model_choose(8); i > 0; i--)
		model_dawdle();
	model_expect(wpool_promise_complete(graph->gate, 0) == 0);
	wpool_future_release(graph->gate);
	end_group(tasks);
	graph_end(graph, NODES);
	model_expect(wpool_group_destroy(graph->group) == 0);
	end_pool(pool);
}

struct helping {
	wpool_group *group;
	struct meeting all_started, in_futures;
};

static int wait_for_group(wpool_context *context, void *arg)
{
	struct helping *helping = arg;
	attend(context, &helping->all_started);
	return wpool_group_wait(helping->group);
}

/* Both workers wait for the group while futures come to it, and the meeting needs both. */
MODEL_SCENARIO(need_of_a_group_learns_of_new_futures, 2000)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.joinable = true;
	wpool *pool = start_pool(choose_options(2));
	wpool_group *tasks = start_group(pool, NULL);
	struct helping helping = {start_group(pool, &options), {.size = 3}, {.size = 2}};
	wpool_future *gate, *keeps_group_busy;
	model_expect(wpool_promise_create(&gate, tasks) == 0);
	model_expect(wpool_promise_create(&keeps_group_busy, helping.group) == 0);
	for (int i = 0; i < 2; i++)
		submit_to(tasks, WPOOL_ANY_WORKER, wait_for_group, &helping);
	attend(NULL, &helping.all_started);
	for (int i = 0; i < 2; i++) {
		model_dawdle();
		model_expect(wpool_async(NULL, helping.group, attend, &helping.in_futures, &gate,
					 model_choose(4) != 0) == 0);
	}
	model_expect(wpool_promise_complete(gate, 0) == 0);
	wpool_future_release(gate);
	wpool_future_release(keeps_group_busy);
	end_group(tasks);
	end_group(helping.group);
	end_pool(pool);
}

struct failing {
	wpool_group *group;
	struct job needed, unneeded;
};

/* It stands for a mutex that the thread holds. */
static WP_THREAD_LOCAL bool is_in_wait;

static int fail(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	model_dawdle();
	return 1;
}

static void discard_outside_waits(wpool_task_fn *fn, void *job, void *arg)
{
	struct failing *failing = arg;
	model_expect(job == &failing->needed || !is_in_wait);
	model_expect(fn == job_task);
	job_run(job);
}

static int wait_for_failure(wpool_context *context, void *arg)
{
	struct failing *failing = arg;
	wpool_future *gate, *failure, *needed;
	model_expect(wpool_promise_create(&gate, wpool_group_of(context)) == 0);
	model_expect(wpool_async(&failure, failing->group, fail, NULL, &gate, 1) == 0);
	model_expect(wpool_async(&needed, failing->group, job_task, job_prepare(&failing->needed),
				 &failure, 1) == 0);
	model_expect(wpool_async(NULL, failing->group, job_task, job_prepare(&failing->unneeded),
				 model_choose(2) ? &failure : &needed, 1) == 0);
	model_expect(wpool_promise_complete(gate, 0) == 0);
	is_in_wait = true;
	model_expect(wpool_future_wait(needed) == -ECANCELED);
	is_in_wait = false;
	jobs_expect_done(&failing->needed, 1);
	wpool_future_release(gate);
	wpool_future_release(failure);
	wpool_future_release(needed);
	return 0;
}

MODEL_SCENARIO(need_leaves_other_discards_to_a_worker, 2000)
{
	struct failing failing;
	wpool_group_options options = choose_group_options();
	options.keep_going = model_choose(2);
	options.on_discard = discard_outside_waits;
	options.discard_arg = &failing;
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	wpool_group *tasks = start_group(pool, NULL);
	failing.group = start_group(pool, &options);
	submit_to(tasks, WPOOL_ANY_WORKER, wait_for_failure, &failing);
	end_group(tasks);
	model_expect(wpool_group_wait(failing.group) == 1);
	jobs_expect_done(&failing.unneeded, 1);
	model_expect(wpool_group_destroy(failing.group) == 0);
	end_pool(pool);
}
