#include "graph.h"

static int run_node(wpool_context *context, void *arg)
{
	struct node *node = arg;
	(void)context;
	for (unsigned i = 0; i < node->after_count; i++)
		model_expect(node->after[i]->runs == 1 && node->after[i]->result == 0);
	model_dawdle();
	node->runs++;
	return node->result;
}

static void discard_node(wpool_task_fn *fn, void *node, void *unused)
{
	(void)unused;
	model_expect(fn == run_node);
	((struct node *)node)->discards++;
}

wpool_group *start_graph_group(wpool *pool, wpool_group_options options)
{
	options.on_discard = discard_node;
	return start_group(pool, &options);
}

static int add_node(struct graph *graph, struct node *node)
{
	wpool_future *after[NODES] = {graph->gate};
	for (struct node *earlier = graph->nodes; earlier < node; earlier++) {
		if (model_choose(3) == 0)
			continue;
		after[node->after_count] = earlier->future;
		node->after[node->after_count++] = earlier;
	}
	size_t count = node->after_count > 0 ? node->after_count : graph->gate != NULL;
	return wpool_async(&node->future, graph->group, run_node, node, after, count);
}

unsigned graph_add_nodes(struct graph *graph)
{
	for (unsigned i = 0; i < NODES; i++) {
		model_dawdle();
		int error = add_node(graph, &graph->nodes[i]);
		model_expect(!error || error == -ECANCELED);
		if (error)
			return i;
	}
	return NODES;
}

void node_expect_ended(const struct node *node, int status)
{
	model_expect(node->runs + node->discards == 1);
	model_expect(status == (node->runs ? node->result : -ECANCELED));
}

void graph_end(struct graph *graph, unsigned count)
{
	while (count-- > 0) {
		struct node *node = &graph->nodes[count];
		node_expect_ended(node, wpool_future_wait(node->future));
		wpool_future_release(node->future);
	}
}
