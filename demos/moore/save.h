/* Writing a graph. */
#ifndef MOORE_SAVE_H
#define MOORE_SAVE_H

#include "common/graph/graph.h"

/* In the format that the extension names, or else DIMACS. Fails the program on an error. */
void graph_save(const struct graph *graph, const char *path);

#endif
