/* The life of an attempt: which slot holds it, and what each event does to it. */
#include "common/alloc.h"
#include "flow/schedule/state.h"

static double now(const struct scheduler *scheduler)
{
	return scheduler->executor.now(scheduler->executor.self);
}

static void count_unsent(struct scheduler *scheduler, size_t job, double sign)
{
	const struct job *sizes = &scheduler->workload.jobs[job];
	const double amounts[RESOURCES] = {[SEND] = sizes->bytes[SEND],
					   [RETURN] = sizes->bytes[RETURN],
					   [COMPUTE] = sizes->work};

	for (int i = 0; i < RESOURCES; i++) {
		double sum = scheduler->unsent_amount[i] + sign * amounts[i];

		/* Rounding must leave nothing behind. */
		scheduler->unsent_amount[i] = scheduler->unsent ? greater(sum, 0) : 0;
	}
}

void unsent_add(struct scheduler *scheduler, size_t job)
{
	ranking_add(&scheduler->heaviest, job);
	ranking_add(&scheduler->other, job);
	scheduler->unsent++;
	count_unsent(scheduler, job, 1);
}

void unsent_remove(struct scheduler *scheduler, size_t job)
{
	ranking_remove(&scheduler->heaviest, job);
	ranking_remove(&scheduler->other, job);
	scheduler->unsent--;
	count_unsent(scheduler, job, -1);
}

void assign_unsent(struct scheduler *scheduler, size_t job, size_t slot)
{
	unsent_remove(scheduler, job);
	attempt_begin(scheduler, job, slot);
}

void slot_plan(struct scheduler *scheduler, struct slot *slot, size_t job)
{
	*(slot->first_planned == NONE ? &slot->first_planned
				      : &scheduler->next_planned[slot->last_planned]) = job;
	slot->last_planned = job;
	scheduler->next_planned[job] = NONE;
}

void slot_send_planned(struct scheduler *scheduler, struct slot *slot)
{
	size_t job = slot->first_planned;

	slot->first_planned = scheduler->next_planned[job];
	assign_unsent(scheduler, job, (size_t)(slot - scheduler->slots));
}

static void note_change(struct scheduler *scheduler, size_t slot)
{
	if (!scheduler->slots[slot].changed)
		scheduler->changed_slots[scheduler->changed_count++] = slot;
	scheduler->slots[slot].changed = true;
}

static void enter_stage(struct scheduler *scheduler, size_t id, enum stage stage)
{
	scheduler->history.attempts[id].stage = stage;
	scheduler->history.attempts[id].began[stage] = now(scheduler);
}

/* If the slot is not computing, start the first of its jobs that has arrived. */
void slot_start_next(struct scheduler *scheduler, struct slot *slot)
{
	if (slot_running(scheduler, slot))
		return;
	for (size_t k = 0; k < slot->count; k++) {
		size_t id = slot->held[k];
		const struct attempt *attempt = &scheduler->history.attempts[id];

		if (attempt->stage != WAITING)
			continue;
		slot->expected = scheduler->workload.jobs[attempt->job].work /
				 node_speed(scheduler, &scheduler->nodes[slot->node]);
		slot->held[k] = slot->held[0];
		slot->held[0] = id;
		enter_stage(scheduler, id, COMPUTING);
		scheduler->executor.compute(scheduler->executor.self, id);
		return;
	}
}

size_t attempt_begin(struct scheduler *scheduler, size_t job, size_t slot_index)
{
	struct history *history = &scheduler->history;
	struct slot *slot = &scheduler->slots[slot_index];
	size_t id = scheduler->spent_count ? scheduler->spent[--scheduler->spent_count]
					   : history->attempt_count++;

	history->attempts = xgrow(history->attempts, &scheduler->attempt_capacity, id + 1,
				  sizeof(struct attempt));
	history->attempts[id] =
		(struct attempt){.job = job, .node = slot->node, .slot = slot_index, .twin = NONE};
	slot->held[slot->count++] = id;
	scheduler->under_way++;
	enter_stage(scheduler, id, SENDING);
	if (scheduler->executor.send(scheduler->executor.self, id)) {
		enter_stage(scheduler, id, WAITING);
		slot_start_next(scheduler, slot);
	} else {
		scheduler->sending = xgrow(scheduler->sending, &scheduler->sending_capacity,
					   scheduler->sending_count + 1, sizeof(size_t));
		scheduler->sending[scheduler->sending_count++] = id;
	}
	return id;
}

static void leave_slot(struct scheduler *scheduler, size_t id)
{
	struct slot *slot = &scheduler->slots[scheduler->history.attempts[id].slot];

	for (size_t k = 0; k < slot->count; k++) {
		if (slot->held[k] == id) {
			slot->held[k] = slot->held[--slot->count];
			note_change(scheduler, scheduler->history.attempts[id].slot);
			return;
		}
	}
}

/* Returns the attempt's twin, or NONE. */
static size_t attempt_end(struct scheduler *scheduler, size_t id, enum outcome outcome)
{
	struct attempt *attempt = &scheduler->history.attempts[id];
	size_t twin = attempt->twin;

	leave_slot(scheduler, id);
	scheduler->under_way--;
	attempt->outcome = outcome;
	attempt->ended = scheduler->history.makespan = now(scheduler);
	if (twin != NONE)
		attempt->twin = scheduler->history.attempts[twin].twin = NONE;
	/* An executor may yet hear of a cancelled attempt, so its number is not used again. */
	if (scheduler->forgets && outcome != CANCELLED) {
		scheduler->spent = xgrow(scheduler->spent, &scheduler->spent_capacity,
					 scheduler->spent_count + 1, sizeof(size_t));
		scheduler->spent[scheduler->spent_count++] = id;
	}
	return twin;
}

void attempt_cancel(struct scheduler *scheduler, size_t attempt)
{
	scheduler->executor.cancel(scheduler->executor.self, attempt);
	attempt_end(scheduler, attempt, CANCELLED);
}

void scheduler_arrived(struct scheduler *scheduler, size_t attempt)
{
	enter_stage(scheduler, attempt, WAITING);
	note_change(scheduler, scheduler->history.attempts[attempt].slot);
}

void scheduler_computed(struct scheduler *scheduler, size_t id, double seconds)
{
	const struct attempt *attempt = &scheduler->history.attempts[id];
	double work = scheduler->workload.jobs[attempt->job].work;
	enum policy policy = scheduler->strategy.policy;

	if (work > 0 && seconds > 0)
		estimate_observe(&scheduler->nodes[attempt->node].speed, work / seconds);
	enter_stage(scheduler, id, RETURNING);
	if (policy != POLICY_RR && policy != POLICY_FIFO)
		leave_slot(scheduler, id);
}

void scheduler_returned(struct scheduler *scheduler, size_t attempt)
{
	size_t twin = attempt_end(scheduler, attempt, SUCCEEDED);

	if (twin != NONE)
		attempt_cancel(scheduler, twin);
}

bool scheduler_failed(struct scheduler *scheduler, size_t attempt)
{
	scheduler->job_flags[scheduler->history.attempts[attempt].job] |= JOB_FAILED_BEFORE;
	return attempt_end(scheduler, attempt, FAILED) == NONE;
}
