#include "broadcast/planners/frontier.h"

#include <stdlib.h>

#include "common/alloc.h"

struct onward *onward_links_new(const struct network *network)
{
	struct onward *links = xmalloc((size_t)network->nodes, sizeof *links);

	for (int node = 0; node < network->nodes; node++)
		links[node] = (struct onward){.rank = -1, .to = network->root};
	return links;
}

struct frontier frontier_new(const struct network *network)
{
	struct frontier frontier = {
		.network = network,
		.schedule = schedule_new(network),
		.informed = xcalloc((size_t)network->nodes, sizeof(bool)),
		.cheapest = onward_links_new(network),
	};

	frontier.informed[network->root] = true;
	return frontier;
}

void frontier_add(struct frontier *frontier, struct link link)
{
	schedule_add(&frontier->schedule, frontier->network, link.from, link.to);
	frontier->informed[link.to] = true;
}

struct schedule frontier_finish(struct frontier *frontier)
{
	free(frontier->informed);
	free(frontier->cheapest);
	return frontier->schedule;
}

void frontier_advance(const struct frontier *frontier, int from, struct onward *link,
		      int least_rank)
{
	if (link->cost == NO_LINK || (link->rank >= least_rank && !frontier->informed[link->to]))
		return;
	const uint16_t *receivers = receivers_by_cost(frontier->network, from);
	int rank = link->rank > least_rank ? link->rank : least_rank;

	while (rank < frontier->network->nodes - 1 && frontier->informed[receivers[rank]])
		rank++;
	*link = (struct onward){rank, receivers[rank],
				link_cost(frontier->network, from, receivers[rank])};
}
