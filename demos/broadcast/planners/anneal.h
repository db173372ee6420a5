/* Simulated annealing over broadcast trees. */
#ifndef BROADCAST_ANNEAL_H
#define BROADCAST_ANNEAL_H

#include "broadcast/planner.h"

/*
 * The best that a few seeded runs from `start` find, by a count of steps that depends on N alone.
 * The network has more than OPTIMUM_QUICK_NODES nodes.
 */
struct schedule anneal(const struct planning *planning, const struct schedule *start);

#endif
