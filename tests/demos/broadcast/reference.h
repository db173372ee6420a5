/* The algorithms word for word as the manual defines them, with no care for speed. */
#ifndef TESTS_BROADCAST_REFERENCE_H
#define TESTS_BROADCAST_REFERENCE_H

#include "broadcast/planner.h"

enum {
	REFERENCE_MAX_NODES = 64
};

/* For any algorithm but AUTO. */
struct schedule reference_plan(const struct network *network, enum algorithm_id algorithm);

/* The least completion time over every order of every choice of transfers. */
int64_t brute_force(const struct network *network);

int64_t greatest_distance(const struct network *network);

#endif
