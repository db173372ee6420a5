/* Moore's method a step at a time, as a textbook shows it. */
#ifndef MOORE_STEPS_H
#define MOORE_STEPS_H

#include <jansson.h>
#include <stdio.h>

#include "moore/solve/solve.h"

enum {
	STEPS_MAX_VERTICES = 64
};

/*
 * Repeat a solution's search on one thread. Returns an array, which the caller releases, with the
 * `vertex` that was scanned, the `distances` and the `queue` at the start and after each step. It
 * ends early once a path has come round a negative cycle.
 */
json_t *steps_take(const struct graph *graph, const struct solution *solution);

void steps_print(FILE *stream, json_t *steps);

#endif
