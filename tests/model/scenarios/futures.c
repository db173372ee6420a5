/* Futures and promises: each ends once, after its prerequisites, and each wait for one ends. */
#include "graph.h"
#include "meeting.h"

static const wpool_group_options defaults = WPOOL_GROUP_OPTIONS_INIT;

static int add_nodes(wpool_context *context, void *graph)
{
	(void)context;
	model_expect(graph_add_nodes(graph) == NODES);
	return 0;
}

/* An edge is linked while its prerequisite ends, well or badly. A node may be cancelled, too. */
MODEL_SCENARIO(future_edges_race_with_ends, 6000)
{
	wpool_group_options options = defaults;
	options.keep_going = true;
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(2)));
	struct graph graph = {.group = start_graph_group(pool, options)};
	graph.nodes[model_choose(NODES)].result = (int)model_choose(2);
	if (model_choose(3)) {
		add_nodes(NULL, &graph);
	} else {
		wpool_future *maker;
		model_expect(wpool_async(&maker, graph.group, add_nodes, &graph, NULL, 0) == 0);
		model_expect(wpool_future_wait(maker) == 0);
		wpool_future_release(maker);
	}
	struct node *cancelled = model_choose(2) ? &graph.nodes[model_choose(NODES)] : NULL;
	bool never_runs = cancelled && wpool_future_cancel(cancelled->future);
	graph_end(&graph, NODES);
	for (const struct node *node = graph.nodes; node < graph.nodes + NODES; node++) {
		bool runs = !(node == cancelled && never_runs);
		for (unsigned i = 0; i < node->after_count; i++)
			runs &= node->after[i]->runs == 1 && node->after[i]->result == 0;
		model_expect(node->runs == runs);
	}
	model_expect(wpool_group_destroy(graph.group) == 0);
	end_pool(pool);
}

static void *cancel_group(void *group)
{
	model_dawdle();
	wpool_group_cancel(group);
	return NULL;
}

/* Nobody completes the promise, so all ends only if the cancel finds each future, or it the cancel.
 */
MODEL_SCENARIO(futures_race_with_their_groups_cancel, 8000)
{
	wpool *pool = start_pool(choose_options_or_static(1));
	struct graph graph = {.group = start_graph_group(pool, defaults)};
	wpool_group *other = start_group(pool, NULL);
	unsigned canceller = model_start(cancel_group, graph.group);
	int error = wpool_promise_create(&graph.gate, model_choose(2) ? graph.group : other);
	model_expect(!error || error == -ECANCELED);
	unsigned count = error ? 0 : graph_add_nodes(&graph);
	model_join(canceller);
	model_expect(wpool_group_wait(graph.group) == -ECANCELED);
	graph_end(&graph, count);
	wpool_future_release(graph.gate);
	model_expect(wpool_group_destroy(graph.group) == 0);
	end_group(other);
	end_pool(pool);
}

struct waiting {
	struct graph graph;
	struct meeting all_started;
};

static int wait_for_a_node(wpool_context *context, void *arg)
{
	struct waiting *waiting = arg;
	attend(context, &waiting->all_started);
	const struct node *node = &waiting->graph.nodes[NODES - 1 - model_choose(2)];
	if (waiting->graph.group && model_choose(3) == 0)
		model_expect(wpool_group_wait(waiting->graph.group) == 0);
	node_expect_ended(node, wpool_future_wait(node->future));
	return 0;
}

/*
 * The promise holds the graph back until the waiters may be asleep. Often every worker is a waiter,
 * so each future that becomes ready must be offered to one that needs it.
 */
MODEL_SCENARIO(future_waiters_run_what_they_need, 10000)
{
	unsigned waiters = 1 + model_choose(2);
	wpool_group_options options = defaults;
	options.joinable = model_choose(2);
	wpool *pool = start_pool(choose_options(waiters + (model_choose(3) == 0)));
	wpool_group *group = start_graph_group(pool, options), *tasks = start_group(pool, NULL);
	struct waiting waiting = {{.group = group}, {.size = waiters + 1}};
	struct graph *graph = &waiting.graph;
	model_expect(wpool_promise_create(&graph->gate, tasks) == 0);
	add_nodes(NULL, graph);
	if (!options.joinable)
		graph->group = NULL;
	for (unsigned i = 0; i < waiters; i++)
		submit_to(tasks, WPOOL_ANY_WORKER, wait_for_a_node, &waiting);
	attend(NULL, &waiting.all_started);
	model_dawdle();
	if (model_choose(4) == 0)
		wpool_future_cancel(graph->nodes[model_choose(NODES)].future);
	model_expect(wpool_promise_complete(graph->gate, 0) == 0);
	wpool_future_release(graph->gate);
	end_group(tasks);
	graph_end(graph, NODES);
	end_group(group);
	end_pool(pool);
}

static int build_and_wait(wpool_context *context, void *graph)
{
	add_nodes(context, graph);
	graph_end(graph, NODES);
	return 0;
}

/* The waiter claims futures while other workers take them from its deque, or go on to them. */
MODEL_SCENARIO(future_is_claimed_once, 5000)
{
	wpool *pool = start_pool(choose_options_or_static(1 + model_choose(3)));
	struct graph graph = {.group = start_graph_group(pool, defaults)};
	submit_to(graph.group, WPOOL_ANY_WORKER, build_and_wait, &graph);
	end_group(graph.group);
	end_pool(pool);
}

struct reply {
	wpool_future *promise;
	struct job job;
	int completed, awaited; /* the results of those calls */
};

static void *complete(void *arg)
{
	struct reply *reply = arg;
	model_dawdle();
	job_run(&reply->job);
	reply->completed = wpool_promise_complete(reply->promise, 0);
	return NULL;
}

MODEL_SCENARIO(promise_is_completed_or_cancelled, 6000)
{
	struct reply reply = {0};
	wpool *pool = start_pool(choose_options(1));
	wpool_group *group = start_group(pool, NULL);
	job_prepare(&reply.job);
	model_expect(wpool_promise_create(&reply.promise, group) == 0);
	unsigned completer = model_start(complete, &reply);
	model_dawdle();
	bool cancelled = model_choose(2) && wpool_future_cancel(reply.promise);
	model_expect(wpool_future_wait(reply.promise) == (cancelled ? -ECANCELED : 0));
	if (!cancelled)
		jobs_expect_done(&reply.job, 1);
	end_group(group);
	model_join(completer);
	model_expect(reply.completed == (cancelled ? -ECANCELED : 0));
	end_pool(pool);
	wpool_future_release(reply.promise);
}

static int await_reply(wpool_context *context, void *arg)
{
	struct reply *reply = arg;
	(void)context;
	reply->awaited = wpool_future_wait(reply->promise);
	return 0;
}

static int complete_as_task(wpool_context *context, void *reply)
{
	(void)context;
	complete(reply);
	return 0;
}

/* The task that completes the promise, if there is one, needs a second worker or a spare. */
MODEL_SCENARIO(promise_is_cancelled_only_once_no_task_can_go_on, 6000)
{
	struct reply reply = {0};
	wpool_options options = choose_options(1 + model_choose(2));
	options.spare_workers = 2 - options.workers;
	wpool *pool = start_pool(options);
	wpool_group *group = start_group(pool, NULL);
	bool is_completed = model_choose(4);
	job_prepare(&reply.job);
	model_expect(wpool_promise_create(&reply.promise, group) == 0);
	submit_to(group, WPOOL_ANY_WORKER, await_reply, &reply);
	if (is_completed)
		submit_to(group, WPOOL_ANY_WORKER, complete_as_task, &reply);
	end_pool(pool);
	model_expect(reply.completed == 0 && reply.awaited == (is_completed ? 0 : -ECANCELED));
	wpool_future_release(reply.promise);
	end_group(group);
}
