/* Negative cycles. */
#ifndef MOORE_CYCLE_H
#define MOORE_CYCLE_H

#include <stdatomic.h>

#include "moore/amount.h"

/* An arc leads from each vertex to the next, and from the last to the first. */
struct cycle {
	uint32_t *vertices; /* the holder frees it; NULL if there is no cycle */
	uint32_t length;
};

struct cycle cycle_create(uint32_t length);

/* Turn the cycle so that its lowest vertex comes first. */
void cycle_rotate(struct cycle *cycle);

/* Add up the lightest arc of each step that the share keeps. Returns false if one has none. */
bool cycle_weigh(const struct graph *graph, struct cycle cycle, struct amount *weight);

/*
 * Look for a negative cycle among parents, NO_VERTEX where there is none. Other threads may be
 * changing them: a cycle is weighed before it is believed.
 */
struct cycle cycle_among_parents(const struct graph *graph, const _Atomic uint32_t *parents);

#endif
