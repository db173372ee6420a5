/*
 * Work that may block, done on a pool for a thread that runs an event loop. Each task is a pair of
 * calls: `work` on a worker, and then `done` in the loop, which learns of it from the descriptor
 * of the pool's group. Between the submit and `done`, only `work` may touch what it uses.
 */
#ifndef FLOW_TASKS_H
#define FLOW_TASKS_H

#include <workpool/workpool.h>

#include "flow/system/waiter.h"

typedef void task_step(void *arg);

struct task_kind {
	const char *label; /* in a trace */
	task_step *work, *done;
	bool blocks; /* a spare then stands in for the worker, so other tasks go on */
};

struct tasks {
	wpool_group *group;
	int fd;
	size_t pending;
};

struct tasks tasks_open(wpool *pool);
void tasks_close(struct tasks *tasks); /* none may be pending */

/* With NULL tasks, both calls are made at once. */
void tasks_submit(struct tasks *tasks, const struct task_kind *kind, void *arg);

void tasks_watch(const struct tasks *tasks, struct waiter *waiter);

/* Call `done` for the tasks that have ended. */
void tasks_collect(struct tasks *tasks, const struct waiter *waiter);

#endif
