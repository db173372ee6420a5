/*
 * No call of the library is a cancellation point: a thread that pthread_cancel() ended inside one
 * would keep a lock, or leave tasks using its stack. So these two enclose each system call that is
 * a cancellation point.
 */
#ifndef WP_OS_CANCEL_H
#define WP_OS_CANCEL_H

#include <pthread.h>

/* Returns the state for wp_cancel_restore(). */
static inline int wp_cancel_defer(void)
{
	int state;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static inline void wp_cancel_restore(int state)
{
	pthread_setcancelstate(state, &state);
}

#endif
