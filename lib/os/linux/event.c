#include "os/event.h"

#include "os/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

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
	struct timespec until = wp_timespec(deadline);
	long result = syscall(SYS_futex, &event->epoch, FUTEX_WAIT_BITSET_PRIVATE, ticket,
			      deadline == WP_NEVER ? NULL : &until, NULL, FUTEX_BITSET_MATCH_ANY);
	return result == 0 || errno != ETIMEDOUT;
}

void wp_event_signal(struct wp_event *event)
{
	/* Pairs with the acquire in wp_event_ticket(). */
	atomic_fetch_add_explicit(&event->epoch, 1, memory_order_release);
	syscall(SYS_futex, &event->epoch, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
