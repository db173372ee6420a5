/*
 * The scheduler's insides, shared by the files of this folder.
 *
 * Each decision starts from a *forecast* of when every slot and link will be free. A *booking*
 * puts a job on a slot in that forecast, and lasts only until the next one. *Assigning* a job
 * really sends it.
 */
#ifndef FLOW_SCHEDULE_STATE_H
#define FLOW_SCHEDULE_STATE_H

#include "flow/schedule/ranking.h"
#include "flow/schedule/scheduler.h"

enum {
	SLOT_DEPTH = 2,
	ENDGAME_MAX_JOBS = 8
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
	size_t first_planned;    /* rr and lpt: its next job, or NONE */
	size_t passed_until;     /* the decision from which a walk again waits for this slot */
	/* The forecast. */
	double free;
	double stretch; /* of the next job, because the running one is late */
	double finish[SLOT_DEPTH];
};

struct node_state {
	size_t first_slot, slot_count, open_slots;
	size_t depth; /* of its open slots */
	struct estimate speed, rate[DIRECTIONS];
	/* The forecast. Inverses spare the walk its divisions. */
	double seconds_per_work, seconds_per_byte[DIRECTIONS];
	double link_free;
	size_t next_slot; /* the open slot that is free first, or NONE */
	double next_free; /* when it is, or INFINITY */
};

enum job_flag {
	JOB_MOVED = 1,
	JOB_COPIED = 2,
	JOB_FAILED_BEFORE = 4
};

struct scheduler {
	struct workload workload;
	struct strategy strategy;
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
	size_t *next_planned; /* rr and lpt: the job after this one on its slot */

	/* Attempts with inputs in flight, oldest first. A forecast drops those that have ended. */
	size_t *sending, sending_count, sending_capacity;

	size_t under_way, decisions, endgame_jobs;
	size_t walk_credit; /* see walk.c */
	double timer;
	bool fair;
	struct history history;
	size_t attempt_capacity, phase_capacity;

	/* The forecast. */
	double now, total_free;
	bool with_transfers;
	double input_left;  /* bytes on their way to nodes */
	double held_work;   /* left of the jobs that slots hold */
	double held_output; /* that those jobs will make, and that is on its way back */
	double longest_held;
	size_t *empty_slots; /* room to list one a node */
};

struct booking {
	size_t slot; /* NONE: no slot will take the job */
	double input_bytes;
	double arrival, start, computed, finish;
};

enum slot_rule {
	EARLIEST_FREE,
	EARLIEST_START,
	EARLIEST_FINISH
};

static inline bool slot_has_room(const struct slot *slot)
{
	return slot->count < slot->depth;
}

static inline bool slot_is_empty(const struct slot *slot)
{
	return slot->count == 0 && slot->depth > 0;
}

static inline bool policy_is_baseline(enum policy policy)
{
	return policy <= POLICY_LPT;
}

static inline bool job_allowed(const struct scheduler *scheduler, size_t job, size_t node)
{
	const struct executor *executor = &scheduler->executor;

	return !(scheduler->job_flags[job] & JOB_FAILED_BEFORE) || !executor->allows ||
	       executor->allows(executor->self, job, node);
}

/* The attempt that a slot is computing, or NULL. */
static inline const struct attempt *slot_running(const struct scheduler *scheduler,
						 const struct slot *slot)
{
	const struct attempt *attempts = scheduler->history.attempts;

	return slot->count && attempts[slot->held[0]].stage == COMPUTING ? &attempts[slot->held[0]]
									 : NULL;
}

/* attempts.c */
void assign_unsent(struct scheduler *scheduler, size_t job, size_t slot);
size_t attempt_begin(struct scheduler *scheduler, size_t job, size_t slot);
void attempt_cancel(struct scheduler *scheduler, size_t attempt);
void slot_start_next(struct scheduler *scheduler, struct slot *slot);
void unsent_add(struct scheduler *scheduler, size_t job);

/* estimator.c */
void estimate_observe(struct estimate *estimate, double sample);
double node_speed(const struct scheduler *scheduler, const struct node_state *node);
double time_left(double expected, double age);

/* forecast.c */
void forecast(struct scheduler *scheduler, bool with_transfers);
struct booking predict(const struct scheduler *scheduler, size_t job, size_t slot);
struct booking choose_slot(const struct scheduler *scheduler, size_t job, enum slot_rule rule);
void book(struct scheduler *scheduler, const struct booking *booking);

/* bottleneck.c; both need a forecast. */
void load_test(const struct scheduler *scheduler, double seconds[RESOURCES]);
enum resource feed_test(const struct scheduler *scheduler);

/* baseline.c */
void baseline_dispatch(struct scheduler *scheduler);
void baseline_drop_plan(struct scheduler *scheduler, struct slot *slot);

/* walk.c */
ranking_key *policy_other_order(enum policy policy);
void walk_dispatch(struct scheduler *scheduler, const double loads[RESOURCES]);

/* endgame.c */
void endgame_dispatch(struct scheduler *scheduler);

/* rescue.c: moves and copies. Returns the time of the next timer. */
double rescue(struct scheduler *scheduler);

#endif
