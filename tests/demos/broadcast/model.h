/* Networks to plan, and the checks that every schedule must pass. */
#ifndef TESTS_BROADCAST_MODEL_H
#define TESTS_BROADCAST_MODEL_H

#include "broadcast/planner.h"

#define PARK_AND_KIM "0,146,325,39\n146,0,163,115\n325,163,0,257\n39,115,257,0\n"

/* A count of seeds. */
#define SCALED(count) (SANITIZED ? (count) / 8 : (count))

/* A suite's .init and .fini: they keep the pool that the two calls below use. */
void pool_setup(void);
void pool_teardown(void);
wpool *test_pool(void);

/* Plan, and assert that the schedule obeys the model. Its proven bound is the one reported. */
struct schedule checked_plan(const struct network *network, enum algorithm_id algorithm);
int64_t completion_of(const struct network *network, enum algorithm_id algorithm);

/* By the seed: ties, costs of 0, the greatest costs, missing links, and any root. */
struct network awkward_network(int nodes, uint64_t seed);

/* Make it a multicast, in which so many nodes, by the seed, need not get the message. */
void choose_relays(struct network *network, int relays, uint64_t seed);

void assert_same_schedule(const struct schedule *got, const struct schedule *wanted, uint64_t seed);

#endif
