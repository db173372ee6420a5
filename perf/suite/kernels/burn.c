#include "burn.h"

#include "tally.h"

#include <math.h>
#include <time.h>

uint64_t burn_steps(uint64_t seed, uint64_t steps)
{
	while (steps--) {
		seed = seed * 6364136223846793005U + 1;
		/* Keeps the compiler from folding several steps into one. */
		__asm__ volatile("" : "+r"(seed));
	}
	return seed;
}

static double thread_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double burn_rate(void)
{
	enum {
		STEPS = 1000000,
		TRIES = 9
	};
	double shortest = INFINITY;

	for (int i = 0; i < TRIES; i++) {
		double started = thread_seconds();

		burn_steps(0, STEPS);
		shortest = fmin(shortest, thread_seconds() - started);
	}
	return STEPS / shortest;
}

void burn_microseconds(unsigned microseconds)
{
	double end = thread_seconds() + microseconds * 1e-6;

	while (thread_seconds() < end)
		burn_steps(0, 1000);
	tally_add(microseconds);
}
