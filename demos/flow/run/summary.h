/* What only a real run has to tell: which jobs succeeded, failed or were not reached. */
#ifndef FLOW_RUN_SUMMARY_H
#define FLOW_RUN_SUMMARY_H

#include <jansson.h>

#include "flow/run/run.h"

struct run_summary {
	const struct job_list *list;
	const struct run_outcome *outcome;
	size_t skipped; /* done in an earlier run */
	size_t succeeded, failed, unfinished;
};

struct run_summary run_summarize(const struct job_list *list, const struct run_outcome *outcome,
				 size_t skipped);

void run_summary_print(FILE *stream, const struct run_summary *summary);
void run_summary_add_json(json_t *json, const struct run_summary *summary);

#endif
