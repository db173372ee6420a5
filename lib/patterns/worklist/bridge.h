/*
 * A bridge joins a worklist to its likes in other processes. It is for libworkpool-mpi of the same
 * build alone: these calls are exported under a private version, and may change.
 */
#ifndef WP_PATTERNS_WORKLIST_BRIDGE_H
#define WP_PATTERNS_WORKLIST_BRIDGE_H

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

	/* Both are hints, so relaxed. */
	_Atomic int wanted;    /* chunks without an owner to give away; workers count it down */
	_Atomic int64_t level; /* the lowest priority in work elsewhere, or INT64_MAX */
};

/* Before any item is added. The bridge must outlive the list. Never blocks or fails. */
WPOOL_API void wpool_bridge_attach(wpool_worklist *list, struct wpool_bridge *bridge);

/* As wpool_worklist_add(), for at least one item with a local owner or with none. */
WPOOL_API int wpool_bridge_deliver(wpool_worklist *list, const struct wpool_batch *batch);

/* The lowest priority in work here, or INT64_MAX. Any thread; never blocks or fails. */
WPOOL_API int64_t wpool_bridge_level(const wpool_worklist *list);

#endif
