/*
 * A lock-free Chase-Lev deque of pointers, usable without a pool.
 *
 * One thread at a time, the owner, pushes and pops at one end; any thread steals at the other. The
 * ring grows and shrinks. Push and pop only retire an old ring, and wpool_deque_reclaim() frees it.
 */
#ifndef WORKPOOL_DEQUE_H
#define WORKPOOL_DEQUE_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

typedef struct wpool_deque wpool_deque;

typedef enum wpool_steal_result {
	WPOOL_STOLEN,
	WPOOL_EMPTY,
	WPOOL_LOST_RACE, /* another thread took the oldest item; more may remain */
} wpool_steal_result;

/*
 * Make an empty deque.
 *
 * Threads:   any.
 * Ownership: the caller destroys *deque.
 * Blocks:    only in malloc().
 *
 * Returns 0, -EINVAL or -ENOMEM.
 */
WPOOL_API int wpool_deque_create(wpool_deque **deque);

/*
 * Free the deque and its rings. NULL is ignored.
 *
 * Threads:   any, once no other call on it is under way.
 * Ownership: items that remain are still the caller's.
 * Blocks:    only in free(). Never fails.
 */
WPOOL_API void wpool_deque_destroy(wpool_deque *deque);

/*
 * Add an item as the newest.
 *
 * Threads:   the owner; steals may overlap.
 * Ownership: the deque never reads or frees what the item points to.
 * Blocks:    never: it is wait-free, but for allocating a larger ring.
 *
 * Returns 0, -EINVAL for NULL, or -ENOMEM.
 */
WPOOL_API int wpool_deque_push(wpool_deque *deque, void *item);

/*
 * Take the newest item, or NULL if there is none.
 *
 * Threads: the owner; steals may overlap.
 * Blocks:  never: it is wait-free, but for allocating a smaller ring, which it can do without.
 */
WPOOL_API void *wpool_deque_pop(wpool_deque *deque);

/*
 * Try to take the oldest item. *item is written only for WPOOL_STOLEN.
 *
 * Threads: any.
 * Blocks:  never: it is lock-free, but for registering a thread that is no worker with liburcu's mb
 *          flavour, once. A program that registers such a thread itself must do so before it
 * steals.
 */
WPOOL_API wpool_steal_result wpool_deque_steal(wpool_deque *deque, void **item);

/*
 * Shrink the ring to fit, and free the retired ones, which take up to a few times the memory of the
 * largest. They stay for a later call if a steal may be reading one and this call must not wait for
 * that: it never waits for a task's steal, nor in a task, a liburcu read section or a forked child.
 *
 * Threads: the owner; steals may overlap.
 * Blocks:  for a liburcu grace period, if a thread that is no worker has stolen. Never fails.
 */
WPOOL_API void wpool_deque_reclaim(wpool_deque *deque);

WPOOL_END_DECLS

#endif
