/* Running the tasks of a group that has its own queue. group/own_queue.h explains proxies. */
#ifndef WP_POOL_PROXY_H
#define WP_POOL_PROXY_H

#include "pool/worker.h"

/* Adds a task that is counted as pending. False, with nothing changed, if there is no memory. */
bool wp_own_queue_add(wpool_group *group, struct wp_worker *sender, const struct wp_task *task);

/* For a worker that waits for the group: runs one of its tasks, if one can start. */
bool wp_own_queue_help(struct wp_worker *worker, wpool_group *group);

/* Between these two, a task that becomes startable signals the group's event. */
bool wp_own_queue_add_waiter(wpool_group *group); /* false if one is startable already */
void wp_own_queue_remove_waiter(wpool_group *group);

/* If a task taken out of a run queue is a proxy that is no longer needed, ends it. */
bool wp_proxy_end_if_stale(const struct wp_task *task);

#endif
