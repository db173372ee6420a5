/* What no schedule can beat. */
#ifndef BROADCAST_BOUND_H
#define BROADCAST_BOUND_H

#include "broadcast/network.h"

/*
 * A proven bound on the completion time, in O(N^2) steps. The receivers must be reachable. If the
 * root is NO_NODE, it holds for every root.
 */
int64_t lower_bound(const struct network *network);

#endif
