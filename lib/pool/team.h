/*
 * A team is the workers that help a guest with its loops. It has a slot for each participant, and
 * an offer at a slot is a fork that only the helper at that slot can steal.
 *
 * An internal task, the invitation, brings a worker to a slot. It lingers there briefly after each
 * loop, so a run of short loops queues nothing, and each participant stays on the same thread.
 * Nobody waits for a helper to arrive: an offer that has not been taken is withdrawn.
 */
#ifndef WP_POOL_TEAM_H
#define WP_POOL_TEAM_H

#include "pool/guest.h"

struct wp_team_slot {
	alignas(WP_CACHE_LINE) wpool_cursor offer;
	struct wp_runner *offerer;
	struct wp_frame *frame;
	_Atomic uint32_t offers; /* so far, by which a helper tells one from the next */
	_Atomic uint32_t delay;
	_Atomic bool has_helper; /* or an invitation that is on its way */
};

/* The guest's slots, indexed by participant, or NULL without memory. */
struct wp_team_slot *wp_team_of(struct wp_runner *guest);
void wp_team_destroy(wpool *pool, struct wp_team_slot *team);

/*
 * Offers fn(cursor, arg). The helper lets `delay` nanoseconds pass first, so that it keeps out of a
 * loop that ends sooner. Returns true if it queued an invitation, for which the caller must wake a
 * worker.
 */
bool wp_team_offer(struct wp_runner *runner, struct wp_team_slot *slot, uint32_t delay,
		   wpool_fork_fn *fn, uintptr_t arg);

/* Withdraws the offer, or waits for it as a join does. */
void wp_team_join(struct wp_runner *runner, struct wp_team_slot *slot);

#endif
