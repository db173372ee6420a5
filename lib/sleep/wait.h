/*
 * The library's one way to wait for a condition: spin, and then sleep under a key until another
 * thread wakes that key. A key is an address, and is never read. So the thread that ends a wait may
 * wake it after the waiter has freed the object, and it wakes nobody who waits for something else.
 *
 * A waiter enters the table, fences, and looks at its condition once more. A waker makes the
 * condition true, fences, and looks at the table. So one of them sees the other.
 */
#ifndef WP_SLEEP_WAIT_H
#define WP_SLEEP_WAIT_H

#include "os/event.h"
#include "os/lock.h"
#include "util/list.h"

#define WP_WAIT_BUCKET_BITS 6

struct wp_wait_bucket {
	alignas(WP_CACHE_LINE) struct wp_lock lock;
	_Atomic unsigned count;
	struct wp_link sleepers;
};

struct wp_wait_table {
	struct wp_wait_bucket buckets[1 << WP_WAIT_BUCKET_BITS];
};

struct wp_wait {
	const void *key;
	int64_t deadline;
	bool may_spin;
	bool helps; /* it is a worker that runs what it waits for */
	bool (*is_over)(void *arg);
	/* If wakers look at a flag before the table: called before a sleep, and with false after.
	 */
	void (*announce)(void *arg, bool sleeps);
	void *arg;

	/* Both NULL, for an event of its own and wp_block(). */
	struct wp_event *event;
	bool (*sleep)(struct wp_event *event, uint32_t ticket, int64_t deadline);
};

enum wp_whom {
	WP_EVERY_WAITER,
	WP_EVERY_HELPER,
	WP_ONE_HELPER
};

void wp_wait_table_init(struct wp_wait_table *table);

/* Returns false if the deadline comes before the wait is over. */
bool wp_wait(struct wp_wait_table *table, const struct wp_wait *wait);

/* Costs a fence and a load if nobody sleeps. */
void wp_wake(struct wp_wait_table *table, const void *key, enum wp_whom whom);

/* Wakes the helpers of every key. */
void wp_wake_all_helpers(struct wp_wait_table *table);

#endif
