/* Who sends to whom, and when. */
#ifndef BROADCAST_SCHEDULE_H
#define BROADCAST_SCHEDULE_H

#include <stdint.h>

#include "broadcast/network.h"

struct transfer {
	int from, to;
	int64_t start, end;
};

struct schedule {
	int root;
	struct transfer *transfers; /* in the order added */
	int count;
	int64_t completion;
	int64_t *free_at;     /* for each informed node */
	int64_t proven_bound; /* what its planner learned that no schedule can beat; may be 0 */
};

/* For nth from 0, the root, to count. */
static inline int nth_informed(const struct schedule *schedule, int nth)
{
	return nth ? schedule->transfers[nth - 1].to : schedule->root;
}

struct schedule schedule_new(const struct network *network);
void schedule_free(struct schedule *schedule);

/* Append a transfer that starts as soon as its sender, which is informed, is free. */
void schedule_add(struct schedule *schedule, const struct network *network, int from, int to);

/* Return the first with the least completion time, and free the others. */
struct schedule schedule_best(struct schedule *schedules, int count);

#endif
