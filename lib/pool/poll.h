/* Looking for work beyond what is at hand. A round polls a bounded number of victims. */
#ifndef WP_POOL_POLL_H
#define WP_POOL_POLL_H

#include "pool/worker.h"

struct wp_found {
	struct wp_stolen_fork fork; /* if it has an fn; otherwise the task */
	struct wp_task task;
	struct wp_run_queue *queue; /* where a task came from, if that is known */
	unsigned victim;            /* the runner that it came from, or WP_NO_HINT */
};

enum wp_reach {
	WP_TASKS_ONLY,
	WP_ALONG_LINKS,
	WP_ACROSS_LINKS, /* also a few run queues that no link joins to this worker's */
	WP_EVERYWHERE
};

/* Polls the runner that `hint` names, and then one round. Tasks of low priority come last. */
bool wp_poll(struct wp_worker *worker, unsigned hint, enum wp_reach reach, struct wp_found *found);

/*
 * False if there is no task or fork that this worker may take, its mailbox aside. True if there is
 * one, or if the deadline comes before it has looked everywhere.
 */
bool wp_may_have_work(struct wp_worker *worker, int64_t deadline);

#endif
