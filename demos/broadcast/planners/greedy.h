/* The four greedy rules, in O(N^2) steps, but for LOOK_AHEAD's O(N^2 log N) at worst. */
#ifndef BROADCAST_GREEDY_H
#define BROADCAST_GREEDY_H

#include "broadcast/schedule.h"

enum greedy_rule {
	FASTEST_EDGE, /* least cost */
	EARLIEST_END, /* least time at which the transfer ends */
	LOOK_AHEAD,   /* the same, plus the receiver's cheapest link onward */
	LARGEST_GAP,  /* the sender with most to lose from missing its cheapest link */
	GREEDY_RULES
};

/* Every node must be reachable. */
struct schedule plan_greedy(const struct network *network, enum greedy_rule rule);
struct schedule plan_look_ahead(const struct network *network);

#endif
