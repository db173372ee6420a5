/*
 * The part of a pool that its groups use. Groups, worklists and futures may outlive
 * wpool_destroy(), so this part stays until the last of them has gone. It begins `struct wpool`.
 */
#ifndef WP_GROUP_CORE_H
#define WP_GROUP_CORE_H

#include "os/cpu.h"
#include "os/event.h"
#include "os/memory.h"
#include "os/process.h"

#include <workpool/base.h>

/* Groups share these events. A waiter that another group's signal wakes sleeps again. */
#define WP_GROUP_EVENTS 16

struct wp_pool_core {
	unsigned process_generation;
	_Atomic bool closed;
	struct wp_memory memory;
	size_t size; /* of the whole pool */

	alignas(WP_CACHE_LINE) _Atomic size_t references;
	_Atomic unsigned next_event;
	alignas(WP_CACHE_LINE) struct wp_event events[WP_GROUP_EVENTS];
};

static inline struct wp_pool_core *wp_core_of(const wpool *pool)
{
	return (struct wp_pool_core *)pool;
}

/* A zeroed pool of that size, but for its core, with one reference. Returns 0 or an error. */
int wp_pool_allocate(wpool **pool, const struct wp_memory *memory, size_t size);
void wp_pool_retain(wpool *pool);
void wp_pool_release(wpool *pool);

/* The shared events, in rotation. */
struct wp_event *wp_pool_event(wpool *pool);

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
