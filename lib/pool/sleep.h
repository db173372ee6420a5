/*
 * Sleeping and waking, so that no task or fork is stranded while a worker sleeps.
 *
 * A worker is working, searching, or asleep. It sleeps on call, for any work, or aside, only for
 * what is addressed to it: on a static pool, or once retired. A worker aside counts as no searcher.
 *
 * A searcher that gives up:
 *   S1. announces itself, stops counting as a searcher, and fences;
 *   S2. springs every fork trap, so that each thread's next fork takes the slow path;
 *   S3. issues the process-wide barrier;
 *   S4. looks everywhere once more, private forks included, and parks only if there is nothing.
 *
 * A thread that has published work:
 *   P1. fences. After queueing a task a compiler barrier will do, for S3 supplies the fence;
 *   P2. is done if nobody has sleeping, and otherwise fences in full;
 *   P3. is done if somebody is searching;
 *   P4. claims a sleeper, which from then on counts as a searcher, and wakes it.
 *
 * A searcher that has found work:
 *   F1. stops counting as a searcher, and fences;
 *   F2. if it was the last, and some worker sleeps, looks for more work and for a trap that no
 *       sleeper has sprung. For either, it does P4.
 *
 * Why nothing is stranded:
 *   1. P1 stores work and then reads announcements; S1 to S4 store an announcement and then read
 *      work; each has a fence between. So the publisher sees the sleeper, or the sleeper the work.
 *   2. A publisher that leaves at P3 saw a searcher. The count then falls to zero at a later S1 or
 *      F1, and the S4 or F2 after that sees the work.
 *   3. A fork on the fast path read a clear trap. If it came before a sleeper's S3, then S4 sees
 *      it. If it came after, the trap was cleared since S2, by a slow path that went on to P1. From
 *      then on there is a searcher or no sleeper, since F2 takes a clear trap for work, until the
 *      next S2 springs it again.
 *   4. An addressed task needs one worker. Its sender fences in full and reads that worker's state,
 *      which is 1 again, with the fence of S1.
 *
 * Without a process-wide barrier, P1 is always a full fence, and traps are never cleared.
 */
#ifndef WP_POOL_SLEEP_H
#define WP_POOL_SLEEP_H

#include "os/cpu.h"
#include "os/event.h"
#include "os/racy.h"

enum wp_sleep_state {
	WP_AWAKE,
	WP_IDLE,
	WP_ADDRESSED_ONLY,
	WP_PARKED = 4 /* added to either */
};

struct wp_sleeper {
	alignas(WP_CACHE_LINE) _Atomic unsigned state;
	struct wp_event event;
};

struct wp_sleep {
	/* Never less than the number on call. Publishers only read this line. */
	alignas(WP_CACHE_LINE) _Atomic int sleeping;
	bool fenced;
	struct wp_sleeper *sleepers;
	unsigned count;

	/* Never more than the number searching. It dips when a woken worker outruns its waker. */
	alignas(WP_CACHE_LINE) _Atomic int searching;

	/* Threads that are not parked. At zero there is no work, and none can arise within. */
	alignas(WP_CACHE_LINE) _Atomic unsigned unparked;
	_Atomic bool closing;
	struct wp_event all_parked;
};

void wp_sleep_start_searching(struct wp_sleep *sleep);

/* F1. Returns whether F2 is due. */
bool wp_sleep_stop_searching(struct wp_sleep *sleep);

/* S1. The caller ends it with one of the two calls below, and is then a searcher if it was one. */
void wp_sleep_prepare(struct wp_sleep *sleep, unsigned worker, enum wp_sleep_state state);
void wp_sleep_withdraw(struct wp_sleep *sleep, unsigned worker);

/* Returns false if the deadline came before any waker. */
bool wp_sleep_park(struct wp_sleep *sleep, unsigned worker, int64_t deadline);

/* S3. If it fails, the caller must not rely on being woken. */
bool wp_sleep_barrier(const struct wp_sleep *sleep);

/* P4, and P2 to P4 once someone has announced. */
void wp_sleep_wake_any(struct wp_sleep *sleep);
void wp_sleep_wake_unless_searched(struct wp_sleep *sleep);

/* Wakes that worker, whichever way it sleeps, after something was stored for it. */
void wp_sleep_wake(struct wp_sleep *sleep, unsigned worker);

/* Counts a thread from before it starts until it ends. */
void wp_sleep_enter(struct wp_sleep *sleep);
void wp_sleep_leave(struct wp_sleep *sleep);

/* Returns once every thread is parked. No outside thread may be publishing. */
void wp_sleep_await_all_parked(struct wp_sleep *sleep);

/* P1 to P4. */
static inline void wp_sleep_notify(struct wp_sleep *sleep)
{
	wp_racy_point(WP_BEFORE_NOTIFYING);
	if (wp_unlikely(sleep->fenced))
		wp_full_fence();
	else
		atomic_signal_fence(memory_order_seq_cst);
	if (wp_unlikely(atomic_load_explicit(&sleep->sleeping, memory_order_relaxed) > 0))
		wp_sleep_wake_unless_searched(sleep);
}

/* P1 and P2 at their cheapest. If it returns false, the caller must go on to wp_sleep_notify(). */
static inline bool wp_sleep_needs_no_notice(struct wp_sleep *sleep)
{
	wp_racy_point(WP_BEFORE_NOTIFYING);
	atomic_signal_fence(memory_order_seq_cst);
	return wp_likely(!sleep->fenced &&
			 atomic_load_explicit(&sleep->sleeping, memory_order_relaxed) <= 0);
}

/* A hint: how many workers would take more work. */
static inline int wp_sleep_idle(struct wp_sleep *sleep)
{
	return atomic_load_explicit(&sleep->sleeping, memory_order_relaxed) +
	       atomic_load_explicit(&sleep->searching, memory_order_relaxed);
}

#endif
