/*
 * A spin of bounded time, for a thread that would otherwise sleep. The thread that it waits for may
 * need this very CPU, so it yields now and then.
 */
#ifndef WP_OS_SPIN_H
#define WP_OS_SPIN_H

#include "os/clock.h"
#include "os/cpu.h"

#include <stdbool.h>

/* About what sleeping and waking would cost. */
#define WP_SPIN_TIME (50 * WP_MICROSECOND)

/* Starts as zero. */
struct wp_spin {
	int64_t began, now, yields_at;
};

/* Pauses briefly, for one who watches a word that only the awaited event writes. False: sleep. */
bool wp_spin_once(struct wp_spin *spin);

/*
 * The same for one who looks at another thread's data. Each look takes the cache line from that
 * thread, so the pause grows with the time spent so far, to an eighth of it. It is cut short if
 * `word` loses that value.
 */
bool wp_spin_while(struct wp_spin *spin, const uint32_t *word, uint32_t value);

static inline bool wp_spin_again(struct wp_spin *spin)
{
	return wp_spin_while(spin, NULL, 0);
}

/* Sleeps for about that long. Nobody can wake it. */
void wp_nap(int64_t time);

/*
 * One step of waiting for a thread that is a few instructions from done, and that will wake nobody.
 * In the end it naps, since a yield gives nothing to a thread of lower real-time priority.
 */
static inline void wp_give_way(struct wp_spin *spin)
{
	if (!wp_spin_again(spin))
		wp_nap(WP_SPIN_TIME);
}

#endif
