/*
 * Programs that nest the library's patterns, with naps for work. A *shape* is a text such as "O5
 * L64": a serial stage that sees 5 tokens, each of which runs a loop of 64 naps.
 *
 * Side by side:  T submits, S spawns, U futures, P a parallel stage, L a loop, F forks, M a team
 * One by one:    Q a serial group, C a chain of futures, O a serial stage, R plain repeats,
 *                B a team's phases, in each of which it divides the next level's count
 *
 * A guest may not wait for tasks, so T, S, U, Q or C inside P, O, L, F, M or B needs no_guests.
 */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include <workpool/workpool.h>

#define SHAPES_SIDE_BY_SIDE "TSUPLFM"
#define SHAPES_ONE_BY_ONE "QCOR"

/* Ends the program if a call fails. */
void run_shape(wpool *pool, const char *shape, long nap_microseconds);

#endif
