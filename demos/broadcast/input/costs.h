/* From the links of one or two tables to the whole-number costs of a network. */
#ifndef BROADCAST_COSTS_H
#define BROADCAST_COSTS_H

#include "broadcast/input/measurements.h"

/* A table, and where it has each node of the network. */
struct cost_source {
	const struct measurements *table; /* NULL: there is no table of this quantity */
	int *node_of;
};

/* Set the costs, their places and their unit. Returns false if one does not fit, or is in doubt. */
bool set_costs(struct network *network, const struct cost_source sources[QUANTITIES],
	       const struct input_options *options, struct problem *problem);

#endif
