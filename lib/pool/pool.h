/* A pool is a list of parts. Each has its own header, and none of the lower ones knows this one. */
#ifndef WP_POOL_POOL_H
#define WP_POOL_POOL_H

#include "group/core.h"
#include "observe/stages.h"
#include "pool/delays.h"
#include "pool/guest.h"
#include "pool/spares.h"
#include "pool/worker.h"
#include "sleep/sleep.h"

/* What patterns/future keeps for a whole pool. */
struct wp_pool_futures {
	alignas(WP_CACHE_LINE) _Atomic unsigned sweeps; /* see patterns/future/queued.c */
	alignas(WP_CACHE_LINE) _Atomic size_t dead_entries;
	_Atomic unsigned readers_of_workers; /* see pool/ending.c */
	struct wp_lock lock;                 /* for the list */
	struct wp_link open_promises;
};

struct wpool {
	struct wp_pool_core core;

	/* Fixed when the pool is made. */
	alignas(WP_CACHE_LINE) struct wp_worker *workers;
	unsigned worker_count; /* the most that it can have, spares included */
	unsigned cpus;
	bool no_guests;
	size_t stack_size;
	int64_t made_at;
	struct wp_threads *threads; /* lib/lifecycle's */

	struct wp_network network;
	struct wp_sleep sleep;
	struct wp_guests guests;
	struct wp_spares spares;
	alignas(WP_CACHE_LINE) _Atomic unsigned sleeping_joiners;
	struct wp_delays delays;
	struct wp_pool_futures futures;
	alignas(WP_CACHE_LINE) struct wp_trace trace;
	struct wp_serial_stages serial_stages;
	_Atomic bool had_worklist, held_tasks_back; /* for the report */
};

/* A task waits for its time or for its group's limit, so idle workers are no sign of a fault. */
static inline void wp_pool_note_held_task(wpool *pool)
{
	if (!atomic_load_explicit(&pool->held_tasks_back, memory_order_relaxed))
		atomic_store_explicit(&pool->held_tasks_back, true, memory_order_relaxed);
}

static inline bool wp_pool_moves_work(const wpool *pool)
{
	return pool->network.topology->moves_work;
}

/* Whether there are more workers than CPUs, so that spinning would hold up a thread with work. */
static inline bool wp_pool_is_crowded(const wpool *pool)
{
	return wp_network_active(&pool->network) > pool->cpus;
}

/* A runner's id is a worker's index or, from worker_count on, a guest's. */
static inline struct wp_runner *wp_pool_runner(const wpool *pool, unsigned id)
{
	if (id < pool->worker_count)
		return &pool->workers[id].runner;
	return &wp_guest_at(&pool->guests, id - pool->worker_count)->runner;
}

/* Visits the runners that may have forks. Start *cursor at 0; NULL follows the last. */
static inline struct wp_runner *wp_pool_next_runner(const wpool *pool, unsigned *cursor)
{
	if (*cursor < pool->network.queue_count) {
		for (unsigned count = wp_network_in_use(&pool->network); *cursor < count;) {
			unsigned number = pool->network.in_use[(*cursor)++]->number;
			if (number < pool->worker_count)
				return &pool->workers[number].runner;
		}
		*cursor = pool->network.queue_count;
	}
	unsigned guest = (*cursor)++ - pool->network.queue_count;
	return guest < wp_guest_count(&pool->guests) ? &wp_guest_at(&pool->guests, guest)->runner
						     : NULL;
}

#endif
