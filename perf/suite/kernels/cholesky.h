/* Tiled Cholesky factorisation as a task graph, whose data are the tiles. One matrix at a time. */
#ifndef PERF_CHOLESKY_H
#define PERF_CHOLESKY_H

#include "graph.h"

/* Make a matrix of `order` rows, rounded up to whole tiles, and the tasks that factor it. */
task_graph cholesky_begin(uint32_t order, uint32_t tile_side);

/* Free the matrix, and return how many entries differ from the factor that it was made from. */
uint64_t cholesky_end(void);

#endif
