/*
 * A bridge joins a worklist to its counterparts in other processes. It is for libworkpool-mpi of
 * the same build alone: the wpool_bridge_ calls are exported under a private version, and may
 * change.
 */
#ifndef WP_PATTERNS_WORKLIST_BRIDGE_H
#define WP_PATTERNS_WORKLIST_BRIDGE_H

#include "os/cpu.h"
#include "os/memory.h"

#include <workpool/worklist.h>

#include <stdatomic.h>

struct wpool_batch {
	const void *items;
	size_t count;
	const int64_t *priorities; /* one for each item, or NULL if all have `priority` */
	int64_t priority;
	int owner;
};

struct wpool_bridge {
	unsigned owners;      /* in all processes */
	unsigned first_owner; /* the number of this process's worker 0 */

	/*
	 * Copies items that are for an owner elsewhere, or that are given away. Workers call it,
	 * and whoever calls wpool_worklist_add(). A nonzero result fails the run, or the add.
	 */
	int (*carry)(struct wpool_bridge *bridge, const struct wpool_batch *batch);
	/*
	 * A worker calls it before each chunk. It may use the three calls that take a chunk, and
	 * may lower the chunk's count, to 0 too, if it has carried those last items away.
	 */
	void (*before_chunk)(struct wpool_bridge *bridge, wpool_chunk *chunk, unsigned worker);
	/* Stands in for wpool_worklist_wait_for(), with its arguments checked. */
	int (*wait)(struct wpool_bridge *bridge, int64_t timeout_ns, int *status);
	/* Follows a wait that returned 0. */
	void (*destroy)(struct wpool_bridge *bridge);

	/* The lowest priority in work elsewhere, or INT64_MAX. A hint, so it is relaxed. */
	alignas(WP_CACHE_LINE) _Atomic int64_t priority;
};

/* What does not change while a list is attached. */
struct wpool_bridge_facts {
	size_t item_size;
	unsigned local_owners, max_workers;
	const struct wp_memory *memory;
	struct wpool_bridge *bridge; /* or NULL */
};

/* What a list is doing in this process. */
struct wpool_bridge_view {
	bool empty;            /* exact; all that its workers carried came before */
	bool has_idle_workers; /* a hint */
	int status;            /* nonzero once it has failed or been cancelled */
	int64_t priority;      /* the lowest priority in work, or INT64_MAX; a hint */
};

/* Any thread may make these calls. Only the last two can block. */

WPOOL_API struct wpool_bridge_facts wpool_bridge_facts(const wpool_worklist *list);
WPOOL_API struct wpool_bridge_view wpool_bridge_view(wpool_worklist *list);
WPOOL_API bool wpool_bridge_called_by_worker(const wpool_worklist *list);

/* For an empty list that no other thread uses. wpool_worklist_destroy() ends the bridge. */
WPOOL_API void wpool_bridge_attach(wpool_worklist *list, struct wpool_bridge *bridge);

/* As if a chunk had returned this. */
WPOOL_API void wpool_bridge_fail(wpool_worklist *list, int status);

/* Adds at least one item with a local owner or with none. If it cannot, the run fails. */
WPOOL_API void wpool_bridge_deliver(wpool_worklist *list, const struct wpool_batch *batch);

/* Sleeps until the list is empty here or the deadline comes. It never spins. */
WPOOL_API void wpool_bridge_nap(wpool_worklist *list, int64_t deadline);

/* These three are for `before_chunk`, with the chunk that it was given. */

/* Carries away all that the worker has for other processes' owners. */
WPOOL_API void wpool_bridge_send_mail(wpool_chunk *running);

/* Roughly how many tasks wait where this worker's new ones would go, or upstream from there. */
WPOOL_API int64_t wpool_bridge_queued(wpool_chunk *running);

/* Carries away the worker's oldest other chunk without an owner. False if it has none at hand. */
WPOOL_API bool wpool_bridge_carry_oldest(wpool_chunk *running);

/* The rest is for the worklist itself, and for a list that has a bridge. */

/* As wpool_worklist_wait_for(). */
int wp_bridge_wait(wpool_worklist *list, int64_t timeout_ns, int *status);

/* Waits, and ends the bridge unless that fails. */
int wp_bridge_detach(wpool_worklist *list);

#endif
