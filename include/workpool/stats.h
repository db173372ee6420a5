/*
 * Statistics, counted since the pool was made. They can be read while it runs; the counts include
 * all work that a finished wait covered.
 */
#ifndef WORKPOOL_STATS_H
#define WORKPOOL_STATS_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

typedef struct wpool_worker_stats {
	size_t size;
	uint64_t tasks_run; /* a worklist's chunks included */
	uint64_t tasks_discarded;
	uint64_t tasks_addressed; /* of those two, the ones sent to this worker alone, by no link */
	uint64_t forks_taken;     /* drawn along the links while idle */
	uint64_t forks_helped;    /* taken from a thief while waiting in a join, by no link */
	uint64_t polls_tried;     /* requests for work to a master or to another worker */
	uint64_t polls_won;
	uint64_t sleeps;
	uint64_t working_ns; /* waiting in a join included */
	uint64_t searching_ns;
	uint64_t asleep_ns;
} wpool_worker_stats;

#define WPOOL_WORKER_STATS_INIT WPOOL_SIZED(wpool_worker_stats)

/*
 * One direction of a link between two stations. Those below wpool_max_workers() are the workers;
 * the masters follow, the root first.
 */
typedef struct wpool_link_stats {
	size_t size;
	unsigned from, to;
	uint64_t transfers; /* tasks and forks that crossed it */
} wpool_link_stats;

#define WPOOL_LINK_STATS_INIT WPOOL_SIZED(wpool_link_stats)

/*
 * Fill *stats, whose size must be set, for a worker below wpool_max_workers().
 *
 * Any thread; never blocks. Returns 0 or -EINVAL.
 */
WPOOL_API int wpool_stats_of_worker(const wpool *pool, unsigned worker, wpool_worker_stats *stats);

/* The number of links, fixed when the pool is made. Any thread; never blocks or fails. */
WPOOL_API size_t wpool_links(const wpool *pool);

/*
 * Fill *stats, whose size must be set, for a link below wpool_links().
 *
 * Any thread; never blocks. Returns 0 or -EINVAL.
 */
WPOOL_API int wpool_stats_of_link(const wpool *pool, size_t link, wpool_link_stats *stats);

WPOOL_END_DECLS

#endif
