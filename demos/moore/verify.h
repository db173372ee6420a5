/* Checks a result as a certificate, with no second solver. */
#ifndef MOORE_VERIFY_H
#define MOORE_VERIFY_H

#include "moore/solve/solve.h"

/*
 * Distances are right if the source's is 0, no arc can be relaxed, and the parents form a tree of
 * tight arcs. A cycle is right if the source reaches it, its vertices differ, its arcs exist and
 * their sum is negative; `parents` is then unused. Returns false with the first fault.
 */
bool verify(const struct graph *graph, const struct solution *solution, const uint32_t *parents,
	    struct problem *problem);

#endif
