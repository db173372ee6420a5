#include "os/lock.h"

/* A few microseconds in all. The growing gaps let the holder keep its cache line for a while. */
enum {
	FIRST_PAUSES = 4,
	LAST_PAUSES = 128
};

void wp_lock_contended(struct wp_lock *lock)
{
	for (unsigned pauses = FIRST_PAUSES; pauses <= LAST_PAUSES; pauses *= 2) {
		for (unsigned i = 0; i < pauses; i++)
			wp_relax();
		if (pthread_mutex_trylock(&lock->mutex) == 0)
			return;
	}
	pthread_mutex_lock(&lock->mutex);
}
