/*
 * The part of a pool that its groups use. Groups, worklists and futures may outlive
 * wpool_destroy(), so this part stays until the last of them has gone. It begins `struct wpool`.
 */
#ifndef WP_GROUP_CORE_H
#define WP_GROUP_CORE_H

#include "os/cpu.h"
#include "os/memory.h"
#include "os/process.h"
#include "sleep/wait.h"

#include <workpool/base.h>

/* One word, so that a submit needs no second test for a trace. */
enum wp_pool_mode {
	WP_POOL_OPEN,
	WP_POOL_TRACED,
	WP_POOL_CLOSED
};

struct wp_pool_core {
	unsigned process_generation;
	_Atomic unsigned mode;
	struct wp_memory memory;
	size_t size; /* of the whole pool */

	alignas(WP_CACHE_LINE) _Atomic size_t references;
	/* As an activity's `own_queued`, for threads that have none at hand. Only a statistic. */
	_Atomic size_t own_queued;
	struct wp_wait_table waits;
};

static inline struct wp_pool_core *wp_core_of(const wpool *pool)
{
	return (struct wp_pool_core *)pool;
}

/* A zeroed pool of that size, but for its core, with one reference. Returns 0 or -ENOMEM. */
int wp_pool_allocate(wpool **pool, const struct wp_memory *memory, size_t size);
void wp_pool_retain(wpool *pool);
void wp_pool_release(wpool *pool);

static inline struct wp_wait_table *wp_pool_waits(const wpool *pool)
{
	return &wp_core_of(pool)->waits;
}

/* Whether this process is a forked child of the one that made the pool. */
static inline bool wp_pool_is_inherited(const wpool *pool)
{
	return wp_unlikely(wp_core_of(pool)->process_generation != wp_process_generation);
}

/* Relaxed: a trace checks again under its locks, and a destroy may overlap no call. */
static inline enum wp_pool_mode wp_pool_mode(const wpool *pool)
{
	return (enum wp_pool_mode)atomic_load_explicit(&wp_core_of(pool)->mode,
						       memory_order_relaxed);
}

static inline bool wp_pool_is_traced(const wpool *pool)
{
	return wp_unlikely(wp_pool_mode(pool) == WP_POOL_TRACED);
}

static inline void wp_pool_count_own_queued(wpool *pool, ptrdiff_t change)
{
	atomic_fetch_add_explicit(&wp_core_of(pool)->own_queued, (size_t)change,
				  memory_order_relaxed);
}

/* 0 if the pool takes work, or the error to return. */
static inline int wp_pool_check(const wpool *pool)
{
	if (!pool)
		return -EINVAL;
	if (wp_pool_is_inherited(pool))
		return -ECHILD;
	return wp_unlikely(wp_pool_mode(pool) == WP_POOL_CLOSED) ? -ESHUTDOWN : 0;
}

#endif
