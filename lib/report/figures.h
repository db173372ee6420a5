/* All that a report is made from, and the diagnosis and predictions, which depend on nothing else.
 */
#ifndef WP_REPORT_FIGURES_H
#define WP_REPORT_FIGURES_H

#include "observe/summary.h"

#include <workpool/stats.h>

struct wp_figures {
	unsigned workers, cpus, spares;
	unsigned threads; /* that it has had, spares included */
	bool is_static, has_master, had_worklist, held_tasks_back;
	bool had_crew, had_nested_crew; /* a loop, pipeline or team; and one inside another */
	wpool_worker_stats all_workers, guests;
	wpool_pool_stats pool;
	uint64_t busiest_ns; /* the most that one worker worked, its waits left out */
	uint64_t gaps_ns;    /* the most that one worker was idle, its longest sleep left out */
	uint64_t ready_ns;   /* for which workers could have run, but had no CPU */
	uint64_t quiet_ns;   /* every worker has slept for this long in one go */
	struct wp_trace_summary trace;
};

enum wp_cause {
	WP_NOTHING_WRONG,
	WP_TASKS_TOO_SHORT,
	WP_HOT_QUEUE,
	WP_TASKS_BLOCK,
	WP_UNMARKED_BLOCKS, /* in a pool that has spares */
	WP_NO_SPARES,
	WP_TOO_FEW_SPARES,
	WP_TOO_FEW_CPUS,
	WP_SLOW_SERIAL_STAGE,
	WP_LONG_CHAIN,
	WP_UNEVEN_ON_STATIC,
	WP_SERIAL_SUBMITTER,
	WP_ONE_LONG_TASK,
	WP_TOO_LITTLE_WORK,
	/* The figures show the kind of loss, but no cause. */
	WP_BLOCKED_SOMEHOW,
	WP_IDLE_SOMEHOW,
	WP_LOST_SOMEHOW,
};

struct wp_diagnosis {
	enum wp_cause cause;
	unsigned percent; /* of the pool's time that is lost so, or else that went to work */
	uint64_t task_ns; /* the mean length of a task, or 0 */
};

/* In nanoseconds. */
struct wp_prediction {
	uint64_t low, high;
};

void wp_figures_read(const wpool *pool, struct wp_figures *figures);
struct wp_diagnosis wp_diagnose(const struct wp_figures *figures);

/* For figures with a trace that has a span. */
struct wp_prediction wp_predict(const struct wp_figures *figures, unsigned workers);

#endif
