/* wpool-moore links no MPI. For --mpi it becomes wpool-moore-mpi, which lies beside it. */
#ifndef MOORE_MPI_HANDOVER_H
#define MOORE_MPI_HANDOVER_H

#include <stdbool.h>

/* Whether --mpi is among the arguments, and not abbreviated. */
bool spells_out_mpi(char **argv);

/* Fails the program in a build without MPI. */
_Noreturn void hand_over_to_mpi(char **argv);

#endif
