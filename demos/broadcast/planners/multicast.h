/* Multicast by way of the algorithms for a broadcast. */
#ifndef BROADCAST_MULTICAST_H
#define BROADCAST_MULTICAST_H

#include "broadcast/planner.h"

/* For a network with relays and a root, by any algorithm but OPTIMUM, which needs no help. */
struct schedule plan_multicast(const struct planning *planning, enum algorithm_id algorithm);

#endif
