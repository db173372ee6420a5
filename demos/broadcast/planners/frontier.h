/* A schedule that a greedy rule is building, and each node's cheapest link to a waiting one. */
#ifndef BROADCAST_FRONTIER_H
#define BROADCAST_FRONTIER_H

#include "broadcast/schedule.h"

/* A link to a waiting node, as a position in its sender's receivers_by_cost(). */
struct onward {
	int rank, to;
	int64_t cost; /* NO_LINK when the sender has run out */
};

struct frontier {
	const struct network *network;
	struct schedule schedule;
	bool *informed;
	struct onward *cheapest; /* read through cheapest_link() */
};

struct link {
	int from, to;
};

/* Only the root is informed. */
struct frontier frontier_new(const struct network *network);
void frontier_add(struct frontier *frontier, struct link link);

/* Free all but the schedule, and return that. */
struct schedule frontier_finish(struct frontier *frontier);

/* One for each node, before its first link. The caller frees them. */
struct onward *onward_links_new(const struct network *network);

/* Move on, never back, to the first waiting receiver from `least_rank` on. */
void frontier_advance(const struct frontier *frontier, int from, struct onward *link,
		      int least_rank);

static inline const struct onward *cheapest_link(struct frontier *frontier, int from)
{
	struct onward *link = &frontier->cheapest[from];

	if (frontier->informed[link->to])
		frontier_advance(frontier, from, link, 0);
	return link;
}

#endif
