/* Running commands for real. A process may do this once, and must have one thread. */
#ifndef FLOW_RUN_H
#define FLOW_RUN_H

#include "flow/run/journal.h"
#include "flow/simulate/simulate.h"
#include "flow/system/process.h"

struct run_plan {
	struct job_list *list;
	const struct platform *platform;
	struct strategy strategy;
	struct journal *journal;
	size_t retries;
	double timeout;      /* of one attempt; 0: none */
	double node_timeout; /* the silence after which a node is given up */
	bool keep_order, halt;
	int output_fd; /* for the jobs' standard output */
};

struct job_result {
	enum {
		JOB_UNFINISHED,
		JOB_SUCCEEDED,
		JOB_FAILED
	} state;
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
	struct history history;
	/* The jobs and the nodes as they turned out to be, and the what-if test on them. */
	struct observation seen;
	double savings[RESOURCES];
	bool out_of_nodes;
};

/* Whether a node's jobs run under an agent, in scratch folders, rather than right here. */
static inline bool node_needs_agent(const struct run_plan *plan, const struct node *node)
{
	return node->launcher || plan->strategy.copies;
}

bool run_has_agents(const struct run_plan *plan);

/* Give each job of a templated list these inputs or outputs, with its item filled in. */
void run_declare_files(struct job_list *list, enum resource direction, struct path_list patterns);

/* Fill in sizes from the declared files. Fails the program for a job that could not work. */
void run_prepare(const struct run_plan *plan);

/* Returns when all jobs have ended, after a halt, or soon after a stop signal. */
struct run_outcome run_jobs(const struct run_plan *plan);
void run_outcome_free(struct run_outcome *outcome);

struct reason {
	char text[256];
};

/* Why a job failed, as in "exit status 3". */
struct reason describe_failure(const struct job_text *text, struct verdict verdict);

#endif
