/*
 * A team is a place in the pool for one outside thread, the guest, to run a job beside workers.
 *
 * Workers are invited by ordinary tasks. An invitation outlives a short job and serves the next,
 * and a helper lingers briefly after each job, so a run of short jobs queues nothing. The guest
 * never waits for a helper to arrive: only for those that have taken a number to finish.
 */
#ifndef WP_POOL_TEAM_H
#define WP_POOL_TEAM_H

#include "pool/runner.h"

/* Runs once on the guest, at number 0, and once on each helper that arrives while that lasts. */
typedef void wp_job_fn(wpool_cursor *at, unsigned number, void *arg);

struct wp_team {
	struct wp_runner guest;
	alignas(WP_CACHE_LINE) _Atomic bool occupied;

	alignas(WP_CACHE_LINE) _Atomic uint64_t state;
	_Atomic unsigned wanted;
	wp_job_fn *job;
	void *arg;
};

/* From outside the pool. Returns false, with nothing run, if the pool has no place for a guest. */
bool wp_team_run(wpool *pool, unsigned helpers, wp_job_fn *job, void *arg);

#endif
