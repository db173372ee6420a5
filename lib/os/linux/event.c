#include "os/event.h"

#include "os/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A 32-bit system has a second futex call for a 64-bit time_t; the first would misread it. */
#ifdef SYS_futex_time64
#define FUTEX_CALL (sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex)
#else
#define FUTEX_CALL SYS_futex
#endif

/* Returns false only once the deadline has passed. The host's errno is left as it was. */
static bool futex_wait(_Atomic uint32_t *word, uint32_t value, int64_t deadline)
{
	struct timespec until = wp_timespec(deadline);
	int host_errno = errno;
	bool in_time =
		syscall(FUTEX_CALL, word, FUTEX_WAIT_BITSET_PRIVATE, value,
			deadline == WP_NEVER ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY) == 0 ||
		errno != ETIMEDOUT;
	errno = host_errno;
	return in_time;
}

static void futex_wake(_Atomic uint32_t *word, int threads)
{
	syscall(FUTEX_CALL, word, FUTEX_WAKE_PRIVATE, threads, NULL, NULL, 0);
}

int wp_event_init(struct wp_event *event)
{
	atomic_init(&event->epoch, 0);
	return 0;
}

void wp_event_destroy(struct wp_event *event)
{
	(void)event;
}

bool wp_event_wait(struct wp_event *event, uint32_t ticket, int64_t deadline)
{
	return futex_wait(&event->epoch, ticket, deadline);
}

void wp_event_begin_signal(struct wp_event *event)
{
	/* Pairs with the acquire in wp_event_ticket(). */
	atomic_fetch_add_explicit(&event->epoch, 1, memory_order_release);
}

void wp_event_end_signal(struct wp_event *event)
{
	futex_wake(&event->epoch, INT_MAX);
}

void wp_event_signal(struct wp_event *event)
{
	wp_event_begin_signal(event);
	wp_event_end_signal(event);
}

void wp_event_signal_one(struct wp_event *event)
{
	wp_event_begin_signal(event);
	futex_wake(&event->epoch, 1);
}

void wp_word_wait(_Atomic uint32_t *word, uint32_t value, int64_t deadline)
{
	futex_wait(word, value, deadline);
}

void wp_word_wake_one(_Atomic uint32_t *word)
{
	futex_wake(word, 1);
}
