/* What the end of an attempt means for its job: done, tried again, or failed. */
#ifndef FLOW_LEDGER_H
#define FLOW_LEDGER_H

#include "flow/remote/bundle.h"
#include "flow/run/monitor.h"
#include "flow/system/outputs.h"

/* An attempt that has ended, and whose outputs are yet to be looked at. */
struct delivery {
	size_t attempt;
	struct verdict verdict;
	struct spool streams[STREAMS];
	double bytes;
	struct stamp *stamps; /* of a local job */
	struct bundle staged; /* of a remote one */
	char *undeclared;     /* a file that a remote one wrote and that is lost, or NULL */
};

/* Released with free(). */
struct ledger *ledger_create(const struct run_context *run, struct health *health,
			     struct monitor *monitor);

/* The attempt's processes have ended. A delivery must follow, unless it is abandoned. */
void ledger_computed(struct ledger *ledger, size_t attempt, struct verdict verdict);

/* Takes over what the delivery points to, and ends the attempt now or after a task. */
void ledger_deliver(struct ledger *ledger, struct delivery delivery);

/* End it through no fault of the job's, which keeps its retries. False if its copy goes on. */
bool ledger_abandon(struct ledger *ledger, size_t attempt);

/* Journal a job whose output has been passed on. A kill before that would lose the output. */
void ledger_record(const struct ledger *ledger, size_t job);

#endif
