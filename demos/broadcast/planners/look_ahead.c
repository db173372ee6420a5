/*
 * Two searches for the same link. That from the senders is quick unless many links come close to
 * the best, and then it gives up. That from the receivers keeps any network within O(N^2 log N).
 */
#include "broadcast/planners/frontier.h"
#include "broadcast/planners/greedy.h"
#include "broadcast/planners/offers.h"
#include "broadcast/planners/stage.h"

/* What a search from the senders may pass over, for each node of the network. */
enum {
	LINKS_PER_NODE = 2
};

struct choice {
	int64_t rating;
	struct link link;
};

static int64_t cost_onward(struct frontier *frontier, int node)
{
	int64_t cost = cheapest_link(frontier, node)->cost;

	return cost == NO_LINK ? 0 : cost;
}

static int64_t least_cost_onward(struct frontier *frontier)
{
	int64_t least = NEVER;

	for (int node = 0; node < frontier->network->nodes; node++)
		if (!frontier->informed[node] && cost_onward(frontier, node) < least)
			least = cost_onward(frontier, node);
	return least;
}

static struct choice rated(struct frontier *frontier, int from, int to, int64_t end)
{
	return (struct choice){end + cost_onward(frontier, to), {from, to}};
}

static bool beats(struct choice a, struct choice b)
{
	if (a.rating != b.rating)
		return a.rating < b.rating;
	return a.link.from != b.link.from ? a.link.from < b.link.from : a.link.to < b.link.to;
}

static void consider(struct frontier *frontier, struct choice *best, int from,
		     const struct onward *link)
{
	struct choice choice =
		rated(frontier, from, link->to, frontier->schedule.free_at[from] + link->cost);

	if (beats(choice, *best))
		*best = choice;
}

/* Follow each sender's links, cheapest first, while they could win. False: it gave up. */
static bool search_from_senders(struct frontier *frontier, struct choice *best)
{
	const struct schedule *schedule = &frontier->schedule;
	int64_t least_onward = least_cost_onward(frontier);
	int budget = LINKS_PER_NODE * frontier->network->nodes;

	for (int nth = 0; nth <= schedule->count; nth++) {
		int from = nth_informed(schedule, nth);

		if (cheapest_link(frontier, from)->cost != NO_LINK)
			consider(frontier, best, from, cheapest_link(frontier, from));
	}
	for (int nth = 0; nth <= schedule->count; nth++) {
		int from = nth_informed(schedule, nth);
		struct onward link = *cheapest_link(frontier, from);

		while (link.cost <= best->rating - least_onward - schedule->free_at[from]) {
			int rank = link.rank;

			consider(frontier, best, from, &link);
			frontier_advance(frontier, from, &link, rank + 1);
			budget -= link.rank - rank;
			if (budget < 0)
				return false;
		}
	}
	return true;
}

static void search_from_receivers(struct frontier *frontier, struct offers *offers,
				  struct choice *best)
{
	for (int to = 0; to < frontier->network->nodes; to++) {
		const struct timed *offer = &offers->inboxes[to].best;

		if (frontier->informed[to] ||
		    !beats(rated(frontier, offer->id, to, offer->time), *best))
			continue;
		offers_correct(offers, to);
		struct choice choice = rated(frontier, offer->id, to, offer->time);

		if (beats(choice, *best))
			*best = choice;
	}
}

struct schedule plan_look_ahead(const struct planning *planning)
{
	const struct network *network = planning->network;
	struct frontier frontier = frontier_new(network);
	struct offers offers = offers_new(network, &frontier.schedule);

	offers_add_sender(&offers, network->root);
	for (int step = 1; step < network->nodes; step++) {
		struct choice best = {.rating = NEVER};

		if (!search_from_senders(&frontier, &best))
			search_from_receivers(&frontier, &offers, &best);
		frontier_add(&frontier, best.link);
		offers_add_sender(&offers, best.link.to);
		stage_advance(planning, 1);
	}
	offers_free(&offers);
	return frontier_finish(&frontier);
}
