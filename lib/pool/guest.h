/*
 * A guest is an outside thread that runs its own loop, pipeline or invoke as one of the pool's
 * runners. For the length of the call it occupies a `struct wp_guest`. The pool makes as many of
 * these as it has had callers at once, and keeps them until it ends, so thieves need not pin them.
 */
#ifndef WP_POOL_GUEST_H
#define WP_POOL_GUEST_H

#include "pool/runner.h"

struct wp_guest {
	struct wp_runner runner;
	alignas(WP_CACHE_LINE) _Atomic bool occupied;
	bool calls_are_short, skips_cpu_time;
	int64_t entered_at;
	_Atomic uint64_t off_cpu; /* a statistic: how much of its calls it spent on no CPU */
};

/* Segment k holds 2^k guests. */
#define WP_GUEST_SEGMENTS 20

struct wp_guests {
	alignas(WP_CACHE_LINE) _Atomic unsigned count;
	struct wp_guest **segments[WP_GUEST_SEGMENTS];
	pthread_mutex_t growing;
};

static inline unsigned wp_guest_count(const struct wp_guests *guests)
{
	/* Pairs with the release in adding a guest: that many are ready. */
	return atomic_load_explicit(&guests->count, memory_order_acquire);
}

static inline struct wp_guest *wp_guest_at(const struct wp_guests *guests, unsigned number)
{
	unsigned segment = 31 - (unsigned)__builtin_clz(number + 1);
	return guests->segments[segment][number + 1 - (1U << segment)];
}

static inline struct wp_guest *wp_guest_of(struct wp_runner *runner)
{
	return wp_container_of(runner, struct wp_guest, runner);
}

/* Makes the calling thread a guest of the pool, until it leaves. NULL without memory. */
struct wp_runner *wp_guest_enter(wpool *pool);
void wp_guest_leave(struct wp_runner *runner);

void wp_guests_destroy(wpool *pool);

#endif
