#include "pool/pending.h"

#include "os/racy.h"
#include "os/sanitizer.h"

void wp_pending_drop(struct wp_pending *pending, uint64_t units, struct wp_event *event)
{
	uint64_t amount = units * WP_PENDING_UNIT;
	wp_tsan_release(pending);
	/* Pairs with the acquire in wp_pending_is_zero(): a waiter sees what the tasks wrote. */
	uint64_t left =
		atomic_fetch_sub_explicit(&pending->word, amount, memory_order_release) - amount;
	wp_racy_point(WP_AFTER_COUNT_DROPS);
	if (left > 0 && left < WP_PENDING_UNIT)
		wp_event_signal(event);
}

bool wp_pending_is_zero(struct wp_pending *pending)
{
	/* Pairs with the release in wp_pending_drop(). */
	if (atomic_load_explicit(&pending->word, memory_order_acquire) >= WP_PENDING_UNIT)
		return false;
	wp_tsan_acquire(pending);
	return true;
}

bool wp_pending_wait(struct wp_pending *pending, struct wp_event *event, int64_t deadline)
{
	for (bool in_time = true; !wp_pending_is_zero(pending);) {
		if (!in_time)
			return false;
		uint32_t ticket = wp_event_ticket(event);
		/* Relaxed: a ticket that came after the signal would bring the zero with it. */
		uint64_t word = atomic_fetch_add_explicit(&pending->word, 1, memory_order_relaxed);
		wp_racy_point(WP_BEFORE_WAITING);
		if (word >= WP_PENDING_UNIT)
			in_time = wp_event_wait(event, ticket, deadline);
		atomic_fetch_sub_explicit(&pending->word, 1, memory_order_relaxed);
	}
	return true;
}
