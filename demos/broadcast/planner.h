/* The planning algorithms. Each needs a prepared network whose receivers can all be reached. */
#ifndef BROADCAST_PLANNER_H
#define BROADCAST_PLANNER_H

#include <workpool/workpool.h>

#include "broadcast/schedule.h"

enum {
	OPTIMUM_MAX_NODES = 20,
	OPTIMUM_QUICK_NODES = 16, /* "quick": within about a second */
	REFINED_MAX_NODES = 2000,
	REFINED_QUICK_NODES = 200,
};

/* Planning blocks, and may be called from inside the pool. No result depends on the pool. */
struct planning {
	const struct network *network;
	wpool *pool;
	uint64_t seed;
	bool show_progress; /* for one planning at a time */
};

/* Only the first of these heeds relays, and can choose the root; plan_make() does so for all. */
struct schedule plan_optimum(const struct planning *planning);
struct schedule plan_refined(const struct planning *planning);
struct schedule plan_auto(const struct planning *planning);

enum algorithm_id {
	FEF,
	ECEF,
	LOOKAHEAD,
	IMPROVED,
	REFINED,
	OPTIMUM,
	AUTO,
	ALGORITHM_COUNT
};

struct algorithm {
	const char *name;
	struct schedule (*plan)(const struct planning *planning);
	int max_nodes;
	int quick_nodes; /* comparisons leave it out above this */
};

/* Indexed by algorithm_id, and ends with a NULL name. */
extern const struct algorithm algorithms[];

struct plan {
	const struct network *network;
	enum algorithm_id algorithm;
	struct schedule schedule; /* the caller frees it */
	int64_t lower_bound;
	bool chose_root; /* the bound then holds for every root */
	double seconds;  /* that the algorithm took */
};

struct plan plan_make(const struct planning *planning, enum algorithm_id algorithm);

#endif
