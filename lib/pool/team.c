#include "pool/team.h"

#include "pool/pool.h"

/* The state is one word, so that a helper cannot leave just as a job that counts on it opens. */
enum {
	COUNT_BITS = 11
};
#define INSIDE UINT64_C(1)             /* helpers in the job */
#define JOINED (INSIDE << COUNT_BITS)  /* helpers that have come to this job */
#define INVITED (JOINED << COUNT_BITS) /* invitations, queued or being served */
#define OPEN (INVITED << COUNT_BITS)   /* the guest is still in the job */
#define GUEST_ASLEEP (OPEN << 1)       /* until the last helper is out */
#define JOB_NUMBER (GUEST_ASLEEP << 1) /* wraps harmlessly */

_Static_assert(WPOOL_MAX_WORKERS < 1 << COUNT_BITS, "a count must hold every worker");

/* A lingering helper is not idle, so other tasks wait for it: this long, or one job, at most. */
#define LINGER_TIME (10 * WP_MICROSECOND)
#define SHIFT_TIME (200 * WP_MICROSECOND)

static unsigned count_of(uint64_t state, uint64_t unit)
{
	return (unsigned)(state / unit % (1U << COUNT_BITS));
}

static bool try_to_change(struct wp_team *team, uint64_t *state, uint64_t changed)
{
	/* Relaxed: it succeeds only for the job that help() has acquired. */
	return atomic_compare_exchange_weak_explicit(&team->state, state, changed,
						     memory_order_relaxed, memory_order_relaxed);
}

static void serve(struct wp_team *team, struct wp_worker *helper, unsigned number)
{
	wp_tsan_acquire(&team->job);
	team->job(wp_forks_top(&helper->runner.forks), number, team->arg);
	wp_tsan_release(&team->state);
	/* [out] Pairs with the acquires in close_job(). */
	uint64_t state = atomic_fetch_sub_explicit(&team->state, INSIDE, memory_order_release);
	if (state & GUEST_ASLEEP && count_of(state, INSIDE) == 1)
		wp_event_signal(&team->guest.progress);
}

static bool is_wanted_elsewhere(struct wp_worker *helper)
{
	return wp_worker_state(helper) != WP_ACTIVE ||
	       wp_fifo_has_tasks(&helper->handle.own->mailbox) ||
	       wp_handle_sees_tasks(&helper->handle);
}

static int help(wpool_context *context, void *arg)
{
	struct wp_team *team = arg;
	struct wp_worker *helper = wp_worker_of(context);
	bool lingers = !wp_pool_is_crowded(helper->runner.pool);
	int64_t shift_began = wp_now();
	struct wp_spin spin = {0};
	for (uint64_t served = UINT64_MAX;;) {
		/* Pairs with [open]: we see that job, and its `wanted` or a later one's. */
		uint64_t state = atomic_load_explicit(&team->state, memory_order_acquire);
		unsigned joined = count_of(state, JOINED);
		bool needed = state & OPEN && state / JOB_NUMBER != served &&
			      joined < atomic_load_explicit(&team->wanted, memory_order_relaxed);
		wp_racy_point(WP_BEFORE_JOINING_TEAM);
		if (!needed) {
			if (lingers && wp_spin_again(&spin) && spin.now - spin.began < LINGER_TIME)
				continue;
			if (try_to_change(team, &state, state - INVITED))
				return 0;
		} else if (try_to_change(team, &state, state + JOINED + INSIDE)) {
			serve(team, helper, joined + 1);
			served = state / JOB_NUMBER;
			spin.began = spin.now = wp_now();
			if (spin.now - shift_began < SHIFT_TIME)
				continue;
			shift_began = spin.now;
			if (is_wanted_elsewhere(helper) &&
			    wp_worker_send(helper, WPOOL_ANY_WORKER, help, team))
				return 0;
		}
	}
}

static void open_job(struct wp_team *team, unsigned helpers)
{
	atomic_store_explicit(&team->wanted, helpers, memory_order_relaxed);
	wp_tsan_release(&team->job);
	uint64_t state = atomic_load_explicit(&team->state, memory_order_relaxed), opened;
	unsigned invited;
	do {
		invited = count_of(state, INVITED);
		opened = (state / JOB_NUMBER + 1) * JOB_NUMBER + OPEN +
			 (invited > helpers ? invited : helpers) * INVITED;
		/* [open] Pairs with the helpers' acquires. */
	} while (!atomic_compare_exchange_weak_explicit(
		&team->state, &state, opened, memory_order_release, memory_order_relaxed));

	/* Without memory for an invitation, the job has one helper fewer. */
	for (; invited < helpers; invited++)
		if (wpool_submit(&team->guest.pool->internal, help, team) != 0)
			atomic_fetch_sub_explicit(&team->state, INVITED, memory_order_relaxed);
}

/* The acquires pair with [out]: the guest sees what its helpers wrote. */
static void close_job(struct wp_team *team)
{
	uint64_t state = atomic_fetch_sub_explicit(&team->state, OPEN, memory_order_acquire);
	struct wp_spin spin = {0};
	while (count_of(state, INSIDE) > 0) {
		if (wp_pool_is_crowded(team->guest.pool) || !wp_spin_again(&spin)) {
			uint32_t ticket = wp_event_ticket(&team->guest.progress);
			/* Relaxed: a ticket that came after the signal would bring [out] with it.
			 */
			state = atomic_fetch_or_explicit(&team->state, GUEST_ASLEEP,
							 memory_order_relaxed);
			wp_racy_point(WP_BEFORE_WAITING);
			if (count_of(state, INSIDE) > 0)
				wp_event_wait(&team->guest.progress, ticket, WP_NEVER);
		}
		state = atomic_load_explicit(&team->state, memory_order_acquire);
	}
	wp_tsan_acquire(&team->state);
}

static struct wp_team *occupy(wpool *pool)
{
	for (unsigned i = 0; i < pool->team_count; i++)
		/* Pairs with the release in wp_team_run(): the last guest has finished with it. */
		if (!atomic_exchange_explicit(&pool->teams[i].occupied, true,
					      memory_order_acquire)) {
			wp_tsan_acquire(&pool->teams[i].occupied);
			return &pool->teams[i];
		}
	return NULL;
}

bool wp_team_run(wpool *pool, unsigned helpers, wp_job_fn *job, void *arg)
{
	struct wp_team *team = occupy(pool);
	if (!team)
		return false;
	/* The invitations are sent while this thread is still outside, like any other submit. */
	if (helpers > 0) {
		team->job = job;
		team->arg = arg;
		open_job(team, helpers);
	}
	team->guest.outer = wp_this_runner;
	wp_this_runner = &team->guest;
	job(wp_forks_top(&team->guest.forks), 0, arg);
	wp_this_runner = team->guest.outer;
	if (helpers > 0)
		close_job(team);

	wp_forks_trim(&team->guest.forks);
	wp_tsan_release(&team->occupied);
	/* Pairs with the acquire in occupy(). */
	atomic_store_explicit(&team->occupied, false, memory_order_release);
	return true;
}
