#include "broadcast/planners/greedy.h"

#include <stdlib.h>

#include "broadcast/planners/offers.h"
#include "common/alloc.h"

/* A link to a waiting node, as a position in its sender's receivers_by_cost(). */
struct onward {
	int rank, to;
	int64_t cost; /* NO_LINK when the sender has run out */
};

struct greedy {
	const struct network *network;
	enum greedy_rule rule;
	struct schedule schedule;
	bool *informed;
	struct onward *cheapest, *second_cheapest; /* for each node */
	struct offers offers;                      /* kept for LOOK_AHEAD alone */
};

struct link {
	int from, to;
};

static void inform(struct greedy *greedy, int node)
{
	greedy->informed[node] = true;
	if (greedy->rule == LOOK_AHEAD)
		offers_add_sender(&greedy->offers, node);
}

/* Move on, never back, to the first waiting receiver from `least_rank` on. */
static void advance(const struct greedy *greedy, int from, struct onward *link, int least_rank)
{
	if (link->cost == NO_LINK || (link->rank >= least_rank && !greedy->informed[link->to]))
		return;
	const uint16_t *receivers = receivers_by_cost(greedy->network, from);
	int rank = link->rank > least_rank ? link->rank : least_rank;

	while (rank < greedy->network->nodes - 1 && greedy->informed[receivers[rank]])
		rank++;
	*link = (struct onward){rank, receivers[rank],
				link_cost(greedy->network, from, receivers[rank])};
}

static const struct onward *cheapest_link(struct greedy *greedy, int from)
{
	advance(greedy, from, &greedy->cheapest[from], 0);
	return &greedy->cheapest[from];
}

/* How a rule rates a sender's cheapest link. Less is better. */
static int64_t rating(struct greedy *greedy, enum greedy_rule rule, int from)
{
	const struct onward *first = &greedy->cheapest[from];
	struct onward *second = &greedy->second_cheapest[from];

	if (rule == FASTEST_EDGE)
		return first->cost;
	if (rule == EARLIEST_END)
		return greedy->schedule.free_at[from] + first->cost;
	advance(greedy, from, second, first->rank + 1);
	return second->cost == NO_LINK ? -NEVER : first->cost - second->cost;
}

/* For the three rules by which a sender always takes its cheapest link. */
static struct link best_sender(struct greedy *greedy, enum greedy_rule rule)
{
	struct timed best = {NEVER, NO_NODE};

	for (int nth = 0; nth <= greedy->schedule.count; nth++) {
		int from = nth_informed(&greedy->schedule, nth);

		if (cheapest_link(greedy, from)->cost == NO_LINK)
			continue;
		struct timed rated = {rating(greedy, rule, from), from};

		if (comes_before(rated, best))
			best = rated;
	}
	return (struct link){best.id, greedy->cheapest[best.id].to};
}

/* For LOOK_AHEAD, by which a receiver always takes its earliest offer. */
static struct link best_receiver(struct greedy *greedy)
{
	struct timed best = {NEVER, NO_NODE};
	int receiver = NO_NODE;

	for (int to = 0; to < greedy->network->nodes; to++) {
		const struct timed *offer = &greedy->offers.inboxes[to].best;

		if (greedy->informed[to] || offer->time == NEVER)
			continue;
		int64_t onward = cheapest_link(greedy, to)->cost;

		onward = onward == NO_LINK ? 0 : onward;
		if (!comes_before((struct timed){offer->time + onward, offer->id}, best))
			continue;
		offers_correct(&greedy->offers, to);
		struct timed rated = {offer->time + onward, offer->id};

		if (comes_before(rated, best)) {
			best = rated;
			receiver = to;
		}
	}
	return (struct link){best.id, receiver};
}

static struct link next_link(struct greedy *greedy)
{
	int done = greedy->schedule.count;
	bool first_or_last = done == 0 || done == greedy->network->nodes - 2;

	if (greedy->rule == LOOK_AHEAD)
		return best_receiver(greedy);
	return best_sender(greedy, greedy->rule == LARGEST_GAP && first_or_last ? EARLIEST_END
										: greedy->rule);
}

struct schedule plan_greedy(const struct network *network, enum greedy_rule rule)
{
	size_t nodes = (size_t)network->nodes;
	struct greedy greedy = {
		.network = network,
		.rule = rule,
		.schedule = schedule_new(network),
		.informed = xcalloc(nodes, sizeof(bool)),
		.cheapest = xcalloc(nodes, sizeof(struct onward)),
		.second_cheapest = xcalloc(nodes, sizeof(struct onward)),
	};

	greedy.offers = offers_new(network, &greedy.schedule);
	for (size_t node = 0; node < nodes; node++)
		greedy.cheapest[node].rank = greedy.second_cheapest[node].rank = -1;
	inform(&greedy, network->root);
	for (size_t step = 1; step < nodes; step++) {
		struct link link = next_link(&greedy);

		schedule_add(&greedy.schedule, network, link.from, link.to);
		inform(&greedy, link.to);
	}
	offers_free(&greedy.offers);
	free(greedy.informed);
	free(greedy.cheapest);
	free(greedy.second_cheapest);
	return greedy.schedule;
}
