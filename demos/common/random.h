/* SplitMix64 (Steele, Lea and Flood, 2014). The state is any 64-bit value, such as a seed. */
#ifndef COMMON_RANDOM_H
#define COMMON_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
	return bits ^ (bits >> 31);
}

/* From 0 to bound - 1, as a draw modulo bound. */
static inline uint64_t random_below(uint64_t *state, uint64_t bound)
{
	return random_next(state) % bound;
}

/* At least 0 and less than 1. */
static inline double random_unit(uint64_t *state)
{
	return (double)(random_next(state) >> 11) * 0x1p-53;
}

/* A state for the index-th of many streams, so that draws do not depend on who runs when. */
static inline uint64_t random_stream(uint64_t seed, uint64_t index)
{
	uint64_t state = random_next(&seed) ^ index;

	return random_next(&state);
}

#endif
