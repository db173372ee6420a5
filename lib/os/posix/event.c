#include "os/event.h"

#include "os/cancel.h"
#include "os/clock.h"

#include <errno.h>

int wp_event_init(struct wp_event *event)
{
	*event = (struct wp_event){.mutex = PTHREAD_MUTEX_INITIALIZER};
	pthread_condattr_t attributes;
	int error = pthread_condattr_init(&attributes);
	if (error)
		return -error;
	error = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	if (!error)
		error = pthread_cond_init(&event->changed, &attributes);
	pthread_condattr_destroy(&attributes);
	return -error;
}

void wp_event_destroy(struct wp_event *event)
{
	pthread_cond_destroy(&event->changed);
	pthread_mutex_destroy(&event->mutex);
}

bool wp_event_wait(struct wp_event *event, uint32_t ticket, int64_t deadline)
{
	struct timespec until = wp_timespec(deadline);
	int error = 0;
	int cancel_state = wp_cancel_defer();
	pthread_mutex_lock(&event->mutex);
	while (!error && wp_event_ticket(event) == ticket)
		error = deadline == WP_NEVER
				? pthread_cond_wait(&event->changed, &event->mutex)
				: pthread_cond_timedwait(&event->changed, &event->mutex, &until);
	pthread_mutex_unlock(&event->mutex);
	wp_cancel_restore(cancel_state);
	return error != ETIMEDOUT;
}

void wp_event_signal(struct wp_event *event)
{
	pthread_mutex_lock(&event->mutex);
	/* Pairs with the acquire in wp_event_ticket(). */
	atomic_fetch_add_explicit(&event->epoch, 1, memory_order_release);
	pthread_cond_broadcast(&event->changed);
	pthread_mutex_unlock(&event->mutex);
}
