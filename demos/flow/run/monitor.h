/* Samples of this machine, taken by a task while the jobs run: for the advice, and for the tuner.
 */
#ifndef FLOW_MONITOR_H
#define FLOW_MONITOR_H

#include "flow/run/health.h"

struct monitor *monitor_create(const struct run_context *run, struct health *health);
void monitor_watch(struct monitor *monitor, struct waiter *waiter);
void monitor_note_job(struct monitor *monitor, struct verdict verdict);

/* The number that --slots auto has reached. */
size_t monitor_slots(const struct monitor *monitor);

/* Add what it saw to the outcome, and free it. Its task must not be pending. */
void monitor_finish(struct monitor *monitor);

#endif
