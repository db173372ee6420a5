#include "broadcast/planners/relaxation.h"

#include <math.h>
#include <stdlib.h>

#include "broadcast/planners/stage.h"
#include "common/alloc.h"

#define QUICK_STEPS 1e9

/* Bit k is the k-th receiver. */
typedef uint32_t receiver_set;

/* How a node best serves a set: it sends to `next`, which takes over `part`. */
struct way {
	int64_t time;
	int next;
	receiver_set part;
};

struct relaxation {
	const struct network *network;
	receiver_set all, present;
	receiver_set *bit_of; /* each node's; 0 for a relay */
	struct way *ways;     /* a row of nodes for each set */
};

bool relaxation_is_quick(const struct network *network)
{
	return pow(3, count_receivers(network)) * network->nodes * network->nodes <= QUICK_STEPS;
}

static struct way *ways_to(const struct relaxation *relaxation, receiver_set set)
{
	return &relaxation->ways[(size_t)set * (size_t)relaxation->network->nodes];
}

/* The best way in which the node keeps some of the set for itself. */
static struct way best_split(const struct relaxation *relaxation, int node, receiver_set set)
{
	const struct network *network = relaxation->network;
	struct way best = {.time = NEVER};

	for (receiver_set part = (set - 1) & set; part; part = (part - 1) & set) {
		const struct way *onward = ways_to(relaxation, part);
		int64_t kept = ways_to(relaxation, set ^ part)[node].time;

		for (const uint16_t *next = receivers_by_cost(network, node);; next++) {
			int64_t cost = link_cost(network, node, *next), given = onward[*next].time;

			if (cost >= best.time - kept)
				break;
			if (cost + given < best.time)
				best = (struct way){cost + (given > kept ? given : kept), *next,
						    part};
		}
	}
	return best;
}

static int split_at_nodes(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct relaxation *relaxation = arg;
	receiver_set set = relaxation->present;

	(void)at;
	for (int node = (int)span->begin; node < span->end; node++) {
		receiver_set others = set & ~relaxation->bit_of[node];

		ways_to(relaxation, set)[node] = others == set ? best_split(relaxation, node, set)
							       : ways_to(relaxation, others)[node];
	}
	return 0;
}

/* A node may also hand the whole set on. That is a shortest path, by Dijkstra's method. */
static void hand_on(const struct relaxation *relaxation, receiver_set set)
{
	const struct network *network = relaxation->network;
	struct way *ways = ways_to(relaxation, set);
	int *unsettled = xmalloc((size_t)network->nodes, sizeof *unsettled);

	for (int node = 0; node < network->nodes; node++)
		unsettled[node] = node;
	for (int count = network->nodes; count > 0;) {
		int nearest = 0;

		for (int i = 1; i < count; i++)
			if (ways[unsettled[i]].time < ways[unsettled[nearest]].time)
				nearest = i;
		int next = unsettled[nearest];

		if (ways[next].time == NEVER)
			break;
		unsettled[nearest] = unsettled[--count];
		for (int i = 0; i < count; i++) {
			int64_t time = ways[next].time + link_cost(network, unsettled[i], next);

			if (time < ways[unsettled[i]].time)
				ways[unsettled[i]] = (struct way){time, next, set};
		}
	}
	free(unsettled);
}

struct relaxation *relaxation_solve(const struct planning *planning)
{
	const struct network *network = planning->network;
	struct relaxation *relaxation = xcalloc(1, sizeof *relaxation);

	relaxation->network = network;
	relaxation->bit_of = xcalloc((size_t)network->nodes, sizeof(receiver_set));
	for (int node = 0; node < network->nodes; node++) {
		if (node != network->root && needs_message(network, node))
			relaxation->bit_of[node] = relaxation->all + 1;
		relaxation->all |= relaxation->bit_of[node];
	}
	relaxation->ways =
		xcalloc(((size_t)relaxation->all + 1) * (size_t)network->nodes, sizeof(struct way));
	stage_begin(planning, "choosing relays", relaxation->all);
	while (relaxation->present++ < relaxation->all) {
		must(wpool_for(planning->pool, 0, network->nodes, 0, split_at_nodes, relaxation),
		     "choose relays");
		hand_on(relaxation, relaxation->present);
		stage_advance(planning, 1);
	}
	stage_end(planning);
	return relaxation;
}

void relaxation_free(struct relaxation *relaxation)
{
	free(relaxation->bit_of);
	free(relaxation->ways);
	free(relaxation);
}

int64_t relaxation_bound(const struct relaxation *relaxation, int root)
{
	return ways_to(relaxation, relaxation->all)[root].time;
}

static void add_transfers(const struct relaxation *relaxation, int node, receiver_set set,
			  bool *informed, struct schedule *schedule)
{
	for (set &= ~relaxation->bit_of[node]; set;) {
		struct way way = ways_to(relaxation, set)[node];

		if (!informed[way.next])
			schedule_add(schedule, relaxation->network, node, way.next);
		informed[way.next] = true;
		add_transfers(relaxation, way.next, way.part, informed, schedule);
		set ^= way.part;
	}
}

struct schedule relaxation_schedule(const struct relaxation *relaxation)
{
	const struct network *network = relaxation->network;
	struct schedule schedule = schedule_new(network);
	bool *informed = xcalloc((size_t)network->nodes, sizeof *informed);

	informed[network->root] = true;
	add_transfers(relaxation, network->root, relaxation->all, informed, &schedule);
	free(informed);
	return schedule;
}
