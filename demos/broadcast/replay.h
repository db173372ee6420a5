/* Carrying a schedule out, with a thread for each node and a sleep for each transfer. */
#ifndef BROADCAST_REPLAY_H
#define BROADCAST_REPLAY_H

#include "broadcast/schedule.h"

struct measured {
	double start, end;
};

/* Times count from when the root had the message, and are scaled back to the matrix's unit. */
struct replay {
	struct measured *transfers; /* in the schedule's order; the caller frees them */
	double completion;
	double seconds; /* the completion as the clock saw it */
};

/*
 * Scale the costs so that the schedule, whose completion is above 0, would take `seconds`. Nodes
 * follow its order but not its clock, so every delay is passed on. Blocks until all are informed.
 */
struct replay replay_run(const struct network *network, const struct schedule *schedule,
			 double seconds);

#endif
