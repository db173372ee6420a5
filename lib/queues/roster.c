/* All is relaxed: a roster only says where to look, and the queue's own lock orders the rest. */
#include "queues/roster.h"

#include "os/clock.h"
#include "util/invariant.h"

#define LEAST_TIME_LISTED WP_MILLISECOND

static void change_listing(struct wp_listing *listing, int change, int64_t since)
{
	struct wp_roster *roster = listing->roster;
	wp_assert((wp_listing_since(listing) == 0) == (change > 0));
	atomic_store_explicit(&listing->since, since, memory_order_relaxed);
	uint64_t bit = UINT64_C(1) << listing->number % 64;
	uint64_t before = atomic_fetch_add_explicit(&roster->words[listing->number / 64].bits,
						    change > 0 ? bit : -bit, memory_order_relaxed);
	if (before & ~bit)
		return;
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
		uint64_t ahead = atomic_load_explicit(&roster->words[from / 64].bits,
						      memory_order_relaxed) >>
				 from % 64;
		if (ahead) {
			from += (unsigned)__builtin_ctzll(ahead);
			break;
		}
	}
	return from < end ? from : end;
}
