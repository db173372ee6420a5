/*
 * A lock for short sections. Unlocking is a plain store, which halves the cost of a mutex; in
 * return nobody wakes a waiter, so after a short spin it naps, and looks again.
 */
#ifndef WP_OS_LOCK_H
#define WP_OS_LOCK_H

#include "os/sanitizer.h"

#include <pthread.h>

struct wp_lock {
	_Atomic bool held;
	pthread_mutex_t napper; /* one waiter naps; the others sleep here */
};

static inline void wp_lock_init(struct wp_lock *lock)
{
	*lock = (struct wp_lock){.napper = PTHREAD_MUTEX_INITIALIZER};
}

static inline bool wp_lock_try(struct wp_lock *lock)
{
	/* Pairs with the release in wp_unlock(). */
	return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

void wp_lock_contended(struct wp_lock *lock);

static inline void wp_lock(struct wp_lock *lock)
{
	if (wp_unlikely(!wp_lock_try(lock)))
		wp_lock_contended(lock);
	wp_tsan_acquire(lock);
}

static inline void wp_unlock(struct wp_lock *lock)
{
	wp_tsan_release(lock);
	/* Pairs with the acquire in wp_lock_try(). */
	atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
