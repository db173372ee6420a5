/*
 * The one scheduler behind `simulate`, `demo` and `run`. It does no I/O and never blocks.
 *
 * Its owner reports events, then calls scheduler_decide(), which acts through the executor.
 * One thread uses a scheduler. Attempts are named by their index in the history.
 */
#ifndef FLOW_SCHEDULER_H
#define FLOW_SCHEDULER_H

#include <stdbool.h>

#include "flow/model/history.h"

enum policy {
	POLICY_RR,
	POLICY_FIFO,
	POLICY_LPT,
	POLICY_COMPLETE,
	POLICY_EFFECTIVE,
	POLICY_SWITCH,
	POLICY_AUTO,
	POLICIES
};

extern const char *const policy_names[POLICIES + 1]; /* ends with NULL */

struct strategy {
	enum policy policy;
	bool copies;
	double lambda; /* the end-game takes this many jobs a slot, and at most 8 in all */
};

/* No callback may call the scheduler, but for scheduler_attempt(). */
struct executor {
	void *self;
	double (*now)(void *self); /* seconds since the run began */
	/* Begin to send an attempt's input. Returns true if it has arrived already. */
	bool (*send)(void *self, size_t attempt);
	void (*compute)(void *self, size_t attempt);
	/* Stop an attempt at any stage. No more events may be reported for it. */
	void (*cancel)(void *self, size_t attempt);
	/* Bytes still to go: of one attempt's input, and of the outputs on their way from a node.
	 */
	double (*input_left)(void *self, size_t attempt);
	double (*output_left)(void *self, size_t node);
	/* Whether a job that has failed may go to a node. NULL: it may go anywhere. */
	bool (*allows)(void *self, size_t job, size_t node);
	/* How many slots and jobs a decision may look at, on average. 0: few. */
	size_t plan_budget;
};

struct scheduler;

/* The workload's jobs must outlive the scheduler. All slots start open. */
struct scheduler *scheduler_create(struct workload workload, const struct platform *platform,
				   struct strategy strategy, struct executor executor);

/* Free the scheduler. The caller owns the history that is returned. */
struct history scheduler_finish(struct scheduler *scheduler);

/* Act on the events so far. Returns when to call again if none follows, or INFINITY. */
double scheduler_decide(struct scheduler *scheduler);

/* Whether there has been an event since the last decision. */
bool scheduler_has_news(const struct scheduler *scheduler);

void scheduler_arrived(struct scheduler *scheduler, size_t attempt);

/* `seconds` is a sample for the speed estimator; 0 gives none. */
void scheduler_computed(struct scheduler *scheduler, size_t id, double seconds);

/* The job is done. Its other attempt, if there is one, is cancelled. */
void scheduler_returned(struct scheduler *scheduler, size_t attempt);

/* End an attempt at any stage. Returns false if its job has another one under way. */
bool scheduler_failed(struct scheduler *scheduler, size_t attempt);

/* Queue a job again, after scheduler_failed() returned true for it. */
void scheduler_retry(struct scheduler *scheduler, size_t job);

/*
 * For jobs that arrive without end, under fifo. Call the first before any decision. Then fill in a
 * job of the workload that is new or has ended, and add it. The history keeps only the makespan and
 * the counts, and the numbers of attempts that succeeded or failed are used again.
 */
void scheduler_withhold_jobs(struct scheduler *scheduler);
void scheduler_add(struct scheduler *scheduler, size_t job);

/* Use only the first `count` slots of a node. The others lose the jobs that have not started. */
void scheduler_open_slots(struct scheduler *scheduler, size_t node, size_t count);

/* A node has no link to keep busy, so each of its slots should hold one job at a time. */
void scheduler_skip_prefetch(struct scheduler *scheduler, size_t node);

/* A sample of the rate of a node's link or, with NONE, of the total. 0 gives none. */
void scheduler_observe_rate(struct scheduler *scheduler, size_t node, enum resource direction,
			    double rate);

/* Expect each job to return this many bytes more than it declares. */
void scheduler_expect_output(struct scheduler *scheduler, double bytes);

/* Valid until the next call of scheduler_decide(), or the end of the callback. */
const struct attempt *scheduler_attempt(const struct scheduler *scheduler, size_t attempt);

size_t scheduler_unsent(const struct scheduler *scheduler);
size_t scheduler_under_way(const struct scheduler *scheduler);

/* Whether the policy now wants bandwidth shared fairly, rather than oldest transfer first. */
bool scheduler_shares_fairly(const struct scheduler *scheduler);

/* The load test: the seconds that each resource needs for what is left. */
void scheduler_loads(struct scheduler *scheduler, double seconds[RESOURCES]);

/* The present estimate. */
double scheduler_speed(const struct scheduler *scheduler, size_t node);

#endif
