/*
 * A joiner helps its thief, that thief's own thieves, and so on: transitive leapfrogging, as in
 * Wool. It never takes other work, because wp_forks_take() checks each fork's ancestry.
 *
 * A joiner that has found nothing for a while:
 *   J1. records which fork it sleeps for, and fences;
 *   J2. looks at each runner that is running a descendant of that fork. If one has forks, it stays
 *       awake. If one is not eager, it asks it to share;
 *   J3. if it had to ask, issues the process-wide barrier and looks once more;
 *   J4. sleeps, unless its fork is done.
 *
 * Why it is woken:
 *   1. The thief stores DONE, fences and reads the record; the joiner stores the record, fences
 *      and reads the state. So one sees the other, and a join always ends.
 *   2. An eager runner shares each fork, fences, and wakes the nearest sleeping joiner among the
 *      fork's ancestors. So J2 sees the fork or a joiner is woken. The same holds when the runner
 *      stops being eager, and a thief becomes eager before it starts on a stolen fork.
 *   3. A runner that was asked in J2 made each fork before the barrier, and J3 sees it; or after,
 *      and then it sees the request and becomes eager.
 *   4. Whoever steals from a stack that has more forks wakes the next joiner.
 *   5. A joiner that was woken for one fork may steal another. So after its steal it wakes the next
 *      joiner above it, which can take any fork that it could have taken.
 */
#include "pool/join.h"

#include "os/barrier.h"
#include "os/spin.h"
#include "pool/pool.h"
#include "pool/share.h"
#include "pool/traced.h"

/* About the cost of forcing. An owner that forks at all often answers far sooner. */
#define ANSWER_TIME (20 * WP_MICROSECOND)

enum {
	/* How far a random walk follows the thieves. A joiner looks at all before it sleeps. */
	STEPS_A_WALK = 6,
	JOINERS_WOKEN_AHEAD = 8
};

/* In a fenced pool, a private fork is from before the barrier failed, and cannot be forced. */
static enum wp_forks_seen peek(struct wp_runner *runner)
{
	enum wp_forks_seen seen = wp_forks_peek(&runner->forks);
	return seen == WP_PRIVATE_FORKS && wp_sleep_is_fenced(&runner->pool->sleep) ? WP_NO_FORKS
										    : seen;
}

bool wp_runner_has_forks(struct wp_runner *runner)
{
	return peek(runner) != WP_NO_FORKS;
}

void wp_ask_all_to_share(void *pool)
{
	int64_t now = wp_now();
	struct wp_runner *runner;
	for (unsigned cursor = 0; (runner = wp_pool_next_runner(pool, &cursor));)
		wp_forks_ask(&runner->forks, now);
}

/* No private fork can be forced from now on, so every runner must stop making them. */
static void give_up_barriers(wpool *pool)
{
	wp_sleep_become_fenced(&pool->sleep);
	wp_ask_all_to_share(pool);
}

static struct wp_thief describe_thief(struct wp_runner *runner, const wpool_cursor *awaited)
{
	return (struct wp_thief){wp_runner_mark(runner), awaited,
				 wp_forks_frame(&runner->forks)->level};
}

bool wp_runner_steal(struct wp_runner *thief, struct wp_runner *victim, const wpool_cursor *awaited,
		     struct wp_stolen_fork *fork)
{
	enum wp_forks_seen seen = peek(victim);
	if (seen == WP_NO_FORKS)
		return false;
	if (seen == WP_PRIVATE_FORKS) {
		if (wp_forks_ask(&victim->forks, wp_now()) < ANSWER_TIME)
			return false;
		if (!wp_forks_force(&victim->forks))
			give_up_barriers(thief->pool);
	}
	struct wp_thief description = describe_thief(thief, awaited);
	if (!wp_forks_take(&victim->forks, &description, fork))
		return false;
	wp_count(awaited ? &thief->activity.forks_helped : &thief->activity.forks_taken, 1);
	wp_trace_note(&thief->trace, WP_TRACED_STEAL, 0, victim->index);
	if (wp_runner_has_forks(victim))
		wp_wake_joiner_above(thief->pool, fork->frame.parent);
	return true;
}

void wp_runner_run_fork(struct wp_runner *runner, struct wp_stolen_fork *fork)
{
	wp_runner_become_eager(runner);
	runner->loops_and_steals++;
	uintptr_t result = wp_trace_is_on(&runner->trace)
				   ? wp_run_fork_traced(runner, fork)
				   : wp_runner_call(runner, &fork->frame, fork->fn, fork->arg);
	runner->loops_and_steals--;
	wp_fork_finish(fork->cursor, result);
	wp_full_fence(); /* with J1 */
	wp_wake_joiner_of(&fork->frame);
}

/* Tries the thief that `state` names, then one of its own thieves at random, and so on. */
static bool steal_descendant(struct wp_runner *runner, const wpool_cursor *at, uint32_t state,
			     struct wp_stolen_fork *fork)
{
	for (int steps = 0;
	     steps < STEPS_A_WALK && state >= WP_FORK_TAKEN && wp_fork_state(at) != WP_FORK_DONE;
	     steps++) {
		struct wp_runner *victim = wp_pool_runner(runner->pool, wp_fork_thief(state));
		if (wp_runner_steal(runner, victim, at, fork))
			return true;
		state = wp_forks_pick_taken(&victim->forks, wp_fork_thiefs_base(state),
					    &runner->random);
	}
	return false;
}

/* J2. Returns a runner that has forks for this joiner, or NULL. */
static struct wp_runner *find_descendant(struct wp_runner *runner, const wpool_cursor *at,
					 bool *asked)
{
	struct wp_thief thief = describe_thief(runner, at);
	struct wp_runner *other;
	for (unsigned cursor = 0; (other = wp_pool_next_runner(runner->pool, &cursor));) {
		if (other == runner || wp_forks_frame(&other->forks) == &other->forks.bottom)
			continue;
		bool is_eager = wp_forks_request(&other->forks) == WP_REQUEST_EAGER;
		bool has_forks = wp_runner_has_forks(other);
		if ((is_eager && !has_forks) || !wp_forks_are_needed(&other->forks, &thief))
			continue;
		if (has_forks)
			return other;
		wp_forks_ask(&other->forks, wp_now());
		*asked = true;
	}
	return NULL;
}

/*
 * When a fork ends, the joins above it often end too, and waking those joiners one after another
 * would take a wake latency each. Any that is woken in vain just looks for work and sleeps again.
 */
static void wake_joiners_ahead(struct wp_runner *runner)
{
	struct wp_frame *frame = wp_forks_frame(&runner->forks);
	for (int left = JOINERS_WOKEN_AHEAD; left > 0 && wp_wake_joiner_above(runner->pool, frame);)
		left--;
}

/* Returns a runner to steal from if it found one. It has then not slept, but may have been woken.
 */
static struct wp_runner *sleep_in_join(struct wp_runner *runner, const wpool_cursor *at,
				       bool *woken)
{
	wpool *pool = runner->pool;
	uint32_t ticket = wp_event_ticket(&runner->event);
	atomic_fetch_add_explicit(&pool->sleeping_joiners, 1, memory_order_relaxed);
	/* Pairs with the acquire in wp_wake_joiner_of(): its signal comes after our ticket. */
	atomic_store_explicit(&runner->asleep_for, at, memory_order_release);
	wp_full_fence(); /* J1 */
	bool asked = false;
	struct wp_runner *victim = find_descendant(runner, at, &asked);
	if (!victim && asked && !wp_sleep_is_fenced(&pool->sleep)) {
		if (!wp_process_barrier()) /* J3 */
			give_up_barriers(pool);
		victim = find_descendant(runner, at, &asked);
	}
	wp_racy_point(WP_BEFORE_WAITING);
	bool sleeps = !victim && wp_fork_state(at) != WP_FORK_DONE;
	if (sleeps)
		wp_runner_sleep(&runner->event, ticket, WP_NEVER);
	*woken = !atomic_exchange_explicit(&runner->asleep_for, NULL, memory_order_relaxed);
	atomic_fetch_sub_explicit(&pool->sleeping_joiners, 1, memory_order_relaxed);
	if (sleeps && wp_fork_state(at) == WP_FORK_DONE && !wp_pool_is_crowded(pool))
		wake_joiners_ahead(runner);
	return victim;
}

/* Returns true with a descendant to run, or false once the awaited fork is done. */
static bool await_descendant(struct wp_runner *runner, const wpool_cursor *at,
			     struct wp_stolen_fork *fork, bool *woken)
{
	bool crowded = wp_pool_is_crowded(runner->pool);
	struct wp_spin spin = {0};
	for (uint32_t state; (state = wp_fork_state(at)) != WP_FORK_DONE;) {
		wp_racy_point(WP_BEFORE_HELPING);
		if (steal_descendant(runner, at, state, fork))
			return true;
		if (!crowded && wp_spin_while(&spin, &at->state, state))
			continue;
		struct wp_runner *victim = sleep_in_join(runner, at, woken);
		if (victim && wp_runner_steal(runner, victim, at, fork))
			return true;
		if (victim)
			wp_give_way(&spin);
		else
			spin = (struct wp_spin){0};
	}
	return false;
}

void wp_runner_await_fork(struct wp_runner *runner, const wpool_cursor *at)
{
	while (wp_fork_state(at) != WP_FORK_DONE) {
		struct wp_stolen_fork fork;
		enum wp_phase phase = wp_runner_begin_wait(runner);
		bool woken = false, stolen = await_descendant(runner, at, &fork, &woken);
		wp_runner_end_wait(runner, phase);
		if (stolen && woken)
			wp_wake_joiner_above(runner->pool, wp_forks_frame(&runner->forks));
		if (stolen)
			wp_runner_run_fork(runner, &fork);
	}
}
