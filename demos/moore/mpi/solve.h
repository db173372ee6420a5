/* The algorithm `owner` across ranks. */
#ifndef MOORE_MPI_SOLVE_H
#define MOORE_MPI_SOLVE_H

#include "moore/mpi/walk.h"

/* Of all ranks together, while they searched. */
struct traffic {
	uint64_t messages, bytes, offers;
};

/*
 * As solve(), for this rank's share of the graph. Collective. The solution's distances are those
 * of its rows; all else is the same on every rank, and so is the result.
 */
bool solve_in_parts(struct graph *graph, const struct solve_options *options,
		    struct solution *solution, struct traffic *traffic);

#endif
