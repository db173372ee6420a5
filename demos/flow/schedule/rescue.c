/* Giving empty slots the jobs that would end sooner there: moves, and copies. */
#include <math.h>

#include "flow/schedule/state.h"

/* A running job is looked at again each time that its age has grown by this factor. */
static const double TIMER_GROWTH = 1.25;

/* Rounding must not pass for a gain, as each job has only one move and one copy. */
static const double LEAST_GAIN = 1e-9;

static bool has_empty_slot(const struct scheduler *scheduler)
{
	for (size_t i = 0; i < scheduler->slot_count; i++)
		if (slot_is_empty(&scheduler->slots[i]))
			return true;
	return false;
}

static bool can_rescue(const struct scheduler *scheduler, const struct attempt *attempt)
{
	uint8_t flags = scheduler->job_flags[attempt->job];

	if (attempt->twin != NONE || attempt->stage == RETURNING)
		return false;
	if (attempt->stage == COMPUTING)
		return scheduler->strategy.copies && !(flags & JOB_COPIED);
	return !(flags & JOB_MOVED);
}

static void move_or_copy(struct scheduler *scheduler, size_t attempt, size_t to_slot)
{
	struct history *history = &scheduler->history;
	size_t job = history->attempts[attempt].job;

	if (history->attempts[attempt].stage == COMPUTING) {
		size_t copy = attempt_begin(scheduler, job, to_slot);

		history->attempts[copy].twin = attempt;
		history->attempts[attempt].twin = copy;
		scheduler->job_flags[job] |= JOB_COPIED;
		history->copies++;
	} else {
		attempt_cancel(scheduler, attempt);
		attempt_begin(scheduler, job, to_slot);
		scheduler->job_flags[job] |= JOB_MOVED;
		history->moves++;
	}
}

static struct booking sooner_slot(struct scheduler *scheduler, const struct slot *slot, size_t k)
{
	const struct attempt *attempt = &scheduler->history.attempts[slot->held[k]];

	if (!can_rescue(scheduler, attempt))
		return (struct booking){.slot = NONE};
	return choose_slot(scheduler, attempt->job, EARLIEST_FINISH,
			   slot->finish[k] * (1 - LEAST_GAIN));
}

/* Help the attempts that end last first. Returns whether any was helped. */
static bool rescue_round(struct scheduler *scheduler)
{
	struct heap *candidates = &scheduler->candidates;
	bool helped = false;

	forecast(scheduler, true);
	offer_slots(scheduler, true);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		for (size_t k = 0; k < scheduler->slots[i].count; k++)
			if (sooner_slot(scheduler, &scheduler->slots[i], k).slot != NONE)
				heap_push(candidates,
					  (struct timed){
						  -real_time_key(scheduler->slots[i].finish[k]),
						  (int)(i * SLOT_DEPTH + k)});
	while (candidates->count) {
		size_t place = (size_t)heap_pop(candidates).id, k = place % SLOT_DEPTH;
		const struct slot *slot = &scheduler->slots[place / SLOT_DEPTH];

		if (k >=
		    slot->count) /* the slot's other job has moved, and this one has its place */
			continue;

		struct booking booking = sooner_slot(scheduler, slot, k);

		if (booking.slot == NONE)
			continue;
		move_or_copy(scheduler, slot->held[k], booking.slot);
		book_chosen(scheduler, &booking);
		helped = true;
	}
	return helped;
}

static double next_timer(const struct scheduler *scheduler)
{
	double timer = INFINITY;

	for (size_t i = 0; i < scheduler->slot_count; i++) {
		const struct slot *slot = &scheduler->slots[i];
		const struct attempt *running = slot_running(scheduler, slot);

		if (!running)
			continue;

		double start = running->began[COMPUTING];
		double due = start + TIMER_GROWTH * greater(scheduler->now - start, slot->expected);

		if (due > scheduler->now)
			timer = lesser(timer, due);
	}
	return timer;
}

double rescue(struct scheduler *scheduler)
{
	while (has_empty_slot(scheduler))
		if (!rescue_round(scheduler))
			return next_timer(scheduler);
	return INFINITY;
}
