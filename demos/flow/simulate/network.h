/*
 * Modelled transfers and slots for a scheduler. The simulator runs them on its own clock, and
 * `demo` on the real one, which is how it throttles.
 */
#ifndef FLOW_NETWORK_H
#define FLOW_NETWORK_H

#include "common/heap.h"
#include "flow/schedule/scheduler.h"
#include "flow/simulate/channel.h"

struct network {
	struct scheduler *scheduler;
	struct workload workload;
	struct channel *channels[DIRECTIONS];
	double now;
	struct heap ends; /* of attempts that compute, or did until they were cancelled */
};

/*
 * Create the channels and a scheduler. `executor` gives `compute`; its `self` must
 * be a struct whose first member is the network. The network supplies the rest, and the clock.
 */
void network_open(struct network *network, struct workload workload,
		  const struct platform *platform, struct strategy strategy,
		  struct executor executor);

/* The caller owns the history. */
struct history network_close(struct network *network);

/* Let the scheduler decide. Returns the time of the next timer or end of a stage. */
double network_decide(struct network *network);

/* Move the clock on, at most to that time, and report the stages that end. */
void network_advance(struct network *network, double time);

/* Say when an attempt will have computed. Its result then begins to return. */
void network_compute_until(struct network *network, size_t attempt, double end);

bool network_is_done(const struct network *network);

#endif
