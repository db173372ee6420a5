/*
 * Delayed tasks wait in a heap until they are due, and then join their queue. No thread is kept for
 * that. While there are any, busy workers look at the clock between tasks, and one idle worker
 * *watches*: it sleeps only until the earliest is due.
 *
 * To sleep/sleep.h, a delayed task that nobody watches is work. So whoever adds an earlier one
 * notifies, and a watcher that finds other work has another worker woken in its place.
 */
#ifndef WP_POOL_DELAYS_H
#define WP_POOL_DELAYS_H

#include "pool/worker.h"

struct wp_delays {
	/* Both WP_NEVER if there is none. Relaxed: the fences of sleep/sleep.h order them. */
	alignas(WP_CACHE_LINE) _Atomic int64_t earliest, watched;

	alignas(WP_CACHE_LINE) struct wp_lock lock; /* for the rest, and for groups' `delayed` */
	struct wp_delayed **heap;
	size_t count, capacity;
	uint64_t added;
	bool closed;
};

void wp_delays_init(struct wp_delays *delays);

/* Adds a task that is counted as pending, for worker `to` or for any. False without memory. */
bool wp_delays_add(wpool_group *group, int to, int64_t delay, const struct wp_task *task);

void wp_delays_queue_due(struct wp_worker *worker);

/* For wpool_destroy(): has the workers discard every delayed task, and each that comes later. */
void wp_delays_close(wpool *pool);

static inline int64_t wp_delays_earliest(const struct wp_delays *delays)
{
	return atomic_load_explicit(&delays->earliest, memory_order_relaxed);
}

static inline bool wp_delays_need_watcher(const struct wp_delays *delays)
{
	return wp_delays_earliest(delays) <
	       atomic_load_explicit(&delays->watched, memory_order_relaxed);
}

/*
 * For a worker on its way to sleep, before its last look. Returns when it must wake, or WP_NEVER.
 * Once it is awake it passes that to the second call.
 */
int64_t wp_delays_watch(struct wp_delays *delays);
void wp_delays_stop_watching(struct wp_delays *delays, int64_t until);

#endif
