/*
 * How many spare workers are needed: one for each worker that is blocked. A spare is called up at
 * once, by lifecycle/spares.c, but steps down only when it is between tasks. So a task that blocks
 * again and again keeps the same spare, at the cost of two atomic operations each time.
 */
#ifndef WP_POOL_SPARES_H
#define WP_POOL_SPARES_H

#include "os/lock.h"

struct wp_spares {
	/* Blocked workers, less the spares that stand in. Relaxed: it orders nothing. */
	alignas(WP_CACHE_LINE) _Atomic int shortfall;
	_Atomic unsigned available; /* spares that are retired, or not started */
	struct wp_lock lock;        /* held to call a spare up or to retire it */
};

#endif
