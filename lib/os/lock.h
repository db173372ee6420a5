/*
 * A lock for short sections, which starts as zero. A waiter spins briefly and then sleeps.
 *
 * Unlocking is a load and a plain store, which halves the cost of a mutex. In return it can miss a
 * waiter that arrives between the two, so waiters sleep with a timeout.
 */
#ifndef WP_OS_LOCK_H
#define WP_OS_LOCK_H

#include "os/sanitizer.h"
#include "os/thread.h"

enum {
	WP_UNLOCKED,
	WP_LOCKED,
	WP_LOCKED_WITH_SLEEPERS
};

struct wp_lock {
	_Atomic uint32_t state;
};

/* The statistic to which this thread adds the nanoseconds that it waits for locks, or NULL. */
extern WP_THREAD_LOCAL _Atomic uint64_t *wp_lock_wait_counter WP_HIDDEN;

static inline bool wp_lock_try(struct wp_lock *lock)
{
	uint32_t unlocked = WP_UNLOCKED;
	/* Pairs with the release in wp_unlock(). */
	return atomic_compare_exchange_strong_explicit(&lock->state, &unlocked, WP_LOCKED,
						       memory_order_acquire, memory_order_relaxed);
}

void wp_lock_contended(struct wp_lock *lock);
void wp_lock_wake_sleeper(struct wp_lock *lock);

/* Unless it `waits`, it returns false at once if the lock is held. */
static inline bool wp_lock_if(struct wp_lock *lock, bool waits)
{
	if (wp_unlikely(!wp_lock_try(lock))) {
		if (!waits)
			return false;
		wp_lock_contended(lock);
	}
	wp_tsan_acquire(lock);
	return true;
}

static inline void wp_lock(struct wp_lock *lock)
{
	wp_lock_if(lock, true);
}

/* The next holder may free the lock before this returns. */
static inline void wp_unlock(struct wp_lock *lock)
{
	wp_tsan_release(lock);
	uint32_t state = atomic_load_explicit(&lock->state, memory_order_relaxed);
	/* Pairs with the acquires in wp_lock_try() and wp_lock_contended(). */
	atomic_store_explicit(&lock->state, WP_UNLOCKED, memory_order_release);
	if (wp_unlikely(state == WP_LOCKED_WITH_SLEEPERS))
		wp_lock_wake_sleeper(lock);
}

#endif
