/*
 * rr, fifo and lpt. A job is in one slot's plan, or else in the `other` ranking, from which the
 * first slot with room takes it: under fifo that is every job, otherwise those that lost a place.
 */
#include <math.h>

#include "flow/schedule/policies.h"

static size_t next_open_slot(const struct placement *placement, size_t slot)
{
	for (;; slot++) {
		if (slot >= placement->slot_count)
			slot = 0;
		if (placement->slots[slot].depth)
			return slot;
	}
}

static const struct ranking *plan_order(const struct placement *placement, enum policy policy)
{
	return policy == POLICY_LPT ? &placement->heaviest : &placement->other;
}

void baseline_plan(struct placement *placement, struct chooser *chooser, enum policy policy)
{
	const struct ranking *order = plan_order(placement, policy);
	size_t turn = 0;

	offer_slots(chooser, false);
	for (size_t rank = 0; rank < placement->workload.count; rank++) {
		size_t job = order->job_at[rank], slot;

		if (policy == POLICY_LPT) {
			struct booking booking =
				choose_slot(chooser, job, EARLIEST_FINISH, INFINITY);

			book_chosen(chooser, &booking);
			slot = booking.slot;
		} else {
			slot = next_open_slot(placement, turn);
			turn = slot + 1;
		}
		slot_plan(placement, &placement->slots[slot], job);
		ranking_remove(&placement->other, job);
	}
}

/* Of the slots with room, the one whose next job comes first in the plan; or NULL. */
static struct slot *next_in_plan(struct placement *placement, enum policy policy)
{
	const uint32_t *rank_of = plan_order(placement, policy)->rank_of;
	struct slot *best = NULL;

	for (size_t i = 0; i < placement->slot_count; i++) {
		struct slot *slot = &placement->slots[i];

		if (slot_has_room(slot) && slot->first_planned != NONE &&
		    (!best || rank_of[slot->first_planned] < rank_of[best->first_planned]))
			best = slot;
	}
	return best;
}

static void dispatch_unplanned(struct placement *placement, size_t slot_index)
{
	const struct slot *slot = &placement->slots[slot_index];
	const struct ranking *rows = &placement->other;

	for (size_t rank = 0; slot_has_room(slot); rank++) {
		rank = ranking_next(rows, rank);
		if (rank == NONE)
			return;
		if (job_allowed(placement, rows->job_at[rank], slot->node))
			assign_unsent(placement, rows->job_at[rank], slot_index);
	}
}

void baseline_dispatch(struct placement *placement, enum policy policy)
{
	for (struct slot *slot; (slot = next_in_plan(placement, policy));)
		slot_send_planned(placement, slot);
	for (size_t i = 0; i < placement->slot_count; i++)
		dispatch_unplanned(placement, i);
}

void baseline_drop_plan(struct placement *placement, struct slot *slot)
{
	for (size_t job = slot->first_planned; job != NONE; job = placement->next_planned[job])
		ranking_add(&placement->other, job);
	slot->first_planned = NONE;
}
