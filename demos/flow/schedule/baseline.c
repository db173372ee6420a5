/*
 * rr, fifo and lpt. A job is in one slot's plan, or else in the `other` ranking, from which the
 * first slot with room takes it: under fifo that is every job, otherwise those that lost a place.
 */
#include <math.h>

#include "flow/schedule/state.h"

static size_t next_open_slot(const struct scheduler *scheduler, size_t slot)
{
	for (;; slot++) {
		if (slot >= scheduler->slot_count)
			slot = 0;
		if (scheduler->slots[slot].depth)
			return slot;
	}
}

static const struct ranking *plan_order(const struct scheduler *scheduler)
{
	return scheduler->strategy.policy == POLICY_LPT ? &scheduler->heaviest : &scheduler->other;
}

static void make_plan(struct scheduler *scheduler)
{
	const struct ranking *order = plan_order(scheduler);
	size_t turn = 0;

	scheduler->has_fixed_plan = true;
	offer_slots(scheduler, false);
	for (size_t rank = 0; rank < scheduler->workload.count; rank++) {
		size_t job = order->job_at[rank], slot;

		if (scheduler->strategy.policy == POLICY_LPT) {
			struct booking booking =
				choose_slot(scheduler, job, EARLIEST_FINISH, INFINITY);

			book_chosen(scheduler, &booking);
			slot = booking.slot;
		} else {
			slot = next_open_slot(scheduler, turn);
			turn = slot + 1;
		}
		slot_plan(scheduler, &scheduler->slots[slot], job);
		ranking_remove(&scheduler->other, job);
	}
}

/* Of the slots with room, the one whose next job comes first in the plan; or NULL. */
static struct slot *next_in_plan(struct scheduler *scheduler)
{
	const uint32_t *rank_of = plan_order(scheduler)->rank_of;
	struct slot *best = NULL;

	for (size_t i = 0; i < scheduler->slot_count; i++) {
		struct slot *slot = &scheduler->slots[i];

		if (slot_has_room(slot) && slot->first_planned != NONE &&
		    (!best || rank_of[slot->first_planned] < rank_of[best->first_planned]))
			best = slot;
	}
	return best;
}

static void dispatch_unplanned(struct scheduler *scheduler, size_t slot_index)
{
	const struct slot *slot = &scheduler->slots[slot_index];
	const struct ranking *rows = &scheduler->other;

	for (size_t rank = 0; slot_has_room(slot); rank++) {
		rank = ranking_next(rows, rank);
		if (rank == NONE)
			return;
		if (job_allowed(scheduler, rows->job_at[rank], slot->node))
			assign_unsent(scheduler, rows->job_at[rank], slot_index);
	}
}

/* Some slot must be open. */
void baseline_dispatch(struct scheduler *scheduler)
{
	if (scheduler->strategy.policy != POLICY_FIFO && !scheduler->has_fixed_plan)
		make_plan(scheduler);
	for (struct slot *slot; (slot = next_in_plan(scheduler));)
		slot_send_planned(scheduler, slot);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		dispatch_unplanned(scheduler, i);
}

void baseline_drop_plan(struct scheduler *scheduler, struct slot *slot)
{
	for (size_t job = slot->first_planned; job != NONE; job = scheduler->next_planned[job])
		ranking_add(&scheduler->other, job);
	slot->first_planned = NONE;
}
