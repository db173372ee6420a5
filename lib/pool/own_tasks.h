/* Running the tasks of a group that has its own queue; see group/own_queue.h. */
#ifndef WP_POOL_OWN_TASKS_H
#define WP_POOL_OWN_TASKS_H

#include "pool/worker.h"

/* Adds a task that is counted as pending. False, with nothing changed, if there is no memory. */
bool wp_own_queue_add(wpool_group *group, struct wp_worker *sender, const struct wp_task *task);

/* The rest are for a worker that waits for the group. */

bool wp_own_queue_can_start(wpool_group *group);

/* Runs one of its tasks, if one can start. */
void wp_own_queue_help(struct wp_worker *worker, wpool_group *group);

/* A wait's `announce`: while a waiter is counted, a task that can start wakes one. */
void wp_own_queue_count_waiter(wpool_group *group, bool sleeps);

#endif
