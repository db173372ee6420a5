/* How much of each node and link a run used. */
#ifndef FLOW_USAGE_H
#define FLOW_USAGE_H

#include "flow/report/report.h"

struct usage {
	size_t jobs; /* that succeeded */
	/* Shares of what could have been done in the makespan; NAN where there is no limit. */
	double share[RESOURCES];
};

/* One for each node, and a last for the whole platform. The caller frees them. */
struct usage *measure_usage(const struct report *report);

#endif
