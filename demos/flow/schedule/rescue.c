/* Giving empty slots the jobs that would end sooner there: moves, and copies. */
#include <math.h>

#include "flow/schedule/state.h"

/* A running job is looked at again each time that its age has grown by this factor. */
static const double TIMER_GROWTH = 1.25;

/* Rounding must not pass for a gain, as each job has only one move and one copy. */
static const double LEAST_GAIN = 1e-9;

struct candidate {
	size_t attempt, to_slot;
	double finish; /* where it is now */
};

/* List one empty slot of each node that has any. Returns how many. */
static size_t find_empty_slots(const struct scheduler *scheduler, size_t *slots)
{
	size_t count = 0;

	for (size_t i = 0; i < scheduler->slot_count; i++)
		if (slot_is_empty(&scheduler->slots[i]) &&
		    (!count || scheduler->slots[slots[count - 1]].node != scheduler->slots[i].node))
			slots[count++] = i;
	return count;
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

/* The empty slot that would finish a job first, if that is before `deadline`; or NONE. */
static size_t sooner_slot(const struct scheduler *scheduler, size_t job, double deadline,
			  size_t empty_count)
{
	size_t best = NONE;

	for (size_t i = 0; i < empty_count; i++) {
		size_t slot = scheduler->empty_slots[i];
		double finish = predict(scheduler, job, slot).finish;

		if (finish < deadline && job_allowed(scheduler, job, scheduler->slots[slot].node)) {
			deadline = finish;
			best = slot;
		}
	}
	return best;
}

/* Of the attempts that an empty slot would help, the one that ends last. */
static struct candidate find_candidate(const struct scheduler *scheduler, size_t empty_count)
{
	struct candidate best = {.attempt = NONE, .finish = -INFINITY};

	for (size_t i = 0; i < scheduler->slot_count; i++) {
		const struct slot *slot = &scheduler->slots[i];

		for (size_t k = 0; k < slot->count; k++) {
			const struct attempt *attempt = &scheduler->history.attempts[slot->held[k]];

			if (slot->finish[k] <= best.finish || !can_rescue(scheduler, attempt))
				continue;

			size_t to = sooner_slot(scheduler, attempt->job,
						slot->finish[k] * (1 - LEAST_GAIN), empty_count);

			if (to != NONE)
				best = (struct candidate){slot->held[k], to, slot->finish[k]};
		}
	}
	return best;
}

static void move_or_copy(struct scheduler *scheduler, struct candidate candidate)
{
	struct history *history = &scheduler->history;
	size_t job = history->attempts[candidate.attempt].job;

	if (history->attempts[candidate.attempt].stage == COMPUTING) {
		size_t copy = attempt_begin(scheduler, job, candidate.to_slot);

		history->attempts[copy].twin = candidate.attempt;
		history->attempts[candidate.attempt].twin = copy;
		scheduler->job_flags[job] |= JOB_COPIED;
		history->copies++;
	} else {
		attempt_cancel(scheduler, candidate.attempt);
		attempt_begin(scheduler, job, candidate.to_slot);
		scheduler->job_flags[job] |= JOB_MOVED;
		history->moves++;
	}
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
	for (size_t empty; (empty = find_empty_slots(scheduler, scheduler->empty_slots));) {
		forecast(scheduler, true);

		struct candidate candidate = find_candidate(scheduler, empty);

		if (candidate.attempt == NONE)
			return next_timer(scheduler);
		move_or_copy(scheduler, candidate);
	}
	return INFINITY;
}
