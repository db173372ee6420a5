/* A whole run in one process: load the graph, solve it, and report. */
#ifndef MOORE_RUN_H
#define MOORE_RUN_H

#include "moore/request.h"

/* Returns the exit status, or fails the program. */
int run_in_one_process(const struct request *request);

#endif
