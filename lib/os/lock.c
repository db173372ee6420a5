#include "os/lock.h"

#include "os/clock.h"
#include "os/event.h"

/*
 * Some tens of microseconds in all. A sleeper makes the holder pay for a system call, so sleeping
 * is only for a holder that has lost its CPU. The growing gaps let the holder keep its cache line.
 */
enum {
	FIRST_PAUSES = 8,
	LAST_PAUSES = 512,
	TRIES = 8
};

/* A waiter that an unlock has missed sleeps until its timeout, so the first ones are short. */
#define FIRST_SLEEP (20 * WP_MICROSECOND)
#define LONGEST_SLEEP (2 * WP_MILLISECOND)

WP_THREAD_LOCAL _Atomic uint64_t *wp_lock_wait_counter;

static bool spin_for(struct wp_lock *lock)
{
	for (unsigned tries = 0, pauses = FIRST_PAUSES; tries < TRIES; tries++) {
		for (unsigned i = 0; i < pauses; i++)
			wp_relax();
		/* Reading first leaves the line shared while the lock is held. */
		if (atomic_load_explicit(&lock->state, memory_order_relaxed) == WP_UNLOCKED &&
		    wp_lock_try(lock))
			return true;
		pauses *= pauses < LAST_PAUSES ? 2 : 1;
	}
	return false;
}

static void sleep_for(struct wp_lock *lock)
{
	int64_t time = FIRST_SLEEP;
	/* Pairs with the release in wp_unlock(). */
	while (atomic_exchange_explicit(&lock->state, WP_LOCKED_WITH_SLEEPERS,
					memory_order_acquire) != WP_UNLOCKED) {
		wp_word_wait(&lock->state, WP_LOCKED_WITH_SLEEPERS, wp_now() + time);
		time *= time < LONGEST_SLEEP ? 2 : 1;
	}
}

void wp_lock_contended(struct wp_lock *lock)
{
	int64_t began = wp_now();
	if (!spin_for(lock))
		sleep_for(lock);
	if (wp_lock_wait_counter)
		wp_count(wp_lock_wait_counter, (uint64_t)(wp_now() - began));
}

void wp_lock_wake_sleeper(struct wp_lock *lock)
{
	wp_word_wake_one(&lock->state);
}
