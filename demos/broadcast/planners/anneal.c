#include "broadcast/planners/anneal.h"

#include <math.h>
#include <stdlib.h>

#include "broadcast/planners/stage.h"
#include "broadcast/planners/tree.h"
#include "common/alloc.h"
#include "common/random.h"

enum {
	RUNS = 4,
	STEPS_PER_LINK = 12000,
	MOST_STEPS = 30000000, /* of one run: about a third of a second */
	STAGES = 100,          /* of cooling */
	SHORTLIST = 12,        /* a change is mostly made along one of this many cheapest links */
	ONE_IN_ANY_LINK = 8, /* and else along any, which matters where many links cost the same */
};

_Static_assert((int)SHORTLIST <= (int)OPTIMUM_QUICK_NODES,
	       "every node has a shortlist of receivers");

/* A run ends this much cooler than it starts. Runs start at different heats, as networks differ. */
#define COOLING 0.1
static const double heats[RUNS] = {1, 2, 0.5, 4};

struct shortlist {
	int count;
	int senders[SHORTLIST]; /* cheapest first */
	int64_t costs[SHORTLIST];
};

struct annealing {
	const struct planning *planning;
	const struct schedule *start;
	struct shortlist *shortlists; /* for each receiver */
	int *members;                 /* the root and the receivers, which every tree has */
	int member_count;
	struct schedule results[RUNS];
};

struct run {
	const struct annealing *annealing;
	struct tree tree, best;
	uint64_t random;
	double energy, temperature;
};

static void shortlist_offer(struct shortlist *list, int sender, int64_t cost)
{
	if (cost == NO_LINK || (list->count == SHORTLIST && cost >= list->costs[SHORTLIST - 1]))
		return;
	int hole = list->count < SHORTLIST ? list->count++ : SHORTLIST - 1;

	for (; hole > 0 && cost < list->costs[hole - 1]; hole--) {
		list->costs[hole] = list->costs[hole - 1];
		list->senders[hole] = list->senders[hole - 1];
	}
	list->costs[hole] = cost;
	list->senders[hole] = sender;
}

/* Row by row, as each step down a column of a large matrix is a cache miss. */
static struct shortlist *make_shortlists(const struct network *network)
{
	struct shortlist *lists = xcalloc((size_t)network->nodes, sizeof *lists);

	for (int from = 0; from < network->nodes; from++)
		for (int to = 0; to < network->nodes; to++)
			shortlist_offer(&lists[to], from, link_cost(network, from, to));
	return lists;
}

/* Most changes leave the completion time alone; the mean end shows which of them make room. */
static double energy_of(const struct run *run)
{
	struct merit merit = tree_merit(&run->tree);

	return (double)merit.completion + (double)merit.end_sum / run->annealing->member_count;
}

/* Metropolis's rule, for a change just made. */
static bool keeps_change(struct run *run)
{
	double energy = energy_of(run), rise = energy - run->energy;

	if (rise > 0 && random_unit(&run->random) >= exp(-rise / run->temperature))
		return false;
	run->energy = energy;
	if (is_better(tree_merit(&run->tree), tree_merit(&run->best)))
		tree_copy(&run->best, &run->tree);
	return true;
}

static int any_node(struct run *run)
{
	return (int)random_below(&run->random, (uint64_t)run->tree.network->nodes);
}

/* Relays in the tree are found by way of the receivers below them. */
static int any_tree_node(struct run *run)
{
	const struct annealing *annealing = run->annealing;
	const struct network *network = run->tree.network;
	int node =
		annealing->members[random_below(&run->random, (uint64_t)annealing->member_count)];

	while (node != network->root && !needs_message(network, tree_parent(&run->tree, node)) &&
	       random_below(&run->random, 2))
		node = tree_parent(&run->tree, node);
	return node;
}

static bool takes_any_link(struct run *run)
{
	return random_below(&run->random, ONE_IN_ANY_LINK) == 0;
}

/* Below count, and more often low. */
static int low_rank(struct run *run, int count)
{
	double first = random_unit(&run->random), second = random_unit(&run->random);

	return (int)(first * second * count);
}

static int likely_sender(struct run *run, int node)
{
	const struct shortlist *list = &run->annealing->shortlists[node];

	return takes_any_link(run) ? any_node(run) : list->senders[low_rank(run, list->count)];
}

static int likely_receiver(struct run *run, int node)
{
	const uint16_t *receivers = receivers_by_cost(run->tree.network, node);

	return takes_any_link(run) ? any_node(run) : receivers[low_rank(run, SHORTLIST)];
}

static void try_parent(struct run *run, int node, int parent)
{
	int old_parent = tree_parent(&run->tree, node);

	if (parent != old_parent && tree_move(&run->tree, node, parent) && !keeps_change(run))
		tree_move(&run->tree, node, old_parent);
	tree_trim(&run->tree, old_parent);
}

static void try_exchange(struct run *run, int node, int other)
{
	if (other != node && other != run->tree.network->root &&
	    tree_exchange(&run->tree, node, other) && !keeps_change(run))
		tree_exchange(&run->tree, node, other);
	tree_trim(&run->tree, node);
	tree_trim(&run->tree, other);
}

/* Send to the node through a relay that is near it, or near its new sender. */
static void try_relay(struct run *run, int node)
{
	int sender =
		random_below(&run->random, 2) ? tree_parent(&run->tree, node) : any_tree_node(run);
	int relay = random_below(&run->random, 2) ? likely_sender(run, node)
						  : likely_receiver(run, sender);

	if (tree_has(&run->tree, relay) || tree_move(&run->tree, relay, sender))
		try_parent(run, node, relay);
	tree_trim(&run->tree, relay);
}

/* The cheapest links of a node mostly lead out of a multicast's tree, so it has other choices. */
static void try_multicast_change(struct run *run, int node)
{
	switch (random_below(&run->random, 4)) {
	case 0:
		try_parent(run, node, any_tree_node(run));
		break;
	case 1:
		try_exchange(run, node, any_tree_node(run));
		break;
	case 2:
		try_exchange(run, node,
			     likely_receiver(run, random_below(&run->random, 2)
							  ? node
							  : tree_parent(&run->tree, node)));
		break;
	default:
		try_relay(run, node);
	}
}

static void try_change(struct run *run)
{
	int node = any_tree_node(run);

	run->tree.steps++;
	if (node == run->tree.network->root)
		return;
	if (run->tree.network->is_relay)
		try_multicast_change(run, node);
	else if (random_below(&run->random, 2))
		try_parent(run, node, likely_sender(run, node));
	else
		try_exchange(run, node, likely_receiver(run, tree_parent(&run->tree, node)));
}

/* Fitted on random matrices of 20 to 1,000 nodes: in a larger tree, one change counts for less. */
static double first_temperature(int64_t completion, int nodes)
{
	return (double)completion * 0.7 / (nodes * sqrt(nodes));
}

static struct schedule anneal_once(const struct annealing *annealing, int index)
{
	const struct planning *planning = annealing->planning;
	const struct network *network = planning->network;
	uint64_t steps = (uint64_t)network->nodes * (uint64_t)network->nodes * STEPS_PER_LINK;
	double hottest = heats[index] *
			 first_temperature(annealing->start->completion, annealing->member_count);
	struct run run = {
		.annealing = annealing,
		.tree = tree_from_schedule(network, annealing->start),
		.best = tree_from_schedule(network, annealing->start),
		.random = random_stream(planning->seed, (uint64_t)index),
	};

	steps = steps < MOST_STEPS ? steps : MOST_STEPS;
	run.energy = energy_of(&run);
	for (unsigned stage = 1; stage <= STAGES; stage++) {
		run.temperature = hottest * pow(COOLING, (double)stage / STAGES);
		while (run.tree.steps < steps * stage / STAGES)
			try_change(&run);
		stage_advance(planning, 1);
	}
	struct schedule result = tree_schedule(&run.best);

	tree_free(&run.tree);
	tree_free(&run.best);
	return result;
}

static int anneal_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct annealing *annealing = arg;

	(void)at;
	for (int64_t index = span->begin; index < span->end; index++)
		annealing->results[index] = anneal_once(annealing, (int)index);
	return 0;
}

struct schedule anneal(const struct planning *planning, const struct schedule *start)
{
	const struct network *network = planning->network;
	struct annealing annealing = {
		.planning = planning,
		.start = start,
		.shortlists = make_shortlists(network),
		.members = xmalloc((size_t)network->nodes, sizeof(int)),
	};

	for (int node = 0; node < network->nodes; node++)
		if (node == network->root || needs_message(network, node))
			annealing.members[annealing.member_count++] = node;
	stage_begin(planning, "annealing", (uint64_t)RUNS * STAGES);
	must(wpool_for(planning->pool, 0, RUNS, 1, anneal_span, &annealing), "anneal");
	stage_end(planning);
	free(annealing.shortlists);
	free(annealing.members);
	return schedule_best(annealing.results, RUNS);
}
