/* What a trace has found out about the shape of a program. Times are in nanoseconds. */
#ifndef WP_OBSERVE_SUMMARY_H
#define WP_OBSERVE_SUMMARY_H

#include "observe/path.h"

#include <workpool/trace.h>

/* Each thread adds up its own. */
struct wp_trace_totals {
	uint64_t work;     /* in the user's code, without waits for the library or for a CPU */
	uint64_t steps;    /* the stretches in which that was timed */
	uint64_t blocked;  /* the part of it in blocking regions */
	uint64_t overhead; /* in the library, from the end of one task to the start of the next */
	uint64_t without_cpu;      /* ready to run, and left out of all the others */
	uint64_t wakes, wake_time; /* how often an idle thread started on work, and how late */
};

struct wp_trace_summary {
	uint64_t elapsed;
	struct wp_trace_totals totals;
	uint64_t step_cost; /* at most what timing has added to each step */
	uint64_t serial;    /* in outside threads, while the pool waited for them to give it work */

	/* Of the longest path; see path.h. */
	uint64_t span[WP_LENGTHS];
	uint64_t without_worker, handovers;
	bool has_limit;
	struct wp_span_share {
		uint64_t time;
		uint32_t name;
		char label[WPOOL_MAX_LABEL + 1]; /* empty if the name is no hash, or was not kept */
	} shares[WP_PATH_SHARES];                /* the greatest first */
};

/* What one worker would take: all the pool's work, and the time in which it would have none. */
static inline uint64_t wp_summary_work(const struct wp_trace_summary *summary)
{
	uint64_t pauses = 0;
	for (const struct wp_span_share *share = summary->shares;
	     share < summary->shares + WP_PATH_SHARES; share++)
		pauses += share->name == WP_NAME_DELAY || share->name == WP_NAME_OUTSIDE
				  ? share->time
				  : 0;
	return summary->totals.work + wp_most(summary->serial, pauses);
}

/* What is uncertain can make the timed length longer than any chain of that work. */
static inline uint64_t wp_summary_span(const struct wp_trace_summary *summary)
{
	return wp_least(summary->span[WP_SPAN_TIMED], wp_summary_work(summary));
}

/* If so, work over span limits the speed-up. Otherwise the parallelism is at least that. */
static inline bool wp_summary_is_exact(const struct wp_trace_summary *summary)
{
	return summary->span[WP_SPAN_FLOOR] >= wp_summary_span(summary) / 20 * 19;
}

#endif
