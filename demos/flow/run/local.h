/* Jobs that run right here, in the current directory, with no agent between. */
#ifndef FLOW_LOCAL_H
#define FLOW_LOCAL_H

#include "flow/run/ledger.h"

/* Released with free(), once no job runs. */
struct local *local_create(const struct run_context *run, struct ledger *ledger);

void local_start(struct local *local, size_t attempt);
void local_watch(struct local *local, struct waiter *waiter);
void local_update(struct local *local, const struct waiter *waiter);
bool local_is_launching(const struct local *local);
void local_stop(struct local *local);

#endif
