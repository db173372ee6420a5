#include "pool/runner.h"

#include "pool/pool.h"

/* About the cost of forcing: an owner that forks at all often answers far sooner. */
#define ANSWER_TIME (20 * WP_MICROSECOND)

WP_THREAD_LOCAL struct wp_runner *wp_this_runner;

int wp_runner_init(struct wp_runner *runner, wpool *pool, unsigned id, int index)
{
	wp_forks_init(&runner->forks, &pool->memory, pool->sleep.fenced);
	/* Nothing can take a fork there, so none need be shared. */
	if (!pool->network.topology->moves_work)
		runner->forks.request.word = WP_REQUEST_CLEAR;
	runner->pool = pool;
	runner->id = id;
	runner->index = index;
	return wp_event_init(&runner->progress);
}

void wp_runner_destroy(struct wp_runner *runner)
{
	wp_forks_destroy(&runner->forks);
	wp_event_destroy(&runner->progress);
}

/* [progress] Pairs with [park]: a joiner sees what we just stored, or we see the joiner. */
static void wake_joiners(struct wp_runner *runner)
{
	wp_full_fence();
	if (atomic_load_explicit(&runner->joiners, memory_order_relaxed) > 0)
		wp_event_signal(&runner->progress);
}

void wp_runner_share(struct wp_runner *runner, wpool_cursor *at)
{
	wp_forks_share(&runner->forks, at);
	wake_joiners(runner); /* its fence is also step P1, for the cleared trap */
	wp_sleep_notify(&runner->pool->sleep);
}

void wp_runner_run_fork(struct wp_runner *runner, const struct wp_taken_fork *fork)
{
	wp_fork_finish(fork, fork->fn(wp_forks_top(&runner->forks), fork->arg));
	wake_joiners(runner);
}

static bool has_run_out(struct wp_patience *patience)
{
	if (patience->exhausted)
		return true;
	int64_t now = wp_now();
	if (patience->asked_at == 0)
		patience->asked_at = now;
	return now - patience->asked_at >= ANSWER_TIME;
}

bool wp_runner_take_fork(struct wp_runner *runner, struct wp_runner *victim,
			 const wpool_cursor *awaited, struct wp_patience *patience,
			 struct wp_taken_fork *fork)
{
	enum wp_forks_seen seen = wp_forks_peek(&victim->forks);
	if (seen == WP_NO_FORKS)
		return false;
	if (seen == WP_PRIVATE_FORKS) {
		wp_forks_ask(&victim->forks);
		if (!has_run_out(patience))
			return false;
		wp_forks_force(&victim->forks);
		*patience = (struct wp_patience){0};
	}
	return wp_forks_take(&victim->forks, runner->id, awaited, fork);
}

/* The steps of sleep.h, with the thief for the only publisher. */
static void park(struct wp_runner *thief, const wpool_cursor *at)
{
	uint32_t ticket = wp_event_ticket(&thief->progress);
	atomic_fetch_add_explicit(&thief->joiners, 1, memory_order_relaxed);
	/* [park] Pairs with [progress]. */
	wp_full_fence();
	wp_forks_ask(&thief->forks);
	/* Without the barrier we may miss forks to help with, but never the end of our own. */
	wp_sleep_barrier(&thief->pool->sleep);
	wp_racy_point(WP_BEFORE_WAITING);
	if (wp_fork_state(at) != WP_FORK_DONE && wp_forks_peek(&thief->forks) == WP_NO_FORKS)
		wp_event_wait(&thief->progress, ticket, WP_NEVER);
	atomic_fetch_sub_explicit(&thief->joiners, 1, memory_order_relaxed);
}

/*
 * A thief takes a fork only when all of its own older forks are taken. So until it finishes ours,
 * every fork that its stack offers descends from ours.
 */
void wp_runner_await_fork(struct wp_runner *runner, wpool_cursor *at)
{
	struct wp_spin spin = {0};
	struct wp_patience patience = {0};
	for (uint32_t state; (state = wp_fork_state(at)) != WP_FORK_DONE;) {
		struct wp_runner *thief = wp_pool_runner(runner->pool, state - WP_FORK_TAKEN_BY);
		struct wp_taken_fork fork;
		bool crowded = wp_pool_is_crowded(runner->pool);
		patience.exhausted = crowded;
		wp_racy_point(WP_BEFORE_HELPING);
		if (wp_runner_take_fork(runner, thief, at, &patience, &fork)) {
			wp_count(&runner->forks_helped, 1);
			wp_runner_run_fork(runner, &fork);
			patience = (struct wp_patience){0};
		} else if (!crowded && wp_spin_again(&spin)) {
			continue;
		} else {
			park(thief, at);
		}
		spin = (struct wp_spin){0};
	}
}
