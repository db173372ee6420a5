/*
 * Where each job is: unsent, or in an attempt on some slot. These are the facts that a forecast
 * starts from. *Assigning* a job to a slot really sends it.
 */
#ifndef FLOW_PLACEMENT_H
#define FLOW_PLACEMENT_H

#include "flow/schedule/ranking.h"
#include "flow/schedule/scheduler.h"

enum {
	SLOT_DEPTH = 2
};

struct estimate {
	double value;
	size_t samples;
};

struct slot {
	size_t node;
	size_t depth; /* how many jobs it may hold; 0 while it is closed */
	size_t count;
	size_t held[SLOT_DEPTH]; /* attempts; a running one comes first */
	double expected;         /* the running job's duration, as predicted at its start */
	size_t first_planned, last_planned; /* its next jobs; the first may be NONE */
	bool changed;                       /* since the last decision */
};

struct node_state {
	size_t first_slot, slot_count, open_slots;
	size_t depth; /* of its open slots */
	struct estimate speed, rate[DIRECTIONS];
};

enum job_flag {
	JOB_MOVED = 1,
	JOB_COPIED = 2,
	JOB_FAILED_BEFORE = 4
};

struct placement {
	struct workload workload;
	struct executor executor;
	struct estimate total_rate[DIRECTIONS];
	double extra_output;
	struct node_state *nodes;
	struct slot *slots;
	size_t node_count, slot_count;
	uint8_t *job_flags;

	/* Unsent jobs, heaviest first and in the policy's other order. */
	struct ranking heaviest, other;
	size_t unsent;
	double unsent_amount[RESOURCES];
	size_t *next_planned; /* the job after this one on its slot */

	/* Attempts with inputs in flight, oldest first. Some may have ended. */
	size_t *sending, sending_count, sending_capacity;

	size_t *changed_slots, changed_count;
	size_t under_way;
	bool has_news;
	double now; /* of the decision that is being made */

	/* With scheduler_withhold_jobs(): entries of the history that may be used again. */
	bool forgets;
	size_t *spent, spent_count, spent_capacity;

	struct history history;
	size_t attempt_capacity;
};

static inline bool slot_has_room(const struct slot *slot)
{
	return slot->count < slot->depth;
}

static inline bool slot_is_empty(const struct slot *slot)
{
	return slot->count == 0 && slot->depth > 0;
}

static inline bool job_allowed(const struct placement *placement, size_t job, size_t node)
{
	const struct executor *executor = &placement->executor;

	return !(placement->job_flags[job] & JOB_FAILED_BEFORE) || !executor->allows ||
	       executor->allows(executor->self, job, node);
}

/* The attempt that a slot is computing, or NULL. */
static inline const struct attempt *slot_running(const struct placement *placement,
						 const struct slot *slot)
{
	const struct attempt *attempts = placement->history.attempts;

	return slot->count && attempts[slot->held[0]].stage == COMPUTING ? &attempts[slot->held[0]]
									 : NULL;
}

void slot_plan(struct placement *placement, struct slot *slot, size_t job);
void slot_send_planned(struct placement *placement, struct slot *slot);
void assign_unsent(struct placement *placement, size_t job, size_t slot);
size_t attempt_begin(struct placement *placement, size_t job, size_t slot);
void attempt_cancel(struct placement *placement, size_t attempt);
void slot_start_next(struct placement *placement, struct slot *slot);
void unsent_add(struct placement *placement, size_t job);
void unsent_remove(struct placement *placement, size_t job);

void slot_note_change(struct placement *placement, size_t slot);
void attempt_enter_stage(struct placement *placement, size_t id, enum stage stage);
void attempt_leave_slot(struct placement *placement, size_t id);

/* Returns the attempt's twin, or NONE. */
size_t attempt_end(struct placement *placement, size_t id, enum outcome outcome);

/* estimator.c */
void estimate_observe(struct estimate *estimate, double sample);
void estimate_observe_rate(struct estimate *estimate, double sample);
double node_speed(const struct placement *placement, const struct node_state *node);

#endif
