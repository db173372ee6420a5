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

struct wp_pool_core {
	unsigned process_generation;
	_Atomic bool closed;
	struct wp_memory memory;
	size_t size; /* of the whole pool */

	alignas(WP_CACHE_LINE) _Atomic size_t references;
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

/* 0 if the pool takes work, or the error to return. */
static inline int wp_pool_check(const wpool *pool)
{
	if (!pool)
		return -EINVAL;
	if (wp_pool_is_inherited(pool))
		return -ECHILD;
	bool closed = atomic_load_explicit(&wp_core_of(pool)->closed, memory_order_relaxed);
	return wp_unlikely(closed) ? -ESHUTDOWN : 0;
}

#endif
