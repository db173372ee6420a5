/*
 * Modelled transfers for a scheduler's attempts. The simulator runs them on its own clock, and
 * `demo` on the real one, which is how it throttles.
 */
#ifndef FLOW_NETWORK_H
#define FLOW_NETWORK_H

#include "flow/schedule/scheduler.h"
#include "flow/simulate/channel.h"

struct network {
	struct scheduler *scheduler;
	struct workload workload;
	struct channel *channels[DIRECTIONS];
	double now;
};

/*
 * Create the channels and a scheduler. `executor` gives `compute` and `cancel`; its `self` must
 * be a struct whose first member is the network. The network supplies the rest, and the clock.
 */
void network_open(struct network *network, struct workload workload,
		  const struct platform *platform, struct strategy strategy,
		  struct executor executor);

/* The caller owns the history. */
struct history network_close(struct network *network);

/* Let the scheduler decide. Returns the time of the next timer or end of a transfer. */
double network_decide(struct network *network);

/* Move the clock on, at most to that time, and report the transfers that end. */
void network_advance(struct network *network, double time);

/* Report that an attempt has computed, and begin to return its result. */
void network_computed(struct network *network, size_t attempt);

/* Drop an attempt's transfer, if it has one. */
void network_cancel(struct network *network, size_t attempt);

bool network_is_done(const struct network *network);

#endif
