/* The four greedy rules, in O(N^2) steps, but for LOOK_AHEAD's O(N^2 log N) at worst. */
#ifndef BROADCAST_GREEDY_H
#define BROADCAST_GREEDY_H

#include "broadcast/planner.h"

enum greedy_rule {
	FASTEST_EDGE, /* least cost */
	EARLIEST_END, /* least time at which the transfer ends */
	LOOK_AHEAD,   /* the same, plus the receiver's cheapest link onward */
	LARGEST_GAP,  /* the sender with most to lose from missing its cheapest link */
	GREEDY_RULES
};

/* Each advances the caller's stage by one for a transfer. */
struct schedule plan_greedy(const struct planning *planning, enum greedy_rule rule);
struct schedule plan_look_ahead(const struct planning *planning);

#endif
