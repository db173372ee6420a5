/*
 * What every part of a real run is given. Each part keeps its own state to itself, and is used by
 * the event loop's thread alone. runner.c has the loop, and puts the parts together.
 */
#ifndef FLOW_CONTEXT_H
#define FLOW_CONTEXT_H

#include "flow/run/printer.h"
#include "flow/run/run.h"

struct run_context {
	const struct run_plan *plan;
	struct run_outcome *outcome;
	struct scheduler *scheduler;
	struct printer *printer;
	struct tasks *tasks;
};

static inline size_t job_of(const struct run_context *run, size_t attempt)
{
	return scheduler_attempt(run->scheduler, attempt)->job;
}

/* pass_on.c: hand a job's output to the printer, which takes the streams over. */
void pass_on(const struct run_context *run, size_t job, struct spool streams[STREAMS],
	     bool is_last);

/* Whether this may be done for each line, while the job runs. */
bool passes_lines_on(const struct run_context *run, size_t job);

/* Say that a job waits for a process, whose description is freed. */
void tell_straggler(const struct run_context *run, size_t attempt, char *process);

#endif
