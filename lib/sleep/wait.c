#include "sleep/wait.h"

#include "os/racy.h"
#include "os/spin.h"
#include "sleep/block.h"

/* On the stack of a thread that sleeps. Its waker takes it out of the bucket. */
struct sleeping_waiter {
	struct wp_link in_bucket;
	const void *key;
	struct wp_event *event;
	bool helps;
};

void wp_wait_table_init(struct wp_wait_table *table)
{
	for (size_t i = 0; i < sizeof table->buckets / sizeof *table->buckets; i++)
		wp_list_init(&table->buckets[i].sleepers);
}

static struct wp_wait_bucket *bucket_of(struct wp_wait_table *table, const void *key)
{
	return &table->buckets[(uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >>
			       (64 - WP_WAIT_BUCKET_BITS)];
}

/* With the lock held. Relaxed: [enlist] and [wake] order it. */
static void count_sleeper(struct wp_wait_bucket *bucket, int change)
{
	unsigned count = atomic_load_explicit(&bucket->count, memory_order_relaxed);
	atomic_store_explicit(&bucket->count, count + (unsigned)change, memory_order_relaxed);
}

static bool sleep_once(struct wp_wait_bucket *bucket, const struct wp_wait *wait,
		       struct wp_event *event)
{
	struct sleeping_waiter self = {.key = wait->key, .event = event, .helps = wait->helps};
	uint32_t ticket = wp_event_ticket(event);
	wp_lock(&bucket->lock);
	wp_list_append(&bucket->sleepers, &self.in_bucket);
	count_sleeper(bucket, 1);
	wp_unlock(&bucket->lock);
	/* [enlist] Pairs with [wake]. It also puts our entry before the flag that announces it. */
	wp_full_fence();
	if (wait->announce)
		wait->announce(wait->arg, true);
	wp_racy_point(WP_BEFORE_WAITING);
	bool in_time = wait->is_over(wait->arg) ||
		       (wait->sleep ? wait->sleep : wp_block)(event, ticket, wait->deadline);
	if (wait->announce)
		wait->announce(wait->arg, false);
	wp_lock(&bucket->lock);
	if (!wp_list_is_empty(&self.in_bucket))
		count_sleeper(bucket, -1);
	wp_list_remove(&self.in_bucket);
	wp_unlock(&bucket->lock);
	return in_time;
}

static bool sleep_on_own_event(struct wp_wait_bucket *bucket, const struct wp_wait *wait)
{
	struct wp_event event;
	if (wp_event_init(&event) != 0) {
		wp_nap(WP_MILLISECOND);
		return wp_now() < wait->deadline;
	}
	bool in_time = sleep_once(bucket, wait, &event);
	wp_event_destroy(&event);
	return in_time;
}

bool wp_wait(struct wp_wait_table *table, const struct wp_wait *wait)
{
	struct wp_wait_bucket *bucket = bucket_of(table, wait->key);
	struct wp_spin spin = {0};
	bool spins = wait->may_spin, in_time = true;
	while (!wait->is_over(wait->arg)) {
		if (!in_time)
			return false;
		if (spins && (spins = wp_spin_again(&spin)))
			in_time = spin.now < wait->deadline;
		else
			in_time = wait->event ? sleep_once(bucket, wait, wait->event)
					      : sleep_on_own_event(bucket, wait);
	}
	return true;
}

/* After [wake]. A NULL key stands for all. */
static void wake_in_bucket(struct wp_wait_bucket *bucket, const void *key, enum wp_whom whom)
{
	if (atomic_load_explicit(&bucket->count, memory_order_relaxed) == 0)
		return;
	/* A woken thread needs the lock at once, so the last one is woken after the unlock. */
	struct wp_event *last = NULL;
	wp_lock(&bucket->lock);
	for (struct wp_link *next, *link = bucket->sleepers.next;
	     link != &bucket->sleepers && !(last && whom == WP_ONE_HELPER); link = next) {
		struct sleeping_waiter *sleeper =
			wp_container_of(link, struct sleeping_waiter, in_bucket);
		next = link->next;
		if ((key && sleeper->key != key) || (whom != WP_EVERY_WAITER && !sleeper->helps))
			continue;
		if (last)
			wp_event_end_signal(last);
		wp_list_remove(link);
		count_sleeper(bucket, -1);
		last = sleeper->event;
		wp_event_begin_signal(last);
	}
	wp_unlock(&bucket->lock);
	if (last)
		wp_event_end_signal(last);
}

void wp_wake(struct wp_wait_table *table, const void *key, enum wp_whom whom)
{
	/* [wake] Pairs with [enlist]. */
	wp_full_fence();
	wake_in_bucket(bucket_of(table, key), key, whom);
}

void wp_wake_all_helpers(struct wp_wait_table *table)
{
	wp_full_fence(); /* [wake] */
	for (size_t i = 0; i < sizeof table->buckets / sizeof *table->buckets; i++)
		wake_in_bucket(&table->buckets[i], NULL, WP_EVERY_HELPER);
}
