/* Random delays, at the library's racy points and in the test's own callbacks. */
#ifndef STRESS_STALL_H
#define STRESS_STALL_H

#include <stdint.h>

/* Chooses which points stall, and how often. No other thread may be using the library. */
void plan_stalls(uint64_t seed);

/* Spins, yields or sleeps, for up to about 100 microseconds. */
void stall(uint64_t *random);

/* A draw from the calling thread's own stream, for callbacks that are handed none. */
uint64_t thread_random(void);

uint64_t stalls_at_racy_points(void);

#endif
