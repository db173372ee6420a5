/* Choosing the node at which to start, where the exact search is not used. */
#ifndef BROADCAST_ROOTS_H
#define BROADCAST_ROOTS_H

#include "broadcast/planner.h"

/* Whether any node can reach all that need the message. */
bool has_possible_root(const struct network *network);

/* For a network whose root is NO_NODE. The schedule's proven bound holds for every root. */
struct schedule plan_best_root(const struct planning *planning, enum algorithm_id algorithm);

#endif
