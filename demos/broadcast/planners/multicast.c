/* Broadcast within a part of the network, and then drop what leads to no receiver. */
#include "broadcast/planners/multicast.h"

#include <stdlib.h>

#include "broadcast/bound.h"
#include "broadcast/paths.h"
#include "broadcast/planners/anneal.h"
#include "broadcast/planners/relaxation.h"
#include "broadcast/planners/tree.h"
#include "common/alloc.h"

enum part {
	RECEIVERS_ALONE,
	SHORTEST_PATHS, /* the receivers, and the relays on the shortest path to each */
	ALL_IN_REACH,
	PARTS
};

/* The caller frees the result, which marks the nodes of the part that the root can reach in it. */
static bool *nodes_of(const struct network *network, enum part part)
{
	bool *allowed = xmalloc((size_t)network->nodes, sizeof *allowed);
	struct path *paths = part == SHORTEST_PATHS ? shortest_paths(network) : NULL;

	for (int node = 0; node < network->nodes; node++)
		allowed[node] = part == ALL_IN_REACH || needs_message(network, node);
	for (int node = 0; paths && node < network->nodes; node++)
		for (int at = paths[node].previous; allowed[node] && at != NO_NODE && !allowed[at];
		     at = paths[at].previous)
			allowed[at] = true;
	bool *reached = reachable_nodes(network, network->root, allowed);

	free(allowed);
	free(paths);
	return reached;
}

/* Without what leads to no receiver, and in the best order. */
static struct schedule pruned(const struct network *network, struct schedule schedule)
{
	struct tree tree = tree_from_schedule(network, &schedule);

	schedule_free(&schedule);
	schedule = tree_schedule(&tree);
	tree_free(&tree);
	return schedule;
}

/* `best` may be zeroed, for none yet. */
static void keep_better(struct schedule *best, struct schedule other)
{
	*best = best->transfers ? schedule_best((struct schedule[]){*best, other}, 2) : other;
}

/* A prepared network of the nodes that are listed, in which all need the message. */
static struct network part_of(const struct network *whole, const int *nodes, int count)
{
	struct network part = network_new(count);

	for (int from = 0; from < count; from++) {
		if (nodes[from] == whole->root)
			part.root = from;
		for (int to = 0; to < count; to++)
			set_link_cost(&part, from, to, link_cost(whole, nodes[from], nodes[to]));
	}
	network_prepare(&part);
	return part;
}

/* Try the algorithms from `first` to `last` in a part, if it reaches all receivers. */
static void try_part(const struct planning *planning, enum part part, enum algorithm_id first,
		     enum algorithm_id last, struct schedule *best)
{
	const struct network *whole = planning->network;
	bool *reached = nodes_of(whole, part),
	     reaches_all = first_missed(whole, reached) == NO_NODE;
	int *nodes = xmalloc((size_t)whole->nodes, sizeof *nodes), count = 0;

	for (int node = 0; node < whole->nodes; node++)
		if (reached[node])
			nodes[count++] = node;
	bool is_copy = reaches_all && count < whole->nodes;
	struct network network = is_copy ? part_of(whole, nodes, count) : *whole;
	struct planning within = *planning;

	network.is_relay = NULL;
	within.network = &network;
	for (enum algorithm_id id = first; reaches_all && id <= last; id++) {
		struct schedule found = algorithms[id].plan(&within),
				schedule = schedule_new(whole);

		for (int i = 0; i < found.count; i++)
			schedule_add(&schedule, whole, nodes[found.transfers[i].from],
				     nodes[found.transfers[i].to]);
		schedule_free(&found);
		keep_better(best, pruned(whole, schedule));
	}
	if (is_copy)
		network_free(&network);
	free(nodes);
	free(reached);
}

static struct schedule plan_auto_multicast(const struct planning *planning)
{
	const struct network *network = planning->network;
	enum algorithm_id last = network->nodes <= REFINED_QUICK_NODES ? REFINED : IMPROVED;
	int64_t bound = lower_bound(network);
	struct schedule best = {.completion = NEVER};

	if (relaxation_is_quick(network)) {
		struct relaxation *relaxation = relaxation_solve(planning);

		if (relaxation_bound(relaxation, network->root) > bound)
			bound = relaxation_bound(relaxation, network->root);
		best = pruned(network, relaxation_schedule(relaxation));
		relaxation_free(relaxation);
	}
	for (enum part part = 0; part < PARTS && best.completion > bound; part++)
		try_part(planning, part, FEF, last, &best);
	if (best.completion > bound)
		try_part(planning, RECEIVERS_ALONE, AUTO, AUTO, &best);
	if (best.completion > bound)
		keep_better(&best, anneal(planning, &best));
	best.proven_bound = bound;
	return best;
}

struct schedule plan_multicast(const struct planning *planning, enum algorithm_id algorithm)
{
	struct schedule best = {0};

	if (algorithm == AUTO)
		return plan_auto_multicast(planning);
	for (enum part part = 0; part < PARTS; part++)
		try_part(planning, part, algorithm, algorithm, &best);
	return best;
}
