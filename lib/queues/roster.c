/* All is relaxed: a roster only says where to look, and the queue's own lock orders the rest. */
#include "queues/roster.h"

#include "os/clock.h"
#include "util/invariant.h"

#define LEAST_TIME_LISTED (500 * WP_MICROSECOND)

static void change_listing(struct wp_listing *listing, int change, int64_t since)
{
	struct wp_roster *roster = listing->roster;
	wp_assert((wp_listing_since(listing) == 0) == (change > 0));
	atomic_store_explicit(&listing->since, since, memory_order_relaxed);
	atomic_fetch_add_explicit(&roster->bits[listing->number / 64],
				  (uint64_t)(int64_t)change << listing->number % 64,
				  memory_order_relaxed);
	atomic_fetch_add_explicit(&roster->count, (unsigned)change, memory_order_relaxed);
	if (roster->total)
		atomic_fetch_add_explicit(roster->total, (unsigned)change, memory_order_relaxed);
}

void wp_listing_add(struct wp_listing *listing)
{
	change_listing(listing, 1, wp_now() | 1);
}

void wp_listing_remove(struct wp_listing *listing)
{
	if (wp_listing_since(listing) != 0)
		change_listing(listing, -1, 0);
}

bool wp_listing_is_old(const struct wp_listing *listing, int64_t now)
{
	int64_t since = wp_listing_since(listing);
	return since != 0 && now - since >= LEAST_TIME_LISTED;
}

unsigned wp_roster_next(const struct wp_roster *roster, unsigned from, unsigned end)
{
	for (; from < end; from = (from / 64 + 1) * 64) {
		uint64_t ahead =
			atomic_load_explicit(&roster->bits[from / 64], memory_order_relaxed) >>
			from % 64;
		if (ahead) {
			from += (unsigned)__builtin_ctzll(ahead);
			break;
		}
	}
	return from < end ? from : end;
}
