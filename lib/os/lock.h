/* A lock for short sections. It sleeps, so nobody spins for long behind a descheduled holder. */
#ifndef WP_OS_LOCK_H
#define WP_OS_LOCK_H

#include "os/cpu.h"

#include <pthread.h>

struct wp_lock {
	pthread_mutex_t mutex;
};

static inline void wp_lock_init(struct wp_lock *lock)
{
	*lock = (struct wp_lock){PTHREAD_MUTEX_INITIALIZER};
}

void wp_lock_contended(struct wp_lock *lock);

static inline void wp_lock(struct wp_lock *lock)
{
	if (wp_unlikely(pthread_mutex_trylock(&lock->mutex) != 0))
		wp_lock_contended(lock);
}

static inline void wp_unlock(struct wp_lock *lock)
{
	pthread_mutex_unlock(&lock->mutex);
}

#endif
