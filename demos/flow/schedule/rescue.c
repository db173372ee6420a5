/* Giving empty slots the jobs that would end sooner there: moves, and copies. */
#include <math.h>
#include <stdlib.h>

#include "common/heap.h"
#include "flow/schedule/policies.h"

/* A running job is looked at again each time that its age has grown by this factor. */
static const double TIMER_GROWTH = 1.25;

/* Rounding must not pass for a gain, as each job has only one move and one copy. */
static const double LEAST_GAIN = 1e-9;

static bool has_empty_slot(const struct placement *placement)
{
	for (size_t i = 0; i < placement->slot_count; i++)
		if (slot_is_empty(&placement->slots[i]))
			return true;
	return false;
}

static bool can_rescue(const struct placement *placement, const struct attempt *attempt,
		       bool copies)
{
	uint8_t flags = placement->job_flags[attempt->job];

	if (attempt->twin != NONE || attempt->stage == RETURNING)
		return false;
	if (attempt->stage == COMPUTING)
		return copies && !(flags & JOB_COPIED);
	return !(flags & JOB_MOVED);
}

static void move_or_copy(struct placement *placement, size_t attempt, size_t to_slot)
{
	struct history *history = &placement->history;
	size_t job = history->attempts[attempt].job;

	if (history->attempts[attempt].stage == COMPUTING) {
		size_t copy = attempt_begin(placement, job, to_slot);

		history->attempts[copy].twin = attempt;
		history->attempts[attempt].twin = copy;
		placement->job_flags[job] |= JOB_COPIED;
		history->copies++;
	} else {
		attempt_cancel(placement, attempt);
		attempt_begin(placement, job, to_slot);
		placement->job_flags[job] |= JOB_MOVED;
		history->moves++;
	}
}

static struct booking sooner_slot(const struct forecast *forecast, struct chooser *chooser,
				  size_t slot, size_t k, bool copies)
{
	const struct placement *placement = forecast->placement;
	const struct attempt *attempt =
		&placement->history.attempts[placement->slots[slot].held[k]];

	/* If the slot's other job has moved, this one has taken its place. */
	if (k >= placement->slots[slot].count || !can_rescue(placement, attempt, copies))
		return (struct booking){.slot = NONE};
	return choose_slot(chooser, attempt->job, EARLIEST_FINISH,
			   forecast->slots[slot].finish[k] * (1 - LEAST_GAIN));
}

/* Help the attempts that end last first. Returns whether any was helped. */
static bool rescue_round(struct forecast *forecast, struct chooser *chooser, bool copies)
{
	struct placement *placement = forecast->placement;
	struct heap candidates = {0};
	bool helped = false;

	forecast_make(forecast, true);
	offer_slots(chooser, true);
	for (size_t i = 0; i < placement->slot_count; i++)
		for (size_t k = 0; k < placement->slots[i].count; k++)
			if (sooner_slot(forecast, chooser, i, k, copies).slot != NONE)
				heap_push(
					&candidates,
					(struct timed){-real_time_key(forecast->slots[i].finish[k]),
						       (int)(i * SLOT_DEPTH + k)});
	while (candidates.count) {
		size_t place = (size_t)heap_pop(&candidates).id;
		size_t slot = place / SLOT_DEPTH, k = place % SLOT_DEPTH;
		struct booking booking = sooner_slot(forecast, chooser, slot, k, copies);

		if (booking.slot == NONE)
			continue;
		move_or_copy(placement, placement->slots[slot].held[k], booking.slot);
		book_chosen(chooser, &booking);
		helped = true;
	}
	free(candidates.entries);
	return helped;
}

static double next_timer(const struct placement *placement)
{
	double timer = INFINITY;

	for (size_t i = 0; i < placement->slot_count; i++) {
		const struct slot *slot = &placement->slots[i];
		const struct attempt *running = slot_running(placement, slot);

		if (!running)
			continue;

		double start = running->began[COMPUTING];
		double due = start + TIMER_GROWTH * greater(placement->now - start, slot->expected);

		if (due > placement->now)
			timer = lesser(timer, due);
	}
	return timer;
}

double rescue(struct forecast *forecast, struct chooser *chooser, bool copies)
{
	while (has_empty_slot(forecast->placement))
		if (!rescue_round(forecast, chooser, copies))
			return next_timer(forecast->placement);
	return INFINITY;
}
