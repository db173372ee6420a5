#include "group/pending.h"

#include "os/racy.h"
#include "os/sanitizer.h"
#include "util/invariant.h"

bool wp_pending_drop(struct wp_pending *pending, uint64_t units, struct wp_wait_table *waits)
{
	uint64_t amount = units * WP_PENDING_UNIT;
	wp_tsan_release(pending);
	/* Pairs with the acquire in wp_pending_is_zero(): a waiter sees what the tasks wrote. */
	uint64_t left =
		atomic_fetch_sub_explicit(&pending->word, amount, memory_order_release) - amount;
	wp_assert(left + amount >= amount);
	wp_racy_point(WP_AFTER_COUNT_DROPS);
	if (left == WP_PENDING_RELEASED)
		return wp_pending_is_zero(pending);
	if (left > 0 && left < WP_PENDING_UNIT)
		wp_wake(waits, pending, WP_EVERY_WAITER);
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

void wp_pending_count_waiter(void *pending, bool sleeps)
{
	/* Relaxed: it lies between [enlist] and [wake] of sleep/wait.c, which order the rest. */
	atomic_fetch_add_explicit(&((struct wp_pending *)pending)->word, sleeps ? 1 : UINT64_MAX,
				  memory_order_relaxed);
}

static bool has_reached_zero(void *pending)
{
	return wp_pending_is_zero(pending);
}

bool wp_pending_wait(struct wp_pending *pending, struct wp_wait_table *waits, int64_t deadline,
		     bool may_spin)
{
	return wp_wait(waits, &(struct wp_wait){.key = pending,
						.deadline = deadline,
						.may_spin = may_spin,
						.is_over = has_reached_zero,
						.announce = wp_pending_count_waiter,
						.arg = pending});
}
