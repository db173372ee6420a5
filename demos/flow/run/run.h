/* Running commands for real. A process may do this once. */
#ifndef FLOW_RUN_H
#define FLOW_RUN_H

#include "flow/input/items.h"
#include "flow/report/report.h"
#include "flow/run/journal.h"
#include "flow/system/process.h"

#define FEW_FILES \
	"the limit on open files lets only %zu jobs run at once, not %zu; 'ulimit -n' raises it"

/* What is remembered of the jobs that have been admitted so far. */
struct intake {
	struct past past;
	struct tally seen; /* counts of equal jobs, the users of inputs, and the lines of outputs */
	size_t jobs;
	bool counts_equals, has_journal;
};

struct run_plan {
	struct job_list *list;
	struct platform *platform;
	struct strategy strategy;
	struct journal *journal;
	struct intake *intake;
	struct results *results; /* or NULL */
	wpool *pool;
	/* With --stream, the list is a table of entries for the jobs that are under way. */
	struct items *stream;
	size_t retries;
	size_t halt_after;   /* failures; 0: never */
	double timeout;      /* of one attempt; 0: none */
	double node_timeout; /* the silence after which a node is given up */
	bool halt_now, keep_order, tag, line_buffer, estimate_size, discard_undeclared;
	bool flexible_slots; /* the platform's are only a ceiling */
	bool tune_slots, wants_advice;
	int output_fd; /* for the jobs' standard output */
	mode_t umask;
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
	char *undeclared;
	/* Of all attempts that failed. */
	size_t *failed_on, failure_count; /* nodes */
	size_t retries_used;
};

struct traffic {
	double bytes, seconds;
};

struct node_record {
	size_t slots; /* that it could use */
	unsigned cores;
	struct traffic traffic[DIRECTIONS];
};

struct run_outcome {
	struct job_result *results;
	struct node_record *nodes;
	size_t jobs, succeeded, failed, skipped; /* `jobs` leaves out the skipped ones */
	struct history history;
	size_t slots_used;      /* by jobs without an agent */
	double busy_seconds;    /* of this machine's cores, by any program */
	bool jobs_queue;        /* for a file lock */
	struct problem problem; /* why the run could not go on, or "" */
	/* From run_advise(): the jobs and nodes as they turned out, and the what-if test on them.
	 */
	struct observation seen;
	double savings[RESOURCES];
	struct advice advice;
};

/* Whether a node's jobs run under an agent, in scratch folders, rather than right here. */
static inline bool node_needs_agent(const struct run_plan *plan, const struct node *node)
{
	return node->launcher || plan->strategy.copies;
}

/* begin.c. The second takes over signals, starts the guard and fits the slots to the limits. */
bool run_has_agents(const struct run_plan *plan);
void run_begin(struct run_plan *plan, wpool_options *pool); /* before there is a second thread */

/* prepare.c: admit and check a whole list, or fail the program. Returns how many were done. */
size_t run_prepare(const struct run_plan *plan);

/* Returns the line that had claimed the file, or 0. The run's own files have NONE. */
size_t run_claim_file(struct intake *intake, const char *path, size_t line);

/* Number the next job, name its files and claim its outputs. It may be done already. */
bool run_admit_job(const struct run_plan *plan, size_t job, bool *done, struct problem *problem);

/* Check one that is to run, and fill in sizes from its files. */
bool run_prepare_job(const struct run_plan *plan, size_t job, struct problem *problem);

/* How many jobs are known to need a file. */
size_t input_users(const struct run_plan *plan, const char *path);

/* stream.c: the table for a stream's jobs. */
struct job_list stream_table(struct items *items, struct job_form *form, size_t slots);

/* runner.c. Returns when all jobs have ended, after a halt, or soon after a stop signal. */
struct run_outcome run_jobs(const struct run_plan *plan);
void job_result_free(struct job_result *result);
void run_outcome_free(struct run_outcome *outcome, size_t entries);

/* advice.c. It reads only the outcome's figures, and no clock. */
void run_advise(const struct run_plan *plan, struct run_outcome *outcome);

/* summary.c */
struct reason {
	char text[384];
};

/* Why a job failed, as in "exit status 3". */
struct reason describe_failure(const struct job_list *list, size_t job,
			       const struct job_result *result);

void run_progress_show(const struct run_plan *plan, const struct run_outcome *outcome,
		       struct scheduler *scheduler, size_t tuned_slots);
void run_summary_print(FILE *stream, const struct run_plan *plan,
		       const struct run_outcome *outcome);
void run_summary_add_json(json_t *json, const struct run_plan *plan,
			  const struct run_outcome *outcome);

#endif
