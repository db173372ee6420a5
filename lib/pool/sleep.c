/* The steps are those of sleep.h. Its fences order the relaxed operations here. */
#include "pool/sleep.h"

#include "os/barrier.h"
#include "os/clock.h"

void wp_sleep_enter(struct wp_sleep *sleep)
{
	atomic_fetch_add_explicit(&sleep->unparked, 1, memory_order_relaxed);
}

void wp_sleep_leave(struct wp_sleep *sleep)
{
	/* [last] Pairs with [close]: the closer sees zero, or the last to park sees the closer. */
	if (atomic_fetch_sub_explicit(&sleep->unparked, 1, memory_order_seq_cst) == 1 &&
	    atomic_load_explicit(&sleep->closing, memory_order_seq_cst))
		wp_event_signal(&sleep->all_parked);
}

void wp_sleep_await_all_parked(struct wp_sleep *sleep)
{
	/* [close] Pairs with [last]. */
	atomic_store_explicit(&sleep->closing, true, memory_order_seq_cst);
	/*
	 * [settle] Its fence pairs with [rise]: a submit may have left its task to a worker whose
	 * nap had just ended. Its wake is for one that missed the task because the barrier failed.
	 */
	wp_sleep_wake_unless_searched(sleep);
	for (;;) {
		uint32_t ticket = wp_event_ticket(&sleep->all_parked);
		if (atomic_load_explicit(&sleep->unparked, memory_order_seq_cst) == 0)
			return;
		wp_event_wait(&sleep->all_parked, ticket, WP_NEVER);
	}
}

void wp_sleep_start_searching(struct wp_sleep *sleep)
{
	atomic_fetch_add_explicit(&sleep->searching, 1, memory_order_relaxed);
}

bool wp_sleep_stop_searching(struct wp_sleep *sleep)
{
	int before = atomic_fetch_sub_explicit(&sleep->searching, 1, memory_order_relaxed);
	wp_full_fence(); /* F1, with P2 */
	return before <= 1 && atomic_load_explicit(&sleep->sleeping, memory_order_relaxed) > 0;
}

void wp_sleep_prepare(struct wp_sleep *sleep, unsigned worker, enum wp_sleep_state state)
{
	if (state == WP_IDLE)
		atomic_fetch_add_explicit(&sleep->sleeping, 1, memory_order_relaxed);
	/* Pairs with the acquire in claim(), which undoes the count above and must follow it. */
	atomic_store_explicit(&sleep->sleepers[worker].state, state, memory_order_release);
	if (state == WP_IDLE)
		atomic_fetch_sub_explicit(&sleep->searching, 1, memory_order_relaxed);
	wp_full_fence(); /* S1, with P1 and with wp_sleep_wake() */
}

bool wp_sleep_barrier(const struct wp_sleep *sleep)
{
	/* Where publishers fence, no trap has changed since the caller's own fence. */
	return sleep->fenced || wp_process_barrier();
}

/* Makes a sleeper awake if its state has one of those bits. Returns the state it had, or AWAKE. */
static unsigned claim(struct wp_sleep *sleep, struct wp_sleeper *sleeper, unsigned wanted)
{
	unsigned state = atomic_load_explicit(&sleeper->state, memory_order_relaxed);
	while (state & wanted) {
		/* Counted first, or it could run and park again while the count reads zero. */
		bool parked = state & WP_PARKED;
		if (parked) {
			wp_sleep_enter(sleep);
			/* [rise] Pairs with [settle]: who sees it awake sees it counted. */
			wp_full_fence();
		}
		/* Pairs with the release in wp_sleep_prepare(). */
		if (atomic_compare_exchange_strong_explicit(&sleeper->state, &state, WP_AWAKE,
							    memory_order_acquire,
							    memory_order_relaxed)) {
			wp_racy_point(WP_AFTER_CLAIMING_SLEEPER);
			if (state & WP_IDLE) {
				wp_sleep_start_searching(sleep);
				atomic_fetch_sub_explicit(&sleep->sleeping, 1,
							  memory_order_relaxed);
			}
			return state;
		}
		if (parked)
			wp_sleep_leave(sleep);
	}
	return WP_AWAKE;
}

static bool wake(struct wp_sleep *sleep, unsigned worker, unsigned wanted)
{
	unsigned state = claim(sleep, &sleep->sleepers[worker], wanted);
	if (state & WP_PARKED)
		wp_event_signal(&sleep->sleepers[worker].event);
	return state != WP_AWAKE;
}

void wp_sleep_withdraw(struct wp_sleep *sleep, unsigned worker)
{
	claim(sleep, &sleep->sleepers[worker], WP_IDLE | WP_ADDRESSED_ONLY);
}

bool wp_sleep_park(struct wp_sleep *sleep, unsigned worker, int64_t deadline)
{
	struct wp_sleeper *sleeper = &sleep->sleepers[worker];
	wp_racy_point(WP_BEFORE_PARKING);
	/* The acquires pair with the waker's fence: our first look finds what we were woken for. */
	unsigned state = atomic_load_explicit(&sleeper->state, memory_order_acquire);
	if (state == WP_AWAKE ||
	    !atomic_compare_exchange_strong_explicit(&sleeper->state, &state, state | WP_PARKED,
						     memory_order_acquire, memory_order_acquire))
		return true;
	wp_sleep_leave(sleep);
	for (;;) {
		uint32_t ticket = wp_event_ticket(&sleeper->event);
		if (atomic_load_explicit(&sleeper->state, memory_order_acquire) == WP_AWAKE)
			return true;
		if (!wp_event_wait(&sleeper->event, ticket, deadline))
			return claim(sleep, sleeper, WP_IDLE | WP_ADDRESSED_ONLY) == WP_AWAKE;
	}
}

/* The lowest index first, so that a light load stays on a few warm workers. */
void wp_sleep_wake_any(struct wp_sleep *sleep)
{
	for (unsigned worker = 0; worker < sleep->count; worker++)
		if (wake(sleep, worker, WP_IDLE))
			return;
}

void wp_sleep_wake_unless_searched(struct wp_sleep *sleep)
{
	wp_full_fence(); /* P2, with F1 and S1 */
	if (atomic_load_explicit(&sleep->searching, memory_order_relaxed) <= 0)
		wp_sleep_wake_any(sleep);
}

void wp_sleep_wake(struct wp_sleep *sleep, unsigned worker)
{
	wp_racy_point(WP_BEFORE_NOTIFYING);
	wp_full_fence(); /* with S1 */
	wake(sleep, worker, WP_IDLE | WP_ADDRESSED_ONLY);
}
