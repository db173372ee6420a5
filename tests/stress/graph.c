#include "graph.h"

#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

static wpool_task_fn run_node;

static uint32_t number_of(const struct node *node)
{
	return (uint32_t)(node - node->graph->nodes);
}

static bool needs(const struct node *node, const struct node *other)
{
	return node->needs[number_of(other) / 64] >> number_of(other) % 64 & 1;
}

static void discard(wpool_task_fn *fn, void *node, void *unused)
{
	(void)unused;
	expect(fn == run_node);
	((struct node *)node)->discards++;
}

static bool make_groups(struct graph *graph, const struct graph_rules *rules, bool limited,
			uint64_t *random)
{
	for (unsigned wanted = 1 + (unsigned)random_below(random, MOST_GROUPS); wanted > 0;
	     wanted--) {
		struct graph_group *home = &graph->groups[graph->group_count];
		home->options = (wpool_group_options)WPOOL_GROUP_OPTIONS_INIT;
		home->options.max_queued = limited ? random_size(random, 4) : 0;
		bool raised = one_in(random, 4);
		home->options.priority = (wpool_priority)(raised - one_in(random, 4));
		home->options.keep_going = one_in(random, 2);
		home->options.joinable = rules->joinable || one_in(random, 4);
		home->options.on_discard = discard;
		int error = wpool_group_create(&home->group, trial.pool, &home->options);
		expect(!error || host_caused(error));
		graph->group_count += !error;
	}
	return graph->group_count > 0;
}

/* With a short reach the graph is deep, and with a long one it is wide. */
static void plan_edges(struct node *node, uint32_t reach, uint64_t *random)
{
	uint32_t number = number_of(node);
	node->needs[number / 64] = UINT64_C(1) << number % 64;
	if (number == 0 || node->is_promise || one_in(random, 1 + 256 / reach))
		return;
	node->edge_count = 1 + (unsigned)random_below(random, one_in(random, 4) ? MOST_EDGES : 2);
	for (unsigned i = 0; i < node->edge_count; i++) {
		struct node *before =
			node - 1 - random_below(random, reach < number ? reach : number);
		node->after[i] = before;
		before->last_use = number;
		for (uint32_t word = 0; word <= number / 64; word++)
			node->needs[word] |= before->needs[word];
	}
}

struct graph *graph_plan(const struct graph_rules *rules, uint64_t *random)
{
	uint32_t count = 1 + random_size(random, rules->size_bits) / 2;
	struct graph *graph = zeroed(1, sizeof *graph + count * sizeof(struct node));
	/* A builder that waits for room could not complete the promise that would make room. */
	bool limited = rules->may_limit && one_in(random, 6);
	if (!make_groups(graph, rules, limited, random)) {
		free(graph);
		return NULL;
	}
	graph->count = count;
	graph->may_stop = one_in(random, 3);
	graph->whim_odds = 1 + count / random_size(random, 5);
	graph->seed = random_next(random);
	uint32_t reach = random_size(random, 7), promise_odds = 2 + random_size(random, 7);
	for (struct node *node = graph->nodes; node < graph->nodes + count; node++) {
		node->graph = graph;
		node->home = &graph->groups[random_below(random, graph->group_count)];
		node->is_promise =
			!limited && one_in(random, node == graph->nodes ? 2 : promise_odds);
		node->is_kept = rules->keeps_all_handles || node->is_promise || one_in(random, 2);
		node->status = graph->may_stop && one_in(random, count) ? NODE_FAILURE : 0;
		plan_edges(node, reach, random);
	}
	return graph;
}

static void complete(struct node *promise)
{
	int error = wpool_promise_complete(promise->future, promise->status);
	expect(!error || error == -EALREADY || error == -ECANCELED);
	add_to(&promise->completions, !error);
}

static void cancel(struct node *node)
{
	add_to(wpool_future_cancel(node->future) ? &node->cancels : &node->late_cancels, 1);
}

static void cancel_group(struct graph_group *home)
{
	add_to(&home->cancels, 1);
	wpool_group_cancel(home->group);
}

bool graph_await_node(const struct node *node, int64_t timeout_ns)
{
	struct lineage wait = {present_work, node};
	const struct lineage *outer = lineage_enter(&wait);
	int status, error = wpool_future_wait_for(node->future, timeout_ns, &status);
	lineage_leave(outer);
	if (error) {
		expect(error == -ETIMEDOUT && timeout_ns != WPOOL_FOREVER);
		return false;
	}
	if (node->is_promise)
		expect(status == node->status || status == -ECANCELED);
	else
		expect(node->runs + node->discards == 1 &&
		       status == (node->runs ? node->status : -ECANCELED));
	return true;
}

int graph_await_group(const struct graph_group *home)
{
	struct lineage wait = {present_work, home};
	const struct lineage *outer = lineage_enter(&wait);
	int status = wpool_group_wait(home->group);
	lineage_leave(outer);
	return status;
}

/* One of the nodes before `end` whose handle can be used, or NULL. */
static struct node *pick(struct graph *graph, uint32_t end, uint64_t *random)
{
	uint32_t back = random_size(random, GRAPH_BITS);
	struct node *node = end > 0 ? &graph->nodes[end - 1 - (back - 1) % end] : NULL;
	return node && node->is_kept && node->accepted ? node : NULL;
}

/* Its own future, or one that comes after nothing else, cannot end before this task has. */
static void try_to_wait_for_self(const struct node *node, uint64_t *random)
{
	const struct node *next = node + 1;
	bool by_next = number_of(node) + 1 < node->graph->count && next->edge_count == 1 &&
		       next->after[0] == node && one_in(random, 2);
	/* Pairs with the release in make_node(). */
	wpool_future *future =
		atomic_load_explicit(&(by_next ? next : node)->published, memory_order_acquire);
	if (!future)
		return;
	int status = wpool_future_wait(future);
	expect(status == -EDEADLK || (by_next && status == -ECANCELED));
}

static void follow_whim(wpool_context *context, struct node *node, uint64_t *random)
{
	struct graph *graph = node->graph;
	struct node *earlier = pick(graph, number_of(node), random);
	uint64_t choice = random_below(random, 32);
	if (choice < 4)
		digress(context, random);
	else if (choice < 6)
		try_to_wait_for_self(node, random);
	else if (choice == 6 && graph->may_stop && one_in(random, 2))
		cancel_group(node->home);
	else if (choice < 10 || !earlier)
		stall(random);
	else if (choice < 14 && graph->may_stop)
		cancel(earlier);
	else if (choice < 20 && earlier->is_promise)
		complete(earlier);
	else
		graph_await_node(earlier, one_in(random, 4) ? random_size(random, 17) - INT64_C(1)
							    : WPOOL_FOREVER);
}

static bool is_needed(const struct node *node, const void *awaited)
{
	const struct graph *graph = node->graph;
	for (const struct node *other = node; awaited && other < graph->nodes + graph->count;
	     other++)
		if ((awaited == other || awaited == other->home) && needs(other, node))
			return true;
	return false;
}

static int run_node(wpool_context *context, void *arg)
{
	struct node *node = arg;
	struct lineage task = {0};
	const struct lineage *outer = lineage_enter_task(&task, is_needed(node, lineage_awaited()));
	expect(wpool_group_of(context) == node->home->group);
	for (unsigned i = 0; i < node->edge_count; i++)
		expect(node->after[i]->is_promise || node->after[i]->runs == 1);
	uint64_t random = node->graph->seed + number_of(node);
	if (one_in(&random, node->graph->whim_odds))
		follow_whim(context, node, &random);
	node->runs++;
	lineage_leave(outer);
	return node->status;
}

static int make_future(struct node *node)
{
	wpool_future *after[MOST_EDGES];
	for (unsigned i = 0; i < node->edge_count; i++) {
		if (!node->after[i]->accepted)
			return -ECANCELED;
		after[i] = node->after[i]->future;
	}
	int error = wpool_async(node->is_kept || node->last_use ? &node->future : NULL,
				node->home->group, run_node, node, after, node->edge_count);
	expect(error != -ECANCELED || node->graph->may_stop || host_is_failing());
	return error;
}

static void make_node(struct node *node)
{
	int error = node->is_promise ? wpool_promise_create(&node->future, node->home->group)
				     : make_future(node);
	expect(!error || error == -ECANCELED || host_caused(error));
	node->accepted = !error;
	/* Pairs with the acquire in try_to_wait_for_self(). */
	if (node->accepted && node->is_kept)
		atomic_store_explicit(&node->published, node->future, memory_order_release);
	for (unsigned i = 0; i < node->edge_count; i++) {
		struct node *before = node->after[i];
		if (!before->is_kept && before->last_use == number_of(node)) {
			wpool_future_release(before->future);
			before->future = NULL;
		}
	}
}

void graph_build(struct graph *graph, uint64_t *random)
{
	for (uint32_t i = 0; i < graph->count; i++) {
		make_node(&graph->nodes[i]);
		struct node *node =
			one_in(random, 1 + graph->count / 8) ? pick(graph, i + 1, random) : NULL;
		if (!node)
			continue;
		if (graph->may_stop && one_in(random, 16))
			cancel_group(node->home);
		else if (graph->may_stop && one_in(random, 4))
			cancel(node);
		else if (node->is_promise && one_in(random, 2))
			complete(node);
		else
			stall(random);
	}
}

void graph_close_promises(struct graph *graph, uint64_t *random)
{
	uint64_t first = random_below(random, graph->count);
	for (uint32_t i = 0; i < graph->count; i++) {
		struct node *node = &graph->nodes[(first + i) % graph->count];
		if (!node->is_promise || !node->accepted)
			continue;
		if (one_in(random, 4))
			stall(random);
		if (graph->may_stop && one_in(random, 8))
			cancel(node);
		else
			complete(node);
	}
}

static bool has_run(const struct node *node)
{
	return node->is_promise ? read_count(&node->completions) > 0 : node->runs > 0;
}

static bool has_failure(const struct graph *graph, const struct graph_group *home)
{
	for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
		if (node->home == home && node->status != 0 && has_run(node))
			return true;
	return false;
}

void graph_check_group(const struct graph *graph, const struct graph_group *home, int status)
{
	bool failed = has_failure(graph, home), cancelled = read_count(&home->cancels) > 0;
	expect(status == 0 ? !failed && !cancelled
			   : (status == NODE_FAILURE && failed) ||
				     (status == -ECANCELED && cancelled) || host_caused(status));
}

static bool has_stopped(const struct graph *graph, const struct graph_group *home)
{
	return read_count(&home->cancels) > 0 ||
	       (!home->options.keep_going && has_failure(graph, home));
}

static void check_node(const struct node *node, bool group_stopped)
{
	bool ran = has_run(node), doomed = false;
	for (unsigned i = 0; i < node->edge_count; i++)
		doomed |= !has_run(node->after[i]) || node->after[i]->status != 0;
	if (node->is_promise)
		expect(read_count(&node->completions) <= node->accepted);
	else
		expect(node->runs + node->discards == node->accepted);
	if (ran)
		expect(!doomed && read_count(&node->cancels) == 0);
	else
		expect(doomed || read_count(&node->cancels) > 0 || group_stopped ||
		       host_is_failing() || (node->is_promise && node->graph->is_abandoned));
	expect(ran || read_count(&node->late_cancels) == 0);
	if (node->accepted && node->is_kept) {
		int status;
		expect(wpool_future_wait_for(node->future, 0, &status) == 0);
		expect(status == (ran ? node->status : -ECANCELED));
	}
}

void graph_settle(struct graph *graph)
{
	bool stopped[MOST_GROUPS] = {false};
	for (unsigned i = 0; i < graph->group_count; i++)
		stopped[i] = has_stopped(graph, &graph->groups[i]);
	uint64_t ran = 0;
	for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
		check_node(node, stopped[node->home - graph->groups]);
		wpool_future_release(node->future);
		ran += node->runs;
	}
	add_to(&totals.futures, ran);
	free(graph);
}
