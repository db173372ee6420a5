/* Teams: threads that run one function at the same time, and so may wait for each other. */
#ifndef WORKPOOL_TEAM_H
#define WORKPOOL_TEAM_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

/* Read-only, and valid during that member's call. Private fields follow, so do not copy it. */
typedef struct wpool_member {
	unsigned rank; /* below size; the caller's is 0 */
	unsigned size; /* the same for all members */
} wpool_member;

/*
 * Call fn(member, arg) on up to `most` threads at once, and return how many. There are never more
 * than wpool_workers(), which is what 0 asks for. The team takes only workers that have nothing to
 * do, so fn must work with any size. It is not cancelled with the calling task.
 *
 * The caller is rank 0; outside a pool with no_guests, a worker is. Every member runs in the
 * caller's floating-point mode, and runs nothing else until its call returns.
 *
 * Threads: any, tasks and other pools' threads included.
 * Blocks:  for idle workers to wake, never for a busy one; then until every member has returned.
 *
 * It cannot fail. With a NULL pool, an inherited one or no memory, the team is the caller alone.
 */
WPOOL_API unsigned wpool_team(wpool *pool, unsigned most,
			      void (*fn)(wpool_member *member, void *arg), void *arg);

/*
 * Wait until every member has called this as often. Each then sees all that the others wrote
 * before.
 *
 * Threads: the member's thread.
 * Blocks:  yes: it spins briefly, and then sleeps. Never fails.
 */
WPOOL_API void wpool_team_barrier(wpool_member *member);

WPOOL_END_DECLS

#endif
