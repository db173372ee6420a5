#include "pool/crew.h"

#include "pool/pool.h"

/* The roll is one word, so that a helper cannot leave just as a job that counts on it opens. */
enum {
	COUNT_BITS = 11
};
#define INSIDE UINT64_C(1)              /* helpers in the job */
#define SEATED (INSIDE << COUNT_BITS)   /* helpers that have come to this job */
#define ENLISTED (SEATED << COUNT_BITS) /* invitations, queued or being served */
#define OPEN (ENLISTED << COUNT_BITS)   /* the guest is still in the job */
#define GUEST_ASLEEP (OPEN << 1)        /* until the last helper is out */
#define JOB_NUMBER (GUEST_ASLEEP << 1)  /* wraps harmlessly */

_Static_assert(WPOOL_MAX_WORKERS < 1 << COUNT_BITS, "a count must hold every worker");

/* A lingering helper is not idle, so other tasks wait for it: this long, or one job, at most. */
#define LINGER_TIME (10 * WP_MICROSECOND)
#define SHIFT_TIME (200 * WP_MICROSECOND)

static unsigned count_of(uint64_t roll, uint64_t unit)
{
	return (unsigned)(roll / unit % (1U << COUNT_BITS));
}

static bool try_to_change(struct wp_crew *crew, uint64_t *roll, uint64_t changed)
{
	/* Relaxed: it succeeds only for the job that help() has acquired. */
	return atomic_compare_exchange_weak_explicit(&crew->roll, roll, changed,
						     memory_order_relaxed, memory_order_relaxed);
}

static void serve(struct wp_crew *crew, struct wp_worker *helper, unsigned seat)
{
	wp_tsan_acquire(&crew->job);
	crew->job(wp_forks_top(&helper->runner.forks), seat, crew->arg);
	wp_tsan_release(&crew->roll);
	/* [out] Pairs with the acquires in close_job(). */
	uint64_t roll = atomic_fetch_sub_explicit(&crew->roll, INSIDE, memory_order_release);
	if (roll & GUEST_ASLEEP && count_of(roll, INSIDE) == 1)
		wp_event_signal(&crew->guest.progress);
}

static bool is_wanted_elsewhere(struct wp_worker *helper)
{
	return wp_worker_duty(helper) != WP_ON_DUTY ||
	       wp_queue_has_tasks(&helper->port.own->mailbox) || wp_port_sees_tasks(&helper->port);
}

static int help(wpool_context *context, void *arg)
{
	struct wp_crew *crew = arg;
	struct wp_worker *helper = wp_worker_of(context);
	bool lingers = !wp_pool_is_crowded(helper->runner.pool);
	int64_t shift_began = wp_now();
	struct wp_spin spin = {0};
	for (uint64_t served = UINT64_MAX;;) {
		/* Pairs with [open]: we see that job, and its `wanted` or a later one's. */
		uint64_t roll = atomic_load_explicit(&crew->roll, memory_order_acquire);
		unsigned seated = count_of(roll, SEATED);
		bool needed = roll & OPEN && roll / JOB_NUMBER != served &&
			      seated < atomic_load_explicit(&crew->wanted, memory_order_relaxed);
		wp_racy_point(WP_BEFORE_TAKING_SEAT);
		if (!needed) {
			if (lingers && wp_spin_again(&spin) && spin.now - spin.began < LINGER_TIME)
				continue;
			if (try_to_change(crew, &roll, roll - ENLISTED))
				return 0;
		} else if (try_to_change(crew, &roll, roll + SEATED + INSIDE)) {
			serve(crew, helper, seated + 1);
			served = roll / JOB_NUMBER;
			spin.began = spin.now = wp_now();
			if (spin.now - shift_began < SHIFT_TIME)
				continue;
			shift_began = spin.now;
			if (is_wanted_elsewhere(helper) &&
			    wp_worker_send(helper, WPOOL_ANY_WORKER, help, crew))
				return 0;
		}
	}
}

static void open_job(struct wp_crew *crew, unsigned helpers)
{
	atomic_store_explicit(&crew->wanted, helpers, memory_order_relaxed);
	wp_tsan_release(&crew->job);
	uint64_t roll = atomic_load_explicit(&crew->roll, memory_order_relaxed), opened;
	unsigned enlisted;
	do {
		enlisted = count_of(roll, ENLISTED);
		opened = (roll / JOB_NUMBER + 1) * JOB_NUMBER + OPEN +
			 (enlisted > helpers ? enlisted : helpers) * ENLISTED;
		/* [open] Pairs with the helpers' acquires. */
	} while (!atomic_compare_exchange_weak_explicit(
		&crew->roll, &roll, opened, memory_order_release, memory_order_relaxed));

	/* Without memory for an invitation, the job has one helper fewer. */
	for (; enlisted < helpers; enlisted++)
		if (wpool_submit(&crew->guest.pool->errands, help, crew) != 0)
			atomic_fetch_sub_explicit(&crew->roll, ENLISTED, memory_order_relaxed);
}

/* The acquires pair with [out]: the guest sees what its helpers wrote. */
static void close_job(struct wp_crew *crew)
{
	uint64_t roll = atomic_fetch_sub_explicit(&crew->roll, OPEN, memory_order_acquire);
	struct wp_spin spin = {0};
	while (count_of(roll, INSIDE) > 0) {
		if (wp_pool_is_crowded(crew->guest.pool) || !wp_spin_again(&spin)) {
			uint32_t ticket = wp_event_ticket(&crew->guest.progress);
			/* Relaxed: a ticket that came after the signal would bring [out] with it.
			 */
			roll = atomic_fetch_or_explicit(&crew->roll, GUEST_ASLEEP,
							memory_order_relaxed);
			wp_racy_point(WP_BEFORE_WAITING);
			if (count_of(roll, INSIDE) > 0)
				wp_event_wait(&crew->guest.progress, ticket, WP_NEVER);
		}
		roll = atomic_load_explicit(&crew->roll, memory_order_acquire);
	}
	wp_tsan_acquire(&crew->roll);
}

static struct wp_crew *occupy(wpool *pool)
{
	for (unsigned i = 0; i < pool->crew_count; i++)
		/* Pairs with the release in wp_crew_run(): the last guest has finished with it. */
		if (!atomic_exchange_explicit(&pool->crews[i].occupied, true,
					      memory_order_acquire)) {
			wp_tsan_acquire(&pool->crews[i].occupied);
			return &pool->crews[i];
		}
	return NULL;
}

bool wp_crew_run(wpool *pool, unsigned helpers, wp_job_fn *job, void *arg)
{
	struct wp_crew *crew = occupy(pool);
	if (!crew)
		return false;
	/* The invitations are sent while this thread is still outside, like any other submit. */
	if (helpers > 0) {
		crew->job = job;
		crew->arg = arg;
		open_job(crew, helpers);
	}
	crew->guest.outer = wp_this_runner;
	wp_this_runner = &crew->guest;
	job(wp_forks_top(&crew->guest.forks), 0, arg);
	wp_this_runner = crew->guest.outer;
	if (helpers > 0)
		close_job(crew);

	wp_forks_trim(&crew->guest.forks);
	wp_tsan_release(&crew->occupied);
	/* Pairs with the acquire in occupy(). */
	atomic_store_explicit(&crew->occupied, false, memory_order_release);
	return true;
}
