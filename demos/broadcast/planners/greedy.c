#include "broadcast/planners/greedy.h"

#include <stdlib.h>

#include "broadcast/heap.h"
#include "common/alloc.h"

/* A link to a waiting node, as a position in its sender's receivers_by_cost(). */
struct onward {
	int rank, to;
	int64_t cost; /* NO_LINK when the sender has run out */
};

/*
 * The offers made to a waiting node, each the time at which a sender could reach it. A sender only
 * gets busier, so an old offer errs on the early side, and is corrected only when it seems to win.
 */
struct offers {
	struct timed best;
	int64_t best_cost;
	int senders_seen; /* how many of the informed nodes have been put in the heap */
	struct heap heap;
};

struct greedy {
	const struct network *network;
	enum greedy_rule rule;
	struct schedule schedule;
	bool *informed;
	struct offers *offers;
	struct onward *cheapest, *second_cheapest;
};

struct link {
	int from, to;
};

static int nth_informed(const struct greedy *greedy, int nth)
{
	return nth ? greedy->schedule.transfers[nth - 1].to : greedy->network->root;
}

static struct timed offer_of(const struct greedy *greedy, int from, int64_t cost)
{
	int64_t start = greedy->rule == FASTEST_EDGE ? 0 : greedy->schedule.free_at[from];

	return (struct timed){start + cost, from};
}

static void inform(struct greedy *greedy, int node)
{
	greedy->informed[node] = true;
	free(greedy->offers[node].heap.entries);
	for (int to = 0; to < greedy->network->nodes; to++) {
		struct offers *offers = &greedy->offers[to];
		int64_t cost = link_cost(greedy->network, node, to);
		struct timed offer = offer_of(greedy, node, cost);

		if (cost != NO_LINK && comes_before(offer, offers->best)) {
			offers->best = offer;
			offers->best_cost = cost;
		}
	}
}

static void correct_best_offer(struct greedy *greedy, int to)
{
	struct offers *offers = &greedy->offers[to];

	if (offer_of(greedy, offers->best.id, offers->best_cost).time == offers->best.time)
		return;
	while (offers->senders_seen <= greedy->schedule.count) {
		int from = nth_informed(greedy, offers->senders_seen++);
		int64_t cost = link_cost(greedy->network, from, to);

		if (cost != NO_LINK)
			heap_push(&offers->heap, offer_of(greedy, from, cost));
	}
	for (;;) {
		struct timed first = offers->heap.entries[0];

		offers->best_cost = link_cost(greedy->network, first.id, to);
		offers->best = offer_of(greedy, first.id, offers->best_cost);
		if (offers->best.time == first.time)
			return;
		heap_replace_first(&offers->heap, offers->best);
	}
}

/* Move on, never back, to the first waiting receiver from `least_rank` on. */
static void advance(const struct greedy *greedy, int from, struct onward *link, int least_rank)
{
	const uint16_t *receivers = receivers_by_cost(greedy->network, from);

	while (link->cost != NO_LINK && (link->rank < least_rank || greedy->informed[link->to])) {
		link->to = receivers[++link->rank];
		link->cost = link_cost(greedy->network, from, link->to);
	}
}

static int64_t cost_onward(struct greedy *greedy, int node)
{
	struct onward *link = &greedy->cheapest[node];

	advance(greedy, node, link, 0);
	return link->cost == NO_LINK ? 0 : link->cost;
}

static struct link best_offer(struct greedy *greedy)
{
	struct timed best = {NEVER, NO_NODE};
	int receiver = NO_NODE;

	for (int to = 0; to < greedy->network->nodes; to++) {
		const struct timed *offer = &greedy->offers[to].best;

		if (greedy->informed[to] || offer->time == NEVER)
			continue;
		int64_t onward = greedy->rule == LOOK_AHEAD ? cost_onward(greedy, to) : 0;

		if (!comes_before((struct timed){offer->time + onward, offer->id}, best))
			continue;
		correct_best_offer(greedy, to);
		struct timed score = {offer->time + onward, offer->id};

		if (comes_before(score, best)) {
			best = score;
			receiver = to;
		}
	}
	return (struct link){best.id, receiver};
}

static struct link largest_gap(struct greedy *greedy)
{
	struct link best = {NO_NODE, NO_NODE};
	int64_t largest = -1;

	for (int from = 0; from < greedy->network->nodes; from++) {
		struct onward *first = &greedy->cheapest[from];
		struct onward *second = &greedy->second_cheapest[from];

		if (!greedy->informed[from])
			continue;
		advance(greedy, from, first, 0);
		if (first->cost == NO_LINK)
			continue;
		advance(greedy, from, second, first->rank + 1);
		int64_t gap = second->cost == NO_LINK ? NEVER : second->cost - first->cost;

		if (gap > largest) {
			largest = gap;
			best = (struct link){from, first->to};
		}
	}
	return best;
}

struct schedule plan_greedy(const struct network *network, enum greedy_rule rule)
{
	size_t nodes = (size_t)network->nodes;
	struct greedy greedy = {
		.network = network,
		.rule = rule,
		.schedule = schedule_new(network),
		.informed = xcalloc(nodes, sizeof(bool)),
		.offers = xcalloc(nodes, sizeof(struct offers)),
		.cheapest = xcalloc(nodes, sizeof(struct onward)),
		.second_cheapest = xcalloc(nodes, sizeof(struct onward)),
	};

	for (size_t node = 0; node < nodes; node++) {
		greedy.offers[node].best.time = NEVER;
		greedy.cheapest[node].rank = greedy.second_cheapest[node].rank = -1;
	}
	inform(&greedy, network->root);
	for (size_t step = 1; step < nodes; step++) {
		bool by_gap = rule == LARGEST_GAP && step > 1 && step < nodes - 1;
		struct link link = by_gap ? largest_gap(&greedy) : best_offer(&greedy);

		schedule_add(&greedy.schedule, network, link.from, link.to);
		inform(&greedy, link.to);
	}
	free(greedy.informed);
	free(greedy.offers);
	free(greedy.cheapest);
	free(greedy.second_cheapest);
	return greedy.schedule;
}
