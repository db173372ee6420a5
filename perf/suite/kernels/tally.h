/* A sum with a part for each thread, so that even empty tasks are counted without contention. */
#ifndef PERF_TALLY_H
#define PERF_TALLY_H

#include <stdint.h>

/* __thread, as C++'s thread_local would add a call to each use. */
extern __thread uint64_t *tally_mine;
uint64_t *tally_claim(void);

static inline void tally_add(uint64_t amount)
{
	if (!tally_mine)
		tally_mine = tally_claim();
	*tally_mine += amount;
}

/* Return the sum and clear it. Every task must have been waited for. */
uint64_t tally_take(void);

#endif
