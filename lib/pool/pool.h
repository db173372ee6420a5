/* The inside of a pool. */
#ifndef WP_POOL_POOL_H
#define WP_POOL_POOL_H

#include "os/process.h"
#include "pool/spin.h"
#include "pool/team.h"
#include "pool/worker.h"

/* Groups share these events in turn. A waiter that another group's signal wakes sleeps again. */
#define WP_GROUP_EVENTS 16
/* Outside threads that can take part in their loops at once. Any more only wait for theirs. */
#define WP_MOST_GUESTS 4

struct wpool {
	unsigned process_generation;
	_Atomic bool closed;
	_Atomic unsigned started; /* workers that have a thread: the active and the retired */
	unsigned cpus, team_count;
	struct wp_worker *workers;
	struct wp_team *teams;
	unsigned *pinned_to; /* a CPU for each worker, or NULL */
	struct wp_memory memory;
	wpool_options options; /* with the defaults filled in */
	char name[WP_THREAD_NAME_SIZE];

	struct wp_network network;
	struct wp_sleep sleep;
	wpool_group internal; /* the library's own tasks, for which nobody waits */

	/* Groups and worklists may outlive wpool_destroy(); this struct stays until they go. */
	_Atomic size_t references;
	_Atomic unsigned next_event;
	struct wp_event events[WP_GROUP_EVENTS];
	struct wp_lock resizing;
	struct wp_pending starting; /* new threads that have not run their start hook */
	struct wp_trace trace;
};

void wp_pool_retain(wpool *pool);
void wp_pool_release(wpool *pool);

static inline struct wp_event *wp_pool_event(wpool *pool)
{
	unsigned turn = atomic_fetch_add_explicit(&pool->next_event, 1, memory_order_relaxed);
	return &pool->events[turn % WP_GROUP_EVENTS];
}

static inline bool wp_pool_is_inherited(const wpool *pool)
{
	return pool->process_generation != wp_process_generation;
}

/* 0 if the pool takes work, or the error to return. */
static inline int wp_pool_check(const wpool *pool)
{
	if (!pool)
		return -EINVAL;
	if (wp_unlikely(wp_pool_is_inherited(pool)))
		return -ECHILD;
	return wp_unlikely(atomic_load_explicit(&pool->closed, memory_order_relaxed)) ? -ESHUTDOWN
										      : 0;
}

static inline bool wp_pool_is_closing(const wpool *pool)
{
	return atomic_load_explicit(&pool->sleep.closing, memory_order_relaxed);
}

/* Spinning would then take a CPU from a thread that has work. */
static inline bool wp_pool_is_crowded(const wpool *pool)
{
	return wp_network_active(&pool->network) > pool->cpus;
}

static inline unsigned wp_pool_started(const wpool *pool)
{
	/* Relaxed: their runners and mailboxes were made with the pool. */
	return atomic_load_explicit(&pool->started, memory_order_relaxed);
}

/* Those that may have forks. Their ids go to the guests first, then to the started workers. */
static inline unsigned wp_pool_runners(const wpool *pool)
{
	return pool->team_count + wp_pool_started(pool);
}

static inline struct wp_runner *wp_pool_runner(const wpool *pool, unsigned id)
{
	if (id < pool->team_count)
		return &pool->teams[id].guest;
	return &pool->workers[id - pool->team_count].runner;
}

/* Tasks that this worker has carried between run queues were out of sight, so are announced anew.
 */
static inline void wp_worker_notify_of_moves(struct wp_worker *worker)
{
	if (wp_unlikely(worker->handle.moved)) {
		worker->handle.moved = false;
		wp_sleep_notify(&worker->runner.pool->sleep);
	}
}

/* Starts or retires workers until that many are on state. On failure nothing has changed. */
int wp_pool_set_workers(wpool *pool, unsigned workers);

/* Ends the threads of workers [first, end), which have no work. */
void wp_pool_stop_workers(wpool *pool, unsigned first, unsigned end);

#endif
