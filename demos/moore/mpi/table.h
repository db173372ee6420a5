/* The table of --output, which the leader writes from every rank's rows. */
#ifndef MOORE_MPI_TABLE_H
#define MOORE_MPI_TABLE_H

#include "moore/mpi/walk.h"

/* Collective. No rank holds more of another's rows than one message. */
void write_table(const char *path, const struct part *part, const uint32_t *parents);

#endif
