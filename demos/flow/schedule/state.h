/*
 * The scheduler's insides, shared by the files of this folder.
 *
 * A *plan* starts from a *forecast* of when every slot and link will be free. A *booking* puts a
 * job on a slot in that forecast, and lasts only until the next one. *Assigning* a job really
 * sends it.
 */
#ifndef FLOW_SCHEDULE_STATE_H
#define FLOW_SCHEDULE_STATE_H

#include "common/heap.h"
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
	size_t first_planned, last_planned; /* its next jobs; the first may be NONE */
	bool changed;                       /* since the last decision */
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
	double link_free, return_free;
	/* For choose.c. */
	struct heap by_free;
	size_t leaf;
};

/* What a slot has to offer to the next job that is booked on it. Less is better throughout. */
struct outlook {
	double free, link_free, return_free;
	double seconds_per_work, seconds_per_byte[DIRECTIONS];
	double stretch;
};

struct chooser {
	struct branch *tree;
	size_t leaves;
	struct timed *order; /* of the nodes */
	bool only_empty;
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
	size_t *next_planned; /* the job after this one on its slot */

	/* Attempts with inputs in flight, oldest first. A forecast drops those that have ended. */
	size_t *sending, sending_count, sending_capacity;

	size_t *changed_slots, changed_count;
	size_t under_way, endgame_jobs;

	/* See scheduler_decide(). */
	size_t plan_cost, plan_debt;
	double plan_expires, timer;

	/* With scheduler_withhold_jobs(): entries of the history that may be used again. */
	bool forgets;
	size_t *spent, spent_count, spent_capacity;

	bool fair, has_fixed_plan;
	struct history history;
	size_t attempt_capacity, phase_capacity;

	/* The forecast. */
	double now, total_free;
	bool with_transfers;
	double input_left;  /* bytes on their way to nodes */
	double held_work;   /* left of the jobs that slots hold */
	double held_output; /* that those jobs will make, and that is on its way back */
	double longest_held;
	struct chooser chooser;
	struct heap candidates; /* for rescue.c */
};

struct booking {
	size_t slot; /* NONE: no slot will take the job */
	double bytes[DIRECTIONS];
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

/* Of an input, if it is sent behind all that is booked. */
static inline double predict_arrival(const struct scheduler *scheduler, double bytes,
				     double link_free, double seconds_per_byte)
{
	if (!scheduler->with_transfers)
		return scheduler->now;
	return greater(link_free + bytes * seconds_per_byte,
		       scheduler->total_free + bytes / scheduler->total_rate[SEND].value);
}

/* Large simulations spend their time here. */
static inline struct booking predict_from(const struct scheduler *scheduler, size_t index,
					  const struct outlook *slot)
{
	const struct job *job = &scheduler->workload.jobs[index];
	struct booking booking = {
		.bytes = {job->bytes[SEND], job->bytes[RETURN] + scheduler->extra_output}};

	booking.arrival = predict_arrival(scheduler, job->bytes[SEND], slot->link_free,
					  slot->seconds_per_byte[SEND]);
	booking.start = greater(booking.arrival, slot->free);
	booking.computed = booking.start + job->work * slot->seconds_per_work * slot->stretch;
	booking.finish = greater(booking.computed, slot->return_free) +
			 booking.bytes[RETURN] * slot->seconds_per_byte[RETURN];
	return booking;
}

/* scheduler.c: whether the plan being made has cost so much that it must serve for a while. */
bool plan_is_costly(const struct scheduler *scheduler);

/* attempts.c */
void slot_plan(struct scheduler *scheduler, struct slot *slot, size_t job);
void slot_send_planned(struct scheduler *scheduler, struct slot *slot);
void assign_unsent(struct scheduler *scheduler, size_t job, size_t slot);
size_t attempt_begin(struct scheduler *scheduler, size_t job, size_t slot);
void attempt_cancel(struct scheduler *scheduler, size_t attempt);
void slot_start_next(struct scheduler *scheduler, struct slot *slot);
void unsent_add(struct scheduler *scheduler, size_t job);
void unsent_remove(struct scheduler *scheduler, size_t job);

/* estimator.c */
void estimate_observe(struct estimate *estimate, double sample);
void estimate_observe_rate(struct estimate *estimate, double sample);
double node_speed(const struct scheduler *scheduler, const struct node_state *node);
double time_left(double expected, double age);

/* forecast.c */
void forecast(struct scheduler *scheduler, bool with_transfers);
struct booking predict(const struct scheduler *scheduler, size_t job, size_t slot);
struct outlook slot_outlook(const struct scheduler *scheduler, size_t index);
void book(struct scheduler *scheduler, const struct booking *booking);

/* choose.c. After a forecast, offer slots; then book_chosen() must make every booking. */
void chooser_init(struct chooser *chooser, size_t node_count);
void chooser_free(struct chooser *chooser);
void offer_slots(struct scheduler *scheduler, bool only_empty);
struct booking choose_slot(struct scheduler *scheduler, size_t job, enum slot_rule rule,
			   double deadline); /* which the rule's time must beat */
void book_chosen(struct scheduler *scheduler, const struct booking *booking);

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
