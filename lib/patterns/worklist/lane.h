/*
 * A lane is what one worker has of a worklist, and only that worker uses it.
 *
 * It keeps later priorities and the worker's own items in two heaps. Full parcels of the present
 * priority that have no owner become tasks, which the topology moves as it does any others. Items
 * for other owners gather in outboxes. While a lane has anything, it is the worker's holding.
 */
#ifndef WP_PATTERNS_WORKLIST_LANE_H
#define WP_PATTERNS_WORKLIST_LANE_H

#include "patterns/worklist/list.h"

/* Priorities, and owners, that are this far apart share a slot, and close each other's parcel. */
enum {
	WP_SLOTS = 1024
};

struct wp_slot_set {
	uint64_t words[WP_SLOTS / 64];
	unsigned count;
};

/* Where the next item of one priority goes. The open parcel's own count is not kept up. */
struct wp_slot {
	int64_t priority;
	char *room;
	size_t left;
	struct wp_parcel *open;
};

struct wp_shelf {
	struct wp_parcel *heap; /* the open parcels included */
	struct wp_slot_set open;
	struct wp_slot slots[WP_SLOTS];
};

struct wp_lane {
	wpool_chunk chunk; /* the last to start; a callback's handle on the lane */
	size_t item_size;
	int self; /* its number as an owner, or WPOOL_ANY_WORKER if it is none */
	struct wp_holding holding;
	wpool_worklist *list;
	struct wp_worker *worker;
	struct wp_post *post;

	int64_t next_order;
	unsigned chunks;
	size_t roomy_bytes; /* opened at full size on trust, less what has been run since */
	int64_t gave_at, paused_at, given_up_on;
	struct wp_bridge_notes notes;

	struct wp_parcel *spares[WP_PARCEL_KINDS];
	size_t spare_bytes;

	struct wp_slot_set addressed;
	struct wp_parcel *outboxes[WP_SLOTS];
	struct wp_shelf unowned, owned;
	alignas(max_align_t) char scratch[]; /* for an item that cannot be kept */
};

/* lane.c: taking parcels in, and running them. */

/* The task that a heap, a chain or mail travels as. */
int wp_lane_receive(wpool_context *context, void *parcels);
void wp_lane_free(struct wp_lane *lane);

/* shelf.c: keeping items. */

/* An empty parcel outside any heap, or NULL without memory. */
struct wp_parcel *wp_lane_parcel(struct wp_lane *lane, enum wp_parcel_kind kind, int64_t priority,
				 int owner);
void wp_lane_recycle(struct wp_lane *lane, struct wp_parcel *parcel);

/* Fails the run, and returns room for an item that is lost. */
void *wp_lane_refuse(struct wp_lane *lane, int error);

/* Keeps a parcel as the newest of its priority. */
void wp_shelf_put(struct wp_lane *lane, struct wp_parcel *parcel);

/* Removes the top parcel, or the whole heap, closed. */
struct wp_parcel *wp_shelf_take(struct wp_lane *lane, struct wp_shelf *shelf);
struct wp_parcel *wp_shelf_take_all(struct wp_lane *lane, struct wp_shelf *shelf);

/* share.c: passing items to other workers. */

/* Makes a task of a heap or of mail. Without memory it fails the run and frees them. */
void wp_lane_send(struct wp_lane *lane, struct wp_parcel *parcels);

/* Makes tasks of the closed parcels without an owner, up to that priority. */
void wp_lane_share(struct wp_lane *lane, int64_t priority);

/* Gives idle workers, or the bridge, other parcels or some of this one, which is about to run. */
void wp_lane_give(struct wp_lane *lane, struct wp_parcel *parcel);

/* outbox.c: items for other owners. */

void *wp_outbox_room(struct wp_lane *lane, int64_t priority, int owner);

/* Sends all mail, or only what is more urgent than its owner's present work. */
void wp_outbox_flush(struct wp_lane *lane, bool all);

static inline struct wp_shelf *wp_lane_shelf(struct wp_lane *lane, int owner)
{
	return owner == WPOOL_ANY_WORKER ? &lane->unowned : &lane->owned;
}

static inline struct wp_slot *wp_shelf_slot(struct wp_shelf *shelf, int64_t priority)
{
	return &shelf->slots[(uint64_t)priority % WP_SLOTS];
}

static inline bool wp_shelf_is_filling(struct wp_shelf *shelf, const struct wp_parcel *parcel)
{
	const struct wp_slot *slot = wp_shelf_slot(shelf, parcel->priority);
	return slot->open == parcel && slot->left > 0;
}

static inline void wp_slot_set_add(struct wp_slot_set *set, size_t slot)
{
	set->words[slot / 64] |= UINT64_C(1) << slot % 64;
	set->count++;
}

static inline void wp_slot_set_remove(struct wp_slot_set *set, size_t slot)
{
	set->words[slot / 64] &= ~(UINT64_C(1) << slot % 64);
	set->count--;
}

/* The first member from `slot` on, or WP_SLOTS. */
static inline size_t wp_slot_set_next(const struct wp_slot_set *set, size_t slot)
{
	for (; set->count > 0 && slot < WP_SLOTS; slot = (slot / 64 + 1) * 64) {
		uint64_t ahead = set->words[slot / 64] >> slot % 64;
		if (ahead)
			return slot + (size_t)__builtin_ctzll(ahead);
	}
	return WP_SLOTS;
}

#endif
