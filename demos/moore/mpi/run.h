/* One rank's part in a whole run: load its share of the graph, solve, and report. */
#ifndef MOORE_MPI_RUN_H
#define MOORE_MPI_RUN_H

#include "moore/request.h"

/* Collective. Returns the exit status, the same on every rank, or exits on all. */
int run_on_ranks(struct request *request);

#endif
