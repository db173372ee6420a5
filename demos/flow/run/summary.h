/* What only a real run has to tell: which jobs succeeded, failed or were not reached. */
#ifndef FLOW_RUN_SUMMARY_H
#define FLOW_RUN_SUMMARY_H

#include <jansson.h>

#include "flow/run/run.h"

void run_summary_print(FILE *stream, const struct run_plan *plan,
		       const struct run_outcome *outcome);
void run_summary_add_json(json_t *json, const struct run_plan *plan,
			  const struct run_outcome *outcome);

#endif
