/*
 * An event count, on which threads sleep. A waiter takes a ticket, checks its condition, and waits
 * with that ticket. A signal after the ticket was taken ends the wait, so none is missed.
 */
#ifndef WP_OS_EVENT_H
#define WP_OS_EVENT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct wp_event {
	_Atomic uint32_t epoch;
#ifndef WP_LINUX
	pthread_mutex_t mutex;
	pthread_cond_t changed;
#endif
};

/* Returns 0 or a negative errno value. Destroying zeroed memory is harmless. */
int wp_event_init(struct wp_event *event);
void wp_event_destroy(struct wp_event *event);

static inline uint32_t wp_event_ticket(struct wp_event *event)
{
	/* Pairs with the release in wp_event_signal(): a new ticket comes with the news. */
	return atomic_load_explicit(&event->epoch, memory_order_acquire);
}

/* May return early for no reason. Returns false only once the deadline has passed. */
bool wp_event_wait(struct wp_event *event, uint32_t ticket, int64_t deadline);

/* Wake every waiter, or at least one. Each is a system call, so callers first check for waiters. */
void wp_event_signal(struct wp_event *event);
void wp_event_signal_one(struct wp_event *event);

/*
 * wp_event_signal() in two halves, for an event that its waiter may end once it has seen the first.
 * The second uses only the address.
 */
void wp_event_begin_signal(struct wp_event *event);
void wp_event_end_signal(struct wp_event *event);

/* Sleeps while a word has that value. It may return early, with no wake. */
void wp_word_wait(_Atomic uint32_t *word, uint32_t value, int64_t deadline);

/* Uses only the word's address, so the word may have been freed. */
void wp_word_wake_one(_Atomic uint32_t *word);

#endif
