/* The thief's side of forks: stealing one, running it, and helping while a join waits. */
#ifndef WP_POOL_JOIN_H
#define WP_POOL_JOIN_H

#include "pool/runner.h"

/* What this runner writes into a cursor that it takes. */
static inline uint32_t wp_runner_mark(struct wp_runner *runner)
{
	return wp_fork_taken_by(runner->id, wp_forks_depth(&runner->forks));
}

/* Whether a thief could get a fork from this runner, now or by forcing. */
bool wp_runner_has_forks(struct wp_runner *runner);

/*
 * Takes the victim's oldest fork. A private one is asked for, and forced once the request has gone
 * unanswered for a while. `awaited` is the fork that the thief waits for in a join, or NULL.
 */
bool wp_runner_steal(struct wp_runner *thief, struct wp_runner *victim, const wpool_cursor *awaited,
		     struct wp_stolen_fork *fork);

/* Runs a fork that this runner has stolen, and hands the result back. */
void wp_runner_run_fork(struct wp_runner *runner, struct wp_stolen_fork *fork);

/* Waits until a thief has finished the fork at `at`, and meanwhile runs its descendants. */
void wp_runner_await_fork(struct wp_runner *runner, const wpool_cursor *at);

/* Sets the split request of each of the pool's runners. */
void wp_ask_all_to_share(void *pool);

#endif
