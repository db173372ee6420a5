/* The command line of `run`. */
#ifndef FLOW_RUN_FLAGS_H
#define FLOW_RUN_FLAGS_H

#include "flow/cli/cli.h"
#include "flow/run/run.h"

struct run_flags {
	struct flow_flags flow;
	struct pool_flags pool;
	struct run_plan plan; /* as far as flags decide it */
	struct job_form form; /* its text is NULL without --command */
	const char *jobs, *journal, *results;
	char **lists; /* the words from the first ::: on, or NULL */
	size_t slots, max_slots;
	bool slots_given, null, quiet, stream, dry_run;
};

/* Bad usage fails the program. */
void run_flags_parse(struct run_flags *flags, int argc, char **argv);
void run_flags_free(struct run_flags *flags);

bool jobs_are_a_table(const struct run_flags *flags);

#endif
