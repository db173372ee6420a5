/* What no schedule can beat. */
#ifndef BROADCAST_BOUND_H
#define BROADCAST_BOUND_H

#include "broadcast/network.h"

/* The lowest node that no path from the root leads to, or NO_NODE. */
int unreachable_node(const struct network *network);

/* A proven bound on the completion time, in O(N^2) steps. Every node must be reachable. */
int64_t lower_bound(const struct network *network);

#endif
