/* Checks of a result that lies on many ranks. Each is collective, with one answer for all. */
#ifndef MOORE_MPI_CHECK_H
#define MOORE_MPI_CHECK_H

#include "moore/mpi/walk.h"

/* The certificates that verify() checks in one process. */
bool distances_are_right(const struct part *part, const uint32_t *parents);
bool cycle_is_right(const struct part *part, struct cycle cycle);

/* Whether every vertex to which arcs lead from the source has a distance. */
bool reaches_all_it_can(const struct part *part);

#endif
