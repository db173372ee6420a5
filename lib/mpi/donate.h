/* How a rank's workers choose items without an owner to donate to the ranks that have asked. */
#ifndef WP_MPI_DONATE_H
#define WP_MPI_DONATE_H

#include "patterns/worklist/bridge.h"

/* What one worker remembers. */
struct wp_donor {
	alignas(WP_CACHE_LINE) unsigned flushes;
	int64_t owed; /* chunks to donate as they come up */
};

/* Hints between the thread that calls MPI and the workers, so all are relaxed. */
struct wp_demand {
	alignas(WP_CACHE_LINE) _Atomic int askers; /* ranks that wait for a donation */
	_Atomic unsigned flushes;                  /* when it changes, workers send their mail */
	_Atomic int64_t backlog;                   /* items delivered, less those run since */
	struct wp_donor *donors;
};

/* The bridge's `before_chunk`. */
void wp_donate_before_chunk(struct wpool_bridge *bridge, wpool_chunk *chunk, unsigned worker);

/* wpool_bridge_deliver(), which also counts the items into the backlog. */
void wp_deliver(wpool_worklist *list, const struct wpool_batch *batch);

#endif
