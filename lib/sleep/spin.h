/* A spin of bounded time, for a thread that would otherwise sleep. */
#ifndef WP_SLEEP_SPIN_H
#define WP_SLEEP_SPIN_H

#include "os/clock.h"
#include "os/cpu.h"

#include <sched.h>
#include <stdbool.h>

/* About what sleeping and waking would cost. */
#define WP_SPIN_TIME (50 * WP_MICROSECOND)

/* Starts as zero. */
struct wp_spin {
	int64_t began, now;
};

/*
 * Pauses, and returns false once the time is up. Each look at another thread's data takes the cache
 * line from that thread, so the pause grows with the time spent so far, to an eighth of it.
 * It is cut short if `word`, which only the awaited event writes, loses that value.
 */
static inline bool wp_spin_while(struct wp_spin *spin, const uint32_t *word, uint32_t value)
{
	int64_t until = spin->now + (spin->now - spin->began) / 8;
	do {
		wp_relax();
		spin->now = wp_now();
	} while (spin->now < until && (!word || __atomic_load_n(word, __ATOMIC_RELAXED) == value));
	if (spin->began == 0)
		spin->began = spin->now;
	return spin->now - spin->began < WP_SPIN_TIME;
}

static inline bool wp_spin_again(struct wp_spin *spin)
{
	return wp_spin_while(spin, NULL, 0);
}

/* One step of waiting for a thread that is a few instructions from done, unless it lacks a CPU. */
static inline void wp_give_way(bool may_lack_cpu)
{
	if (may_lack_cpu)
		sched_yield();
	else
		wp_relax();
}

#endif
