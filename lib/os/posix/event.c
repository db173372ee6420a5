#include "os/event.h"

#include "os/cancel.h"
#include "os/clock.h"

#include <errno.h>

#define WORD_POLLING_TIME (50 * WP_MICROSECOND)

/* macOS cannot choose a condition variable's clock, and waits for a length of time instead. */
#ifdef __APPLE__

static int use_monotonic_clock(pthread_condattr_t *attributes)
{
	(void)attributes;
	return 0;
}

static int wait_until(struct wp_event *event, int64_t deadline)
{
	int64_t left = deadline - wp_now();
	struct timespec length = wp_timespec(left > 0 ? left : 0);
	return pthread_cond_timedwait_relative_np(&event->changed, &event->mutex, &length);
}

#else

static int use_monotonic_clock(pthread_condattr_t *attributes)
{
	return pthread_condattr_setclock(attributes, CLOCK_MONOTONIC);
}

static int wait_until(struct wp_event *event, int64_t deadline)
{
	struct timespec until = wp_timespec(deadline);
	return pthread_cond_timedwait(&event->changed, &event->mutex, &until);
}

#endif

int wp_event_init(struct wp_event *event)
{
	*event = (struct wp_event){.mutex = PTHREAD_MUTEX_INITIALIZER};
	pthread_condattr_t attributes;
	int error = pthread_condattr_init(&attributes);
	if (error)
		return -error;
	error = use_monotonic_clock(&attributes);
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
	int error = 0;
	int cancel_state = wp_cancel_defer();
	pthread_mutex_lock(&event->mutex);
	while (!error && wp_event_ticket(event) == ticket)
		error = deadline == WP_NEVER ? pthread_cond_wait(&event->changed, &event->mutex)
					     : wait_until(event, deadline);
	bool signalled = wp_event_ticket(event) != ticket;
	pthread_mutex_unlock(&event->mutex);
	wp_cancel_restore(cancel_state);
	return signalled || error != ETIMEDOUT;
}

static void signal_event(struct wp_event *event, int (*wake)(pthread_cond_t *condition))
{
	pthread_mutex_lock(&event->mutex);
	/* Pairs with the acquire in wp_event_ticket(). */
	atomic_fetch_add_explicit(&event->epoch, 1, memory_order_release);
	wake(&event->changed);
	pthread_mutex_unlock(&event->mutex);
}

void wp_event_signal(struct wp_event *event)
{
	signal_event(event, pthread_cond_broadcast);
}

void wp_event_signal_one(struct wp_event *event)
{
	signal_event(event, pthread_cond_signal);
}

void wp_event_begin_signal(struct wp_event *event)
{
	wp_event_signal(event);
}

void wp_event_end_signal(struct wp_event *event)
{
	(void)event;
}

/* POSIX cannot sleep on an address, so a waiter polls. */
void wp_word_wait(_Atomic uint32_t *word, uint32_t value, int64_t deadline)
{
	(void)word, (void)value, (void)deadline;
	struct timespec length = wp_timespec(WORD_POLLING_TIME);
	int cancel_state = wp_cancel_defer();
	nanosleep(&length, NULL);
	wp_cancel_restore(cancel_state);
}

void wp_word_wake_one(_Atomic uint32_t *word)
{
	(void)word;
}
