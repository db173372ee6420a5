/* The three rules by which a sender always takes its cheapest link. */
#include "broadcast/planners/greedy.h"

#include <stdlib.h>

#include "broadcast/planners/frontier.h"
#include "broadcast/planners/stage.h"
#include "common/heap.h"

/* How a rule rates a sender that has a link left. Less is better. */
static int64_t rating(struct frontier *frontier, enum greedy_rule rule, int from,
		      struct onward *second)
{
	const struct onward *first = cheapest_link(frontier, from);

	if (rule == FASTEST_EDGE)
		return first->cost;
	if (rule == EARLIEST_END)
		return frontier->schedule.free_at[from] + first->cost;
	frontier_advance(frontier, from, second, first->rank + 1);
	return second->cost == NO_LINK ? -NEVER : first->cost - second->cost;
}

static struct link best_link(struct frontier *frontier, enum greedy_rule rule,
			     struct onward *second_cheapest)
{
	struct timed best = {NEVER, NO_NODE};

	for (int nth = 0; nth <= frontier->schedule.count; nth++) {
		int from = nth_informed(&frontier->schedule, nth);

		if (cheapest_link(frontier, from)->cost == NO_LINK)
			continue;
		struct timed rated = {rating(frontier, rule, from, &second_cheapest[from]), from};

		if (comes_before(rated, best))
			best = rated;
	}
	return (struct link){best.id, cheapest_link(frontier, best.id)->to};
}

struct schedule plan_greedy(const struct planning *planning, enum greedy_rule rule)
{
	if (rule == LOOK_AHEAD)
		return plan_look_ahead(planning);
	const struct network *network = planning->network;
	struct frontier frontier = frontier_new(network);
	struct onward *second_cheapest = onward_links_new(network);

	for (int step = 1; step < network->nodes; step++) {
		bool first_or_last = step == 1 || step == network->nodes - 1;
		enum greedy_rule now = rule == LARGEST_GAP && first_or_last ? EARLIEST_END : rule;

		frontier_add(&frontier, best_link(&frontier, now, second_cheapest));
		stage_advance(planning, 1);
	}
	free(second_cheapest);
	return frontier_finish(&frontier);
}
