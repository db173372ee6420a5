/* Checks that a waiter runs no unrelated work: what nests on a thread descends from what it is in.
 */
#ifndef STRESS_LINEAGE_H
#define STRESS_LINEAGE_H

#include "verdict.h"

/* A task, a fork, a loop, a chunk, a stage or a wait. */
struct lineage {
	const struct lineage *parent;
	const void *awaited; /* in a wait: the group, or the node of a graph */
};

/* What the calling thread runs or waits for; NULL if nothing. */
extern _Thread_local const struct lineage *present_work;

/* Returns the work that it interrupts, for lineage_leave(). */
static inline const struct lineage *lineage_enter(const struct lineage *work)
{
	const struct lineage *outer = present_work, *ancestor = work;
	while (outer && ancestor != outer) {
		expect(ancestor);
		ancestor = ancestor->parent;
	}
	present_work = work;
	note_progress();
	return outer;
}

/*
 * A task may interrupt only a wait, which the caller finds to need it. It then descends from that
 * wait, for no join above the wait can end before it does.
 */
static inline const struct lineage *lineage_enter_task(struct lineage *task, bool is_needed)
{
	const struct lineage *outer = present_work;
	expect(!outer || is_needed);
	task->parent = outer;
	present_work = task;
	note_progress();
	return outer;
}

static inline const void *lineage_awaited(void)
{
	return present_work ? present_work->awaited : NULL;
}

static inline void lineage_leave(const struct lineage *outer)
{
	present_work = outer;
}

#endif
