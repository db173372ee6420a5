#include "os/lock.h"

#include "os/cancel.h"
#include "os/clock.h"

/* A few microseconds in all. The growing gaps let the holder keep its cache line for a while. */
enum {
	FIRST_PAUSES = 4,
	LAST_PAUSES = 128
};

#define FIRST_NAP (10 * WP_MICROSECOND)
#define LONG_NAP WP_MILLISECOND

static bool spin_for(struct wp_lock *lock)
{
	for (unsigned pauses = FIRST_PAUSES; pauses <= LAST_PAUSES; pauses *= 2) {
		for (unsigned i = 0; i < pauses; i++)
			wp_relax();
		if (wp_lock_try(lock))
			return true;
	}
	return false;
}

static void nap(int64_t time)
{
	struct timespec length = wp_timespec(time);
	int cancel_state = wp_cancel_defer();
	nanosleep(&length, NULL);
	wp_cancel_restore(cancel_state);
}

void wp_lock_contended(struct wp_lock *lock)
{
	if (spin_for(lock))
		return;
	pthread_mutex_lock(&lock->napper);
	for (int64_t time = FIRST_NAP; !spin_for(lock); time *= time < LONG_NAP ? 2 : 1)
		nap(time);
	pthread_mutex_unlock(&lock->napper);
}
