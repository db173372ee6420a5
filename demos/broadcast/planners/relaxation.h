/*
 * The exact search of a multicast, relaxed so that it runs over sets of receivers alone: a relay
 * may serve several branches at once, as if there were copies of it. That gives a lower bound,
 * and a schedule that meets it if no node was copied.
 */
#ifndef BROADCAST_RELAXATION_H
#define BROADCAST_RELAXATION_H

#include "broadcast/planner.h"

/* Whether there are few enough receivers for it to take about a second at most. */
bool relaxation_is_quick(const struct network *network);

/* The network's root may be NO_NODE. */
struct relaxation *relaxation_solve(const struct planning *planning);
void relaxation_free(struct relaxation *relaxation);

/* For any root; NEVER if that cannot reach the receivers. */
int64_t relaxation_bound(const struct relaxation *relaxation, int root);

/* From the network's root. It obeys the model, as a copied node takes on the work of its copies. */
struct schedule relaxation_schedule(const struct relaxation *relaxation);

#endif
