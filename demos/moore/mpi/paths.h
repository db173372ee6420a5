/* What follows from distances that lie on many ranks. Each call is collective. */
#ifndef MOORE_MPI_PATHS_H
#define MOORE_MPI_PATHS_H

#include "moore/mpi/walk.h"
#include "moore/paths.h"

/* These results are for the whole graph, and every rank gets them. */
struct summary summarize_parts(const struct part *part);
struct amount distance_in_parts(const struct part *part, uint32_t reached_vertex);

/* As cycle_weigh(). */
bool weigh_in_parts(const struct graph *graph, struct cycle cycle, struct amount *weight);

/* As trace_path(), but NULL for a target that is not reached. */
uint32_t *trace_in_parts(const struct part *part, const uint32_t *parents, uint32_t target,
			 uint32_t *length);

/* Among the parents that a search has noted for each row, while it is at rest. */
struct cycle cycle_in_parts(const struct part *part, const uint32_t *parents);

/* As derive_parents(), for this rank's rows. Of equally good parents, the lowest. */
uint32_t *derive_own_parents(const struct part *part);

#endif
