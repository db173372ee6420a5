/* The life of an attempt: which slot holds it, and what each event does to it. */
#include "flow/schedule/placement.h"
#include "common/alloc.h"

static double now(const struct placement *placement)
{
	return placement->executor.now(placement->executor.self);
}

static void count_unsent(struct placement *placement, size_t job, double sign)
{
	const struct job *sizes = &placement->workload.jobs[job];
	const double amounts[RESOURCES] = {[SEND] = sizes->bytes[SEND],
					   [RETURN] = sizes->bytes[RETURN],
					   [COMPUTE] = sizes->work};

	for (int i = 0; i < RESOURCES; i++) {
		double sum = placement->unsent_amount[i] + sign * amounts[i];

		/* Rounding must leave nothing behind. */
		placement->unsent_amount[i] = placement->unsent ? greater(sum, 0) : 0;
	}
}

void unsent_add(struct placement *placement, size_t job)
{
	ranking_add(&placement->heaviest, job);
	ranking_add(&placement->other, job);
	placement->unsent++;
	placement->has_news = true;
	count_unsent(placement, job, 1);
}

void unsent_remove(struct placement *placement, size_t job)
{
	ranking_remove(&placement->heaviest, job);
	ranking_remove(&placement->other, job);
	placement->unsent--;
	count_unsent(placement, job, -1);
}

void assign_unsent(struct placement *placement, size_t job, size_t slot)
{
	unsent_remove(placement, job);
	attempt_begin(placement, job, slot);
}

void slot_plan(struct placement *placement, struct slot *slot, size_t job)
{
	*(slot->first_planned == NONE ? &slot->first_planned
				      : &placement->next_planned[slot->last_planned]) = job;
	slot->last_planned = job;
	placement->next_planned[job] = NONE;
}

void slot_send_planned(struct placement *placement, struct slot *slot)
{
	size_t job = slot->first_planned;

	slot->first_planned = placement->next_planned[job];
	assign_unsent(placement, job, (size_t)(slot - placement->slots));
}

void slot_note_change(struct placement *placement, size_t slot)
{
	if (!placement->slots[slot].changed)
		placement->changed_slots[placement->changed_count++] = slot;
	placement->slots[slot].changed = true;
}

void attempt_enter_stage(struct placement *placement, size_t id, enum stage stage)
{
	placement->history.attempts[id].stage = stage;
	placement->history.attempts[id].began[stage] = now(placement);
	placement->has_news = true;
}

/* If the slot is not computing, start the first of its jobs that has arrived. */
void slot_start_next(struct placement *placement, struct slot *slot)
{
	if (slot_running(placement, slot))
		return;
	for (size_t k = 0; k < slot->count; k++) {
		size_t id = slot->held[k];
		const struct attempt *attempt = &placement->history.attempts[id];

		if (attempt->stage != WAITING)
			continue;
		slot->expected = placement->workload.jobs[attempt->job].work /
				 node_speed(placement, &placement->nodes[slot->node]);
		slot->held[k] = slot->held[0];
		slot->held[0] = id;
		attempt_enter_stage(placement, id, COMPUTING);
		placement->executor.compute(placement->executor.self, id);
		return;
	}
}

size_t attempt_begin(struct placement *placement, size_t job, size_t slot_index)
{
	struct history *history = &placement->history;
	struct slot *slot = &placement->slots[slot_index];
	size_t id = placement->spent_count ? placement->spent[--placement->spent_count]
					   : history->attempt_count++;

	history->attempts = xgrow(history->attempts, &placement->attempt_capacity, id + 1,
				  sizeof(struct attempt));
	history->attempts[id] =
		(struct attempt){.job = job, .node = slot->node, .slot = slot_index, .twin = NONE};
	slot->held[slot->count++] = id;
	placement->under_way++;
	attempt_enter_stage(placement, id, SENDING);
	if (placement->executor.send(placement->executor.self, id)) {
		attempt_enter_stage(placement, id, WAITING);
		slot_start_next(placement, slot);
	} else {
		placement->sending = xgrow(placement->sending, &placement->sending_capacity,
					   placement->sending_count + 1, sizeof(size_t));
		placement->sending[placement->sending_count++] = id;
	}
	return id;
}

void attempt_leave_slot(struct placement *placement, size_t id)
{
	struct slot *slot = &placement->slots[placement->history.attempts[id].slot];

	for (size_t k = 0; k < slot->count; k++) {
		if (slot->held[k] == id) {
			slot->held[k] = slot->held[--slot->count];
			slot_note_change(placement, placement->history.attempts[id].slot);
			return;
		}
	}
}

size_t attempt_end(struct placement *placement, size_t id, enum outcome outcome)
{
	struct attempt *attempt = &placement->history.attempts[id];
	size_t twin = attempt->twin;

	attempt_leave_slot(placement, id);
	placement->under_way--;
	placement->has_news = true;
	attempt->outcome = outcome;
	attempt->ended = placement->history.makespan = now(placement);
	if (twin != NONE)
		attempt->twin = placement->history.attempts[twin].twin = NONE;
	/* An executor may yet hear of a cancelled attempt, so its number is not used again. */
	if (placement->forgets && outcome != CANCELLED) {
		placement->spent = xgrow(placement->spent, &placement->spent_capacity,
					 placement->spent_count + 1, sizeof(size_t));
		placement->spent[placement->spent_count++] = id;
	}
	return twin;
}

void attempt_cancel(struct placement *placement, size_t attempt)
{
	placement->executor.cancel(placement->executor.self, attempt);
	attempt_end(placement, attempt, CANCELLED);
}
