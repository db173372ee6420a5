/* Running commands for real. A process may do this once. */
#ifndef FLOW_RUN_H
#define FLOW_RUN_H

#include "flow/input/lines.h"
#include "flow/report/report.h"
#include "flow/run/journal.h"
#include "flow/system/process.h"

/* Of a stream's failed jobs, so many are kept for the summary. */
enum {
	LISTED_FAILURES = 1000
};

struct run_plan {
	struct job_list *list;
	struct platform *platform;
	struct strategy strategy;
	struct journal *journal;
	wpool *pool;
	/* With --stream, the list is a table of entries for the jobs that are under way. */
	struct lines *stream;
	json_t *journaled; /* see stream_note_success(); NULL without a journal */
	json_t *shared;    /* a set of the inputs that several jobs declare */
	size_t retries;
	size_t halt_after;   /* failures; 0: never */
	double timeout;      /* of one attempt; 0: none */
	double node_timeout; /* the silence after which a node is given up */
	bool halt_now, keep_order, tag, line_buffer, estimate_size;
	bool flexible_slots; /* the platform's are only a ceiling */
	bool tune_slots, wants_advice;
	const char *results; /* a folder, or NULL */
	int output_fd;       /* for the jobs' standard output */
};

struct job_result {
	enum {
		JOB_UNFINISHED,
		JOB_SUCCEEDED,
		JOB_FAILED
	} state;
	bool delivering, has_printed;
	size_t turn; /* its place in the order of output */
	/* Of the last attempt that ended. */
	struct verdict verdict;
	size_t node;
	double output_bytes;
	/* Of all attempts that failed. */
	size_t *failed_on, failure_count; /* nodes */
	size_t retries_used;
};

struct run_outcome {
	struct job_result *results;
	size_t jobs, succeeded, failed, skipped; /* `jobs` leaves out the skipped ones */
	struct history history;
	/* The jobs and the nodes as they turned out to be, and the what-if test on them. */
	struct observation seen;
	double savings[RESOURCES];
	struct advice advice;
	struct problem problem; /* why the run could not go on, or "" */
};

/* Whether a node's jobs run under an agent, in scratch folders, rather than right here. */
static inline bool node_needs_agent(const struct run_plan *plan, const struct node *node)
{
	return node->launcher || plan->strategy.copies;
}

/* prepare.c */
bool run_has_agents(const struct run_plan *plan);

/* Check the jobs, and fill in sizes from their files. Fails the program for one that could not
 * work. */
void run_prepare(struct run_plan *plan);
bool run_prepare_job(const struct run_plan *plan, size_t job, struct problem *problem);

/* stream.c: the table for a stream's jobs, and a journal_visitor whose context is `journaled`. */
struct job_list stream_table(const struct lines *stream, struct job_form *form, size_t slots);
void stream_note_success(const struct job_key *key, void *context);

/* How many workers keep a task that blocks from holding up any other kind. */
unsigned run_workers(const struct run_plan *plan);

/* Take over signals, start the guard and fit the slots to the limits. Needs a single thread. */
void run_begin(struct run_plan *plan, unsigned workers);

/* Returns when all jobs have ended, after a halt, or soon after a stop signal. */
struct run_outcome run_jobs(const struct run_plan *plan);
void run_outcome_free(struct run_outcome *outcome, size_t entries);

struct reason {
	char text[256];
};

/* Why a job failed, as in "exit status 3". */
struct reason describe_failure(const struct job_list *list, size_t job, struct verdict verdict);

#endif
