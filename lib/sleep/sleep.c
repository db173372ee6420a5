/* The steps are those of sleep.h. Its fences order the relaxed operations here. */
#include "sleep/sleep.h"

#include "os/barrier.h"
#include "os/clock.h"
#include "os/spin.h"
#include "os/thread.h"

#include <errno.h>

enum {
	ARMED = 1,
	SEARCHER = 2
};

/* This many needless fences cost about as much as the barrier that follows disarming. */
#ifndef WP_FENCES_BEFORE_DISARMING
#define WP_FENCES_BEFORE_DISARMING 512
#endif

static WP_THREAD_LOCAL unsigned needless_fences, extra_wakes;

static size_t mask_words(const struct wp_sleep *sleep)
{
	return (sleep->count + 63) / 64;
}

int wp_sleep_init(struct wp_sleep *sleep, const struct wp_memory *memory, unsigned workers,
		  bool fenced)
{
	sleep->memory = memory;
	sleep->count = workers;
	atomic_init(&sleep->fenced, fenced);
	/* A new pool is armed, since its threads start with their flags set. */
	atomic_init(&sleep->alert, true);
	atomic_init(&sleep->searchers_and_armed, ARMED);
	sleep->sleepers = wp_allocate_lines(memory, workers, sizeof *sleep->sleepers);
	sleep->idle_mask = wp_allocate_lines(memory, mask_words(sleep), sizeof(uint64_t));
	int error = sleep->sleepers && sleep->idle_mask ? wp_event_init(&sleep->quieter) : -ENOMEM;
	for (unsigned i = 0; i < workers && !error; i++)
		error = wp_event_init(&sleep->sleepers[i].event);
	return error;
}

void wp_sleep_destroy(struct wp_sleep *sleep)
{
	for (unsigned i = 0; sleep->sleepers && i < sleep->count; i++)
		wp_event_destroy(&sleep->sleepers[i].event);
	wp_event_destroy(&sleep->quieter);
	wp_release_lines(sleep->memory, sleep->sleepers, sleep->count, sizeof *sleep->sleepers);
	wp_release_lines(sleep->memory, sleep->idle_mask, mask_words(sleep), sizeof(uint64_t));
}

void wp_sleep_enter(struct wp_sleep *sleep)
{
	atomic_fetch_add_explicit(&sleep->unparked, 1, memory_order_relaxed);
}

void wp_sleep_leave(struct wp_sleep *sleep)
{
	/* [last] Pairs with [close]: the closer sees the lower count, or we see the closer. */
	atomic_fetch_sub_explicit(&sleep->unparked, 1, memory_order_seq_cst);
	if (atomic_load_explicit(&sleep->closing, memory_order_seq_cst))
		wp_event_signal(&sleep->quieter);
}

void wp_sleep_tell_closer(struct wp_sleep *sleep)
{
	wp_full_fence(); /* with [settle] */
	if (wp_sleep_is_closing(sleep))
		wp_event_signal(&sleep->quieter);
}

void wp_sleep_close(struct wp_sleep *sleep)
{
	/* [close] Pairs with [last]. */
	atomic_store_explicit(&sleep->closing, true, memory_order_seq_cst);
	/* [settle] Pairs with [rise]: a task may be left to a worker whose nap just ended. */
	wp_full_fence();
	/* A worker that naps after a failed barrier may have missed a task, so one looks again. */
	wp_sleep_wake_unless_searched(sleep, WP_NO_HINT);
}

int wp_sleep_start_searching(struct wp_sleep *sleep)
{
	return atomic_fetch_add_explicit(&sleep->searchers_and_armed, SEARCHER,
					 memory_order_relaxed) /
	       SEARCHER;
}

static bool has_other_searchers(int searchers_and_armed)
{
	return searchers_and_armed >= 2 * SEARCHER;
}

enum wp_after_search wp_sleep_stop_searching(struct wp_sleep *sleep)
{
	/* Pairs with [give up]: we see the idle count of each searcher that left the look to us. */
	int before = atomic_fetch_sub_explicit(&sleep->searchers_and_armed, SEARCHER,
					       memory_order_acq_rel);
	wp_full_fence(); /* F1, with P1 */
	if (has_other_searchers(before) || wp_sleep_idle(sleep) <= 0)
		return WP_LEAVE_SLEEPERS;
	return before & ARMED ? WP_WAKE_IF_MORE_WORK : WP_WAKE_ONE;
}

/* In place of a barrier that has failed: by the end, every earlier store is visible. */
static void nap(void)
{
	for (int64_t left = WP_MILLISECOND, end = wp_now() + left; left > 0; left = end - wp_now())
		wp_nap(left);
}

static void arm(struct wp_sleep *sleep, void (*ask_all)(void *arg), void *arg)
{
	/* [arm] Pairs with [disarm]: we see each flag that was cleared before it. */
	atomic_fetch_or_explicit(&sleep->searchers_and_armed, ARMED, memory_order_acquire);
	wp_fence_after_change(); /* [armed] */
	wp_racy_point(WP_WHILE_ARMING);
	atomic_store_explicit(&sleep->alert, true, memory_order_relaxed);
	ask_all(arg);
	if (!wp_sleep_is_fenced(sleep) && wp_process_barrier())
		return;
	wp_sleep_become_fenced(sleep);
	nap();
}

bool wp_sleep_go_idle(struct wp_sleep *sleep, unsigned worker, void (*ask_all)(void *arg),
		      void *arg)
{
	atomic_fetch_add_explicit(&sleep->idle, 1, memory_order_relaxed);
	/* Pairs with the acquire in claim(), which undoes the count above and must follow it. */
	atomic_store_explicit(&sleep->sleepers[worker].state, WP_IDLE, memory_order_release);
	/* Pairs with the acquire in wp_sleep_wake_one(): whoever clears the bit sees the state. */
	atomic_fetch_or_explicit(&sleep->idle_mask[worker / 64], UINT64_C(1) << worker % 64,
				 memory_order_release);

	int before = atomic_load_explicit(&sleep->searchers_and_armed, memory_order_relaxed);
	do {
		if (!has_other_searchers(before) && !(before & ARMED)) {
			arm(sleep, ask_all, arg);
			before |= ARMED;
		}
		/* [give up] Pairs with itself, F1 and [disarm]: all see what S1 and arming did. */
	} while (!atomic_compare_exchange_weak_explicit(&sleep->searchers_and_armed, &before,
							before - SEARCHER, memory_order_acq_rel,
							memory_order_relaxed));
	wp_full_fence(); /* S3, with P1 and with wp_sleep_wake() */
	return !has_other_searchers(before);
}

void wp_sleep_await_addressed(struct wp_sleep *sleep, unsigned worker)
{
	atomic_store_explicit(&sleep->sleepers[worker].state, WP_ADDRESSED_ONLY,
			      memory_order_relaxed);
	wp_full_fence(); /* with wp_sleep_wake() */
}

/* Makes a sleeper awake if its state has one of those bits. Returns the state it had, or AWAKE. */
static unsigned claim(struct wp_sleep *sleep, struct wp_sleeper *sleeper, unsigned wanted)
{
	unsigned state = atomic_load_explicit(&sleeper->state, memory_order_relaxed);
	while (state & wanted) {
		/*
		 * Count the worker as unparked before marking it awake, or wpool_destroy() could
		 * see nobody awake and stop while the worker still has work.
		 */
		bool parked = state & WP_PARKED;
		if (parked) {
			wp_sleep_enter(sleep);
			/* [rise] Pairs with [settle] in wp_sleep_close(). */
			wp_full_fence();
		}
		/* Pairs with the release of S1. */
		if (atomic_compare_exchange_strong_explicit(&sleeper->state, &state, WP_AWAKE,
							    memory_order_acquire,
							    memory_order_relaxed)) {
			wp_racy_point(WP_AFTER_CLAIMING_SLEEPER);
			if (state & WP_IDLE) {
				wp_sleep_start_searching(sleep);
				atomic_fetch_sub_explicit(&sleep->idle, 1, memory_order_relaxed);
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

/* A worker that wakes in any other way than by wp_sleep_wake_one() still has its bit. */
static void leave_idle_mask(struct wp_sleep *sleep, unsigned worker)
{
	if (wp_sleep_is_idle(sleep, worker))
		atomic_fetch_and_explicit(&sleep->idle_mask[worker / 64],
					  ~(UINT64_C(1) << worker % 64), memory_order_relaxed);
}

void wp_sleep_withdraw(struct wp_sleep *sleep, unsigned worker)
{
	claim(sleep, &sleep->sleepers[worker], WP_IDLE | WP_ADDRESSED_ONLY);
	leave_idle_mask(sleep, worker);
}

static bool park(struct wp_sleep *sleep, struct wp_sleeper *sleeper, int64_t deadline)
{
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

bool wp_sleep_park(struct wp_sleep *sleep, unsigned worker, int64_t deadline, unsigned *hint)
{
	struct wp_sleeper *sleeper = &sleep->sleepers[worker];
	bool woken = park(sleep, sleeper, deadline);
	leave_idle_mask(sleep, worker);
	/* Stored as one more, so that zeroed memory reads as WP_NO_HINT. */
	*hint = atomic_exchange_explicit(&sleeper->hint, 0, memory_order_relaxed) - 1;
	return woken;
}

/* The lowest index first, so that a light load stays on a few warm workers. */
bool wp_sleep_wake_one(struct wp_sleep *sleep, unsigned hint)
{
	for (size_t word = 0; word < mask_words(sleep); word++) {
		uint64_t bits = atomic_load_explicit(&sleep->idle_mask[word], memory_order_relaxed);
		while (bits) {
			/* Pairs with the release of S1. */
			if (!atomic_compare_exchange_weak_explicit(
				    &sleep->idle_mask[word], &bits, bits & (bits - 1),
				    memory_order_acquire, memory_order_relaxed))
				continue;
			unsigned worker = (unsigned)word * 64 + (unsigned)__builtin_ctzll(bits);
			atomic_store_explicit(&sleep->sleepers[worker].hint, hint + 1,
					      memory_order_relaxed);
			if (wake(sleep, worker, WP_IDLE))
				return true;
			bits &= bits - 1;
		}
	}
	return false;
}

void wp_sleep_allow_extra_wakes(unsigned count)
{
	extra_wakes = count;
}

bool wp_sleep_wake_unless_searched(struct wp_sleep *sleep, unsigned hint)
{
	if (wp_sleep_idle(sleep) <= 0)
		return false;
	if (extra_wakes > 0) {
		extra_wakes--;
		if (wp_sleep_wake_one(sleep, hint))
			return true;
	}
	/* Pairs with [give up]: if the searchers are gone, we see their bits in the mask. */
	if (atomic_load_explicit(&sleep->searchers_and_armed, memory_order_acquire) < SEARCHER)
		wp_sleep_wake_one(sleep, hint);
	return true;
}

void wp_sleep_disarm(struct wp_sleep *sleep, unsigned hint)
{
	wp_racy_point(WP_BEFORE_DISARMING);
	/* Pairs with [armed]: we see that the pool is armed, or its next arming sees our flag
	 * clear. */
	wp_full_fence();
	/* [disarm] Pairs with [arm] and [give up]. Most find it done, and so need not write. */
	if (atomic_load_explicit(&sleep->searchers_and_armed, memory_order_acquire) & ARMED)
		atomic_fetch_and_explicit(&sleep->searchers_and_armed, ~ARMED,
					  memory_order_acq_rel);
	wp_sleep_wake_unless_searched(sleep, hint);
}

void wp_sleep_notify_alerted(struct wp_sleep *sleep, unsigned hint)
{
	wp_full_fence(); /* P1, with S3 and F1 */
	if (wp_sleep_wake_unless_searched(sleep, hint) || wp_sleep_is_fenced(sleep)) {
		needless_fences = 0;
	} else if (++needless_fences >= WP_FENCES_BEFORE_DISARMING) {
		needless_fences = 0;
		atomic_store_explicit(&sleep->alert, false, memory_order_relaxed); /* D1 */
		wp_sleep_disarm(sleep, hint);
	}
}

void wp_sleep_wake(struct wp_sleep *sleep, unsigned worker)
{
	wp_racy_point(WP_BEFORE_NOTIFYING);
	wp_full_fence(); /* with S3 */
	wake(sleep, worker, WP_IDLE | WP_ADDRESSED_ONLY);
}

void wp_sleep_wake_any(struct wp_sleep *sleep)
{
	wp_full_fence(); /* with S3 */
	for (unsigned i = 0; i < sleep->count && !wake(sleep, i, WP_ADDRESSED_ONLY); i++)
		continue;
}

/* Relaxed: a thread that clears its flag before it sees this also disarms the pool. */
void wp_sleep_become_fenced(struct wp_sleep *sleep)
{
	atomic_store_explicit(&sleep->fenced, true, memory_order_relaxed);
}
