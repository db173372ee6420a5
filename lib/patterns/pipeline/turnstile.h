/*
 * When many participants try for the right to read at once, their looks keep its cache line from
 * the reader. So on a large pool they first draw a ticket, and each waits on a line of its own
 * until the one before it has passed. It only spreads them out: one that waits too long goes ahead,
 * so nothing depends on it, and all is relaxed.
 */
#ifndef WP_PATTERNS_PIPELINE_TURNSTILE_H
#define WP_PATTERNS_PIPELINE_TURNSTILE_H

#include "os/cpu.h"

#include <stdbool.h>

enum {
	WP_TURNSTILE_LINES = 256
};

/* It starts as zero. */
struct wp_turnstile {
	alignas(WP_CACHE_LINE) _Atomic unsigned tickets;
	struct {
		alignas(WP_CACHE_LINE) _Atomic unsigned admitted;
	} lines[WP_TURNSTILE_LINES];
};

static inline unsigned wp_turnstile_draw(struct wp_turnstile *turnstile)
{
	return atomic_fetch_add_explicit(&turnstile->tickets, 1, memory_order_relaxed);
}

static inline bool wp_turnstile_admits(struct wp_turnstile *turnstile, unsigned ticket)
{
	return atomic_load_explicit(&turnstile->lines[ticket % WP_TURNSTILE_LINES].admitted,
				    memory_order_relaxed) == ticket;
}

static inline void wp_turnstile_pass(struct wp_turnstile *turnstile, unsigned ticket)
{
	atomic_store_explicit(&turnstile->lines[(ticket + 1) % WP_TURNSTILE_LINES].admitted,
			      ticket + 1, memory_order_relaxed);
}

#endif
