/* Descent from each greedy tree, by moves and exchanges tried in a fixed order. */
#include "broadcast/planner.h"
#include "broadcast/planners/greedy.h"
#include "broadcast/planners/stage.h"
#include "broadcast/planners/tree.h"
#include "common/error.h"

struct refining {
	const struct planning *planning;
	struct schedule results[GREEDY_RULES];
};

/* The time to reach a node if no sender on the way had anything else to do. */
static int64_t path_cost(const struct tree *tree, int node)
{
	int64_t cost = 0;

	for (int at = tree->place_of[node]; at != NO_NODE; at = tree->places[at].parent)
		cost += tree->places[at].cost;
	return cost;
}

static void try_move(struct tree *tree, int node, int parent)
{
	struct merit before = tree_merit(tree);
	int old_parent = tree_parent(tree, node);
	int64_t cost = link_cost(tree->network, parent, node);
	int64_t slack = before.completion - tree->places[tree->place_of[node]].tail;

	if (parent == old_parent || cost > slack || cost + path_cost(tree, parent) > slack)
		return;
	if (tree_move(tree, node, parent) && !is_better(tree_merit(tree), before))
		tree_move(tree, node, old_parent);
}

static void try_exchange(struct tree *tree, int first, int second)
{
	struct merit before = tree_merit(tree);

	if (tree_exchange(tree, first, second) && !is_better(tree_merit(tree), before))
		tree_exchange(tree, first, second);
}

static void descend(struct tree *tree, const struct planning *planning)
{
	const struct network *network = tree->network;
	struct merit before_pass;

	do {
		before_pass = tree_merit(tree);
		for (int node = 0; node < network->nodes; node++) {
			if (node == network->root)
				continue;
			for (int parent = 0; parent < network->nodes; parent++)
				try_move(tree, node, parent);
			for (int other = node + 1; other < network->nodes; other++)
				if (other != network->root)
					try_exchange(tree, node, other);
			stage_advance(planning, 1);
		}
	} while (is_better(tree_merit(tree), before_pass));
}

static int refine_rules(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct refining *refining = arg;
	const struct network *network = refining->planning->network;

	(void)at;
	for (int64_t rule = span->begin; rule < span->end; rule++) {
		struct schedule start = plan_greedy(refining->planning, (enum greedy_rule)rule);
		struct tree tree = tree_from_schedule(network, &start);

		descend(&tree, refining->planning);
		refining->results[rule] = tree_schedule(&tree);
		tree_free(&tree);
		schedule_free(&start);
	}
	return 0;
}

struct schedule plan_refined(const struct planning *planning)
{
	struct refining refining = {.planning = planning};

	stage_begin(planning, "nodes tried in other places", 0);
	must(wpool_for(planning->pool, 0, GREEDY_RULES, 1, refine_rules, &refining),
	     "refine the trees");
	stage_end(planning);
	return schedule_best(refining.results, GREEDY_RULES);
}
