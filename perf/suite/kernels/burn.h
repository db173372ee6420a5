/* Work of a chosen length. */
#ifndef PERF_BURN_H
#define PERF_BURN_H

#include <stdint.h>

/* A chain of dependent multiplications. The result shows that every step was taken. */
uint64_t burn_steps(uint64_t seed, uint64_t steps);

/* Measure how many steps this machine takes in a second. */
double burn_rate(void);

/* Use this much of the thread's own CPU time, and add it to the tally. */
void burn_microseconds(unsigned microseconds);

#endif
