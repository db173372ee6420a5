/*
 * Statistics: where the workers' time went, and how work moved between them. They count from the
 * making of the pool, and can be read while it runs. After a wait has returned, they include all
 * the work that it waited for. Start with wpool_report(), which reads them for you.
 */
#ifndef WORKPOOL_STATS_H
#define WORKPOOL_STATS_H

#include <workpool/trace.h>

WPOOL_BEGIN_DECLS

typedef struct wpool_worker_stats {
	size_t size;
	uint64_t tasks_run;       /* each future and each chunk of a worklist counts as one */
	uint64_t tasks_discarded; /* by this worker, after a cancel or a failure */
	uint64_t tasks_addressed; /* of those two, the ones that were sent to this worker alone */
	uint64_t forks_taken;     /* stolen from other threads when it had nothing to do */
	uint64_t forks_helped;    /* stolen while it waited in a join, to speed that join */
	uint64_t polls_tried;     /* times that it asked a master or another worker for work */
	uint64_t polls_won;       /* times that it then got some */
	uint64_t sleeps;          /* times that it went to sleep for lack of work */

	/* These three add up to the age of its thread. */
	uint64_t working_ns;   /* inside tasks, forks and loops, whether or not they were waiting */
	uint64_t searching_ns; /* awake, and looking for work */
	uint64_t asleep_ns;

	/* Parts of working_ns in which it did no work. */
	uint64_t waiting_ns;   /* in joins, and in the library's other waits */
	uint64_t blocked_ns;   /* between wpool_blocking_begin() and wpool_blocking_end() */
	uint64_t lock_wait_ns; /* for a queue that another thread was using */

	uint64_t cpu_ns;          /* its thread's CPU time; 0 for guests */
	uint64_t longest_run_ns;  /* the longest time that up to 32 tasks in a row have taken */
	uint64_t times_idle;      /* times that it ran out of work, whether or not it then slept */
	uint64_t tasks_dependent; /* of tasks_run, the futures that had prerequisites */
	uint64_t direct_moves;    /* tasks that it moved between two queues that no link joins */
} wpool_worker_stats;

#define WPOOL_WORKER_STATS_INIT WPOOL_SIZED(wpool_worker_stats)

typedef struct wpool_pool_stats {
	size_t size;
	uint64_t elapsed_ns; /* since the pool was made */
	uint64_t queued;     /* tasks that wait for a worker now, in any queue */

	/* From samples of the queues that submitted tasks pass through. */
	uint64_t deepest_queue; /* the most tasks seen in one */
	uint64_t delay_samples; /* how many tasks were timed from entering one to leaving it */
	uint64_t delay_total_ns, delay_longest_ns;

	/* From the latest trace; 0 if there was none. See trace.h. */
	uint64_t work_ns; /* the time that one worker would take */
	uint64_t span_ns; /* of the longest chain in that work, as far as it could be timed */

	/* Of pipelines that have ended: the time in each one's slowest serial stage, estimated. */
	uint64_t serial_stage_ns;
	char serial_stage[WPOOL_MAX_LABEL + 1]; /* the label of the slowest of those stages */

	/* The part of span_ns that surely is a chain. If it is less, more workers may beat span_ns.
	 */
	uint64_t span_floor_ns;
} wpool_pool_stats;

#define WPOOL_POOL_STATS_INIT WPOOL_SIZED(wpool_pool_stats)

/*
 * One direction of a link, along which tasks move from one queue to another. `from` and `to` are
 * workers' indices or, from wpool_max_workers() on, masters, of which the root comes first.
 */
typedef struct wpool_link_stats {
	size_t size;
	unsigned from, to;
	uint64_t transfers; /* tasks that crossed it; on WPOOL_DISTRIBUTED, stolen forks too */
} wpool_link_stats;

#define WPOOL_LINK_STATS_INIT WPOOL_SIZED(wpool_link_stats)

/*
 * Write a table of the statistics; after a trace, its work and span and the times predicted for 1
 * to 64 workers; and the main loss of time, with what to try if the figures show its cause. Make
 * the pool just before the work that you want explained.
 *
 * Threads:   any.
 * Ownership: `out` is flushed, and stays the caller's.
 * Blocks:    while it writes. It also reads a file under /proc for each worker.
 *
 * Returns 0, -EINVAL or -EIO.
 */
WPOOL_API int wpool_report(const wpool *pool, FILE *out);

/*
 * Fill *stats, whose size must be set, for a worker below wpool_max_workers().
 *
 * Any thread; never blocks. Returns 0 or -EINVAL.
 */
WPOOL_API int wpool_stats_of_worker(const wpool *pool, unsigned worker, wpool_worker_stats *stats);

/*
 * The same for all guests together: the outside threads that took part in their own loops,
 * pipelines and invokes. The time of calls of a few microseconds is estimated.
 */
WPOOL_API int wpool_stats_of_guests(const wpool *pool, wpool_worker_stats *stats);

/* Fill *stats, whose size must be set. Any thread; blocks while a trace is written; 0 or -EINVAL.
 */
WPOOL_API int wpool_stats_of_pool(const wpool *pool, wpool_pool_stats *stats);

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
