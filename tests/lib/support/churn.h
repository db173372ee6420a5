/*
 * Work that is made, ended and released round after round, while no worker is free to clear a
 * queue. The live work stays the same, so the pool's memory must too.
 */
#ifndef TESTS_CHURN_H
#define TESTS_CHURN_H

#include <workpool/workpool.h>

enum churn_kind {
	/* Any thread can do these. */
	CHURN_CANCELLED_READY_FUTURES,
	CHURN_CANCELLED_DEPENDENTS, /* of a promise that stays open */
	CHURN_DEPENDENTS_OF_FAILURES,
	CHURN_CANCELLED_GROUPS_OF_FUTURES,
	CHURN_CANCELLED_SERIAL_GROUPS,
	CHURN_CANCELLED_DELAYS,
	/* An outside thread must be a guest for these. */
	CHURN_PIPELINES,
	CHURN_LOOPS,
	CHURN_INVOKES,
	CHURN_TEAMS,
	/* Only a task can do these. */
	CHURN_AWAITED_FUTURES,
	CHURN_AWAITED_GRAPHS,
	CHURN_JOINABLE_GROUPS,
	CHURN_ONE_JOINABLE_GROUP,
	CHURN_TIMED_WAITS,
	CHURN_KINDS
};

enum {
	/* Caches, and dead entries that await a sweep, may grow in the first half of the rounds. */
	CHURN_ROUNDS = 5000,
	CHURN_MOST_GROWTH = 64 << 10
};

struct churn {
	wpool *pool; /* it must have no other work */
	enum churn_kind kind;
	bool in_task;
	wpool_priority priority;
	int64_t task_ns; /* of the tasks in one round of a thousand; the others are empty */
	long (*bytes_held)(void);
};

const char *churn_name(enum churn_kind kind);

/* Returns by how many bytes the peak of all rounds exceeds that of their first half. */
long churn_growth(const struct churn *churn);

#endif
