/* Checks that a waiter runs no unrelated work: what nests on a thread descends from what it is in.
 */
#ifndef STRESS_LINEAGE_H
#define STRESS_LINEAGE_H

#include "verdict.h"

/* A task, a fork, a loop or a chunk. */
struct lineage {
	const struct lineage *parent;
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

static inline void lineage_leave(const struct lineage *outer)
{
	present_work = outer;
}

#endif
