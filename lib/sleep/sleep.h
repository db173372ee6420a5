/*
 * Parking and waking workers, so that no task or fork is stranded while a worker sleeps.
 *
 * A worker is working, searching, or asleep. A sleeper is idle, and wakes for any work; or it wakes
 * only for tasks addressed to it, as on a static pool or once retired, and is then no searcher.
 *
 * Publishing work must be cheap, so a publisher fences only while its flag is set: `alert` for a
 * task, its own split request for a fork. The pool is *armed* while a process-wide barrier has
 * shown that every publisher sees its flag set. It stays armed from one sleep to the next, so most
 * sleeps need no barrier.
 *
 * A thread that has published work:
 *   P1. is done if its flag is clear, and otherwise fences;
 *   P2. is done if no worker is idle, or if one is searching;
 *   P3. claims an idle worker, which from then on counts as a searcher, and wakes it.
 *
 * A searcher that gives up:
 *   S1. marks itself idle;
 *   S2. stops counting as a searcher, in one atomic step with seeing that either it is not the
 *       last or the pool is armed. If neither holds, it first arms the pool: it records that, sets
 *       every flag, and issues the barrier;
 *   S3. fences and, if it was the last, looks everywhere once more, private forks included. It
 *       parks only if there is nothing.
 *
 * A searcher that has found work:
 *   F1. stops counting as a searcher, and fences;
 *   F2. if it was the last and some worker is idle, does P3, unless the pool is armed and a look
 *       everywhere, which it may cut short, shows no more work.
 *
 * A publisher that has fenced for a while with no worker idle:
 *   D1. clears its flag;
 *   D2. records that the pool is not armed, and then does P2 and P3.
 *
 * Why nothing is stranded:
 *   1. The count of searchers is never too high. So of all who search now, the one that stops last
 *      finds itself the last, at S2 or F1. Until then nobody else need look or wake.
 *   2. Whoever arms the pool is a searcher until its barrier has returned. So the one that stops
 *      last relies only on a completed barrier, though the record is written before it.
 *   3. Work that was published with a clear flag came before that barrier, so S3 or F2 sees it; or
 *      it came after a later D1. The D2 which follows that either precedes the last searcher's S2
 *      or F1, which then does not find the pool armed, or it finds no searcher and wakes one.
 *   4. Work that was published with a set flag: P1 stores work and then reads the counts; S2, S3,
 *      F1 and F2 store a count and then read work; each has a fence between. So the publisher sees
 *      an idle worker and no searcher, or the last searcher sees the work.
 *   5. An addressed task needs one worker. Its sender fences and reads that worker's state, and
 *      the worker reads its mailbox after the fence of S3, last or not.
 *
 * Without a process-wide barrier the pool is *fenced*: no flag is ever cleared. If the barrier
 * fails later on, the pool becomes fenced, and S2 waits a millisecond in its place.
 */
#ifndef WP_SLEEP_SLEEP_H
#define WP_SLEEP_SLEEP_H

#include "os/cpu.h"
#include "os/event.h"
#include "os/memory.h"
#include "os/racy.h"

#include <limits.h>

/* In place of a hint, which is the number of a thread that is likely to have work. */
#define WP_NO_HINT UINT_MAX

enum wp_sleep_state {
	WP_AWAKE,
	WP_IDLE,
	WP_ADDRESSED_ONLY,
	WP_PARKED = 4 /* added to either */
};

struct wp_sleeper {
	alignas(WP_CACHE_LINE) _Atomic unsigned state;
	_Atomic unsigned hint;
	struct wp_event event;
};

struct wp_sleep {
	/* Every spawn reads this line, and it seldom changes. */
	alignas(WP_CACHE_LINE) _Atomic bool alert;
	_Atomic bool fenced, closing;
	unsigned count;
	struct wp_sleeper *sleepers;
	_Atomic uint64_t *idle_mask; /* a bit for each idle worker that no waker has picked yet */
	const struct wp_memory *memory;

	/* Never less than the number of idle workers. */
	alignas(WP_CACHE_LINE) _Atomic int idle;

	/*
	 * Twice the number of searchers, plus one if the pool is armed. The number is too low, and
	 * may be negative, while a woken worker outruns the waker that is about to count it.
	 */
	alignas(WP_CACHE_LINE) _Atomic int searchers_and_armed;

	/* Threads that are not parked. At zero there is no work, and none can arise within. */
	alignas(WP_CACHE_LINE) _Atomic unsigned unparked;
	struct wp_event quieter; /* signalled, while the pool closes, when a thread goes to sleep */
};

/* The memory must be zeroed. Returns 0 or a negative errno value; either way it is destroyed. */
int wp_sleep_init(struct wp_sleep *sleep, const struct wp_memory *memory, unsigned workers,
		  bool fenced);
void wp_sleep_destroy(struct wp_sleep *sleep);

/* A searcher's calls. */

/* Returns how many were searching before. */
int wp_sleep_start_searching(struct wp_sleep *sleep);

enum wp_after_search {
	WP_LEAVE_SLEEPERS,
	WP_WAKE_IF_MORE_WORK,
	WP_WAKE_ONE
};

/* F1. Returns what F2 must do. */
enum wp_after_search wp_sleep_stop_searching(struct wp_sleep *sleep);

/*
 * S1 and S2, and the fence of S3. ask_all(arg) must set every split request. Returns whether this
 * searcher was the last. The caller goes on to wp_sleep_withdraw() or wp_sleep_park(), after either
 * of which it is a searcher again.
 */
bool wp_sleep_go_idle(struct wp_sleep *sleep, unsigned worker, void (*ask_all)(void *arg),
		      void *arg);

/* The same for a worker that is no searcher, and will not be one afterwards. */
void wp_sleep_await_addressed(struct wp_sleep *sleep, unsigned worker);

void wp_sleep_withdraw(struct wp_sleep *sleep, unsigned worker);

/* Returns false if the deadline came before any waker. *hint is the waker's, or WP_NO_HINT. */
bool wp_sleep_park(struct wp_sleep *sleep, unsigned worker, int64_t deadline, unsigned *hint);

/* A publisher's calls. */

/* P3. Returns false if there was nobody to wake. */
bool wp_sleep_wake_one(struct wp_sleep *sleep, unsigned hint);

/*
 * Lets this thread's next few publishes do P3 even while others search. A woken worker thus passes
 * the wake-up on to several more, and all are up after a logarithmic number of wake latencies.
 */
void wp_sleep_allow_extra_wakes(unsigned count);

/* P2 and P3, after the caller's fence. Returns whether any worker was idle. */
bool wp_sleep_wake_unless_searched(struct wp_sleep *sleep, unsigned hint);

/* D2. */
void wp_sleep_disarm(struct wp_sleep *sleep, unsigned hint);

/* For tasks: the rest of P1 to P3 once `alert` is seen set, and in time D1 and D2. */
void wp_sleep_notify_alerted(struct wp_sleep *sleep, unsigned hint);

/* P1 for a task. If it returns true, the caller must call the function above. */
static inline bool wp_sleep_is_alert(struct wp_sleep *sleep)
{
	wp_racy_point(WP_BEFORE_NOTIFYING);
	/* Pairs with the barrier of S2: that sees the task, or we see the flag. */
	atomic_signal_fence(memory_order_seq_cst);
	return wp_unlikely(atomic_load_explicit(&sleep->alert, memory_order_relaxed));
}

static inline void wp_sleep_notify(struct wp_sleep *sleep, unsigned hint)
{
	if (wp_sleep_is_alert(sleep))
		wp_sleep_notify_alerted(sleep, hint);
}

/* Wakes that worker, whichever way it sleeps, after something was stored for it. */
void wp_sleep_wake(struct wp_sleep *sleep, unsigned worker);

/* Where no worker is ever a searcher: wakes one that sleeps, for work that any of them may take. */
void wp_sleep_wake_any(struct wp_sleep *sleep);

/* For good, after a barrier has failed. The next arming sets all flags for the last time. */
void wp_sleep_become_fenced(struct wp_sleep *sleep);

/* Starting and ending the pool. */

/* Counts a thread from before it starts until it ends. */
void wp_sleep_enter(struct wp_sleep *sleep);
void wp_sleep_leave(struct wp_sleep *sleep);

/* From here on `quieter` is signalled. No outside thread may be publishing. */
void wp_sleep_close(struct wp_sleep *sleep);

/* For a thread that is about to sleep in a wait, and has stored that where the closer looks. */
void wp_sleep_tell_closer(struct wp_sleep *sleep);

static inline unsigned wp_sleep_unparked(const struct wp_sleep *sleep)
{
	/* Pairs with [last] in wp_sleep_leave(). */
	return atomic_load_explicit(&sleep->unparked, memory_order_seq_cst);
}

/* Hints, so all are relaxed. */

static inline bool wp_sleep_is_fenced(const struct wp_sleep *sleep)
{
	return atomic_load_explicit(&sleep->fenced, memory_order_relaxed);
}

static inline bool wp_sleep_is_closing(const struct wp_sleep *sleep)
{
	return atomic_load_explicit(&sleep->closing, memory_order_relaxed);
}

static inline bool wp_sleep_is_idle(const struct wp_sleep *sleep, unsigned worker)
{
	uint64_t bits = atomic_load_explicit(&sleep->idle_mask[worker / 64], memory_order_relaxed);
	return bits >> worker % 64 & 1;
}

static inline void wp_sleep_copy_idle_mask(const struct wp_sleep *sleep, uint64_t *copy)
{
	for (unsigned word = 0; word * 64 < sleep->count; word++)
		copy[word] = atomic_load_explicit(&sleep->idle_mask[word], memory_order_relaxed);
}

static inline int wp_sleep_idle(const struct wp_sleep *sleep)
{
	return atomic_load_explicit(&sleep->idle, memory_order_relaxed);
}

static inline int wp_sleep_searchers(const struct wp_sleep *sleep)
{
	return atomic_load_explicit(&sleep->searchers_and_armed, memory_order_relaxed) / 2;
}

/* How many workers would take more work. */
static inline int wp_sleep_hungry(const struct wp_sleep *sleep)
{
	return wp_sleep_idle(sleep) + wp_sleep_searchers(sleep);
}

#endif
