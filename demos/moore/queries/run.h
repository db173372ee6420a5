/* --sources, --targets and --pairs, from the request to the report. */
#ifndef MOORE_QUERIES_RUN_H
#define MOORE_QUERIES_RUN_H

#include "moore/load.h"

/*
 * Answer the queries, report, and end the pool. If a source reaches a negative cycle, do none of
 * that: make `loaded` ready for one search from it, and return false. Fails the program on bad
 * input.
 */
bool run_queries(const struct request *request, struct loaded *loaded, wpool *pool);

#endif
