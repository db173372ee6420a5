#include "group/pending.h"

#include "os/racy.h"
#include "os/sanitizer.h"
#include "sleep/block.h"

bool wp_pending_drop(struct wp_pending *pending, uint64_t units, struct wp_event *event)
{
	uint64_t amount = units * WP_PENDING_UNIT;
	wp_tsan_release(pending);
	/* Pairs with the acquire in wp_pending_is_zero(): a waiter sees what the tasks wrote. */
	uint64_t left =
		atomic_fetch_sub_explicit(&pending->word, amount, memory_order_release) - amount;
	wp_racy_point(WP_AFTER_COUNT_DROPS);
	if (left == WP_PENDING_RELEASED)
		return wp_pending_is_zero(pending);
	if (left > 0 && left < WP_PENDING_UNIT)
		wp_event_signal(event);
	return false;
}

bool wp_pending_is_zero(struct wp_pending *pending)
{
	/* Pairs with the release in wp_pending_drop(). */
	if (atomic_load_explicit(&pending->word, memory_order_acquire) >= WP_PENDING_UNIT)
		return false;
	wp_tsan_acquire(pending);
	return true;
}

bool wp_pending_add_waiter(struct wp_pending *pending)
{
	/* Relaxed: if our ticket was taken after the signal, its acquire shows us the zero too. */
	uint64_t word = atomic_fetch_add_explicit(&pending->word, 1, memory_order_relaxed);
	wp_racy_point(WP_BEFORE_WAITING);
	return word >= WP_PENDING_UNIT;
}

void wp_pending_remove_waiter(struct wp_pending *pending)
{
	atomic_fetch_sub_explicit(&pending->word, 1, memory_order_relaxed);
}

bool wp_pending_wait(struct wp_pending *pending, struct wp_event *event, int64_t deadline)
{
	for (bool in_time = true; !wp_pending_is_zero(pending);) {
		if (!in_time)
			return false;
		uint32_t ticket = wp_event_ticket(event);
		if (wp_pending_add_waiter(pending))
			in_time = wp_block(event, ticket, deadline);
		wp_pending_remove_waiter(pending);
	}
	return true;
}
