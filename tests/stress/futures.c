/* Who builds a graph of futures, and how its end is awaited. */
#include "activities.h"
#include "graph.h"
#include "host.h"
#include "lineage.h"

enum {
	NESTED_BITS = 7
};

static unsigned choose_size_bits(void)
{
	return present_work                   ? NESTED_BITS
	       : trial.size_bits < GRAPH_BITS ? trial.size_bits
					      : GRAPH_BITS;
}

static void await_some_nodes(struct graph *graph, bool for_ever, uint64_t *random)
{
	for (uint32_t left = random_size(random, 2) - 1; left > 0; left--) {
		const struct node *node =
			&graph->nodes[graph->count - 1 -
				      (random_size(random, GRAPH_BITS) - 1) % graph->count];
		if (node->is_kept && node->accepted)
			graph_await_node(node, for_ever && one_in(random, 2)
						       ? WPOOL_FOREVER
						       : random_size(random, 17) - INT64_C(1));
	}
}

static void build(struct graph *graph, uint64_t *random)
{
	graph_build(graph, random);
	/* A worker's wait could run a task that then waits for one of the open promises. */
	if (!present_work)
		await_some_nodes(graph, false, random);
	graph_close_promises(graph, random);
	await_some_nodes(graph, true, random);
}

static int build_as_task(wpool_context *context, void *arg)
{
	(void)context;
	struct graph *graph = arg;
	struct lineage task = {0};
	lineage_enter_task(&task, false);
	uint64_t random = graph->seed - 1;
	build(graph, &random);
	lineage_leave(NULL);
	return 0;
}

/* A task of one of the graph's groups makes that group's futures from its worker's cache. */
static void have_task_build(struct graph *graph, uint64_t *random)
{
	wpool_future *builder;
	int error = wpool_async(&builder, graph->groups[0].group, build_as_task, graph, NULL, 0);
	if (error) {
		expect(host_caused(error));
		build(graph, random);
		return;
	}
	expect(wpool_future_wait(builder) == 0);
	wpool_future_release(builder);
}

/* The handles outlive their groups. */
static void finish_by_groups(struct graph *graph)
{
	int statuses[MOST_GROUPS] = {0};
	for (unsigned i = 0; i < graph->group_count; i++)
		statuses[i] = graph_await_group(&graph->groups[i]);
	for (unsigned i = 0; i < graph->group_count; i++) {
		graph_check_group(graph, &graph->groups[i], statuses[i]);
		expect(wpool_group_destroy(graph->groups[i].group) == 0);
	}
	graph_settle(graph);
}

/* The last node first, so that a worker has far to go for what it needs. */
static void finish_by_handles(struct graph *graph)
{
	for (unsigned i = 0; i < graph->group_count; i++)
		wpool_group_release(graph->groups[i].group);
	for (uint32_t i = graph->count; i-- > 0;)
		if (graph->nodes[i].accepted)
			graph_await_node(&graph->nodes[i], WPOOL_FOREVER);
	graph_settle(graph);
}

static void run_graph(bool built_by_task, uint64_t *random)
{
	struct graph_rules rules = {.size_bits = choose_size_bits(),
				    .keeps_all_handles = one_in(random, 3)};
	rules.joinable = present_work && !rules.keeps_all_handles;
	rules.may_limit = !present_work && !built_by_task;
	struct graph *graph = graph_plan(&rules, random);
	if (!graph)
		return;
	if (built_by_task)
		have_task_build(graph, random);
	else
		build(graph, random);
	if (rules.keeps_all_handles)
		finish_by_handles(graph);
	else
		finish_by_groups(graph);
}

void use_futures(uint64_t *random)
{
	run_graph(one_in(random, 3), random);
}

void nest_futures(uint64_t *random)
{
	run_graph(false, random);
}

struct graph *leave_promises_open(uint64_t *random)
{
	struct graph *graph =
		graph_plan(&(struct graph_rules){.size_bits = choose_size_bits()}, random);
	if (graph) {
		graph->is_abandoned = true;
		graph_build(graph, random);
	}
	return graph;
}

void settle_after_destroy(struct graph *graph)
{
	finish_by_groups(graph);
}
