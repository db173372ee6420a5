/*
 * A meeting blocks each task, fork or iteration that attends until all have started. Each needs a
 * thread of its own, so one that is stranded shows as a deadlock.
 */
#ifndef MODEL_MEETING_H
#define MODEL_MEETING_H

#include "pool.h"

struct meeting {
	uint32_t size, arrived;
};

/* The argument of each of these is a meeting. */
int attend(wpool_context *context, void *meeting);
int attend_as_span(wpool_cursor *at, const wpool_span *span, void *meeting);
int spawn_others_and_attend(wpool_context *context, void *meeting);

/* The caller makes all the forks; or they form a random tree, in which thieves fork too. */
uintptr_t fork_others_and_attend(wpool_cursor *at, uintptr_t meeting);
uintptr_t fork_tree_and_attend(wpool_cursor *at, uintptr_t meeting);

/* Sometimes makes and joins a fork, after which the caller's next forks may stay private. */
void perhaps_stop_being_eager(wpool_cursor *at);

#endif
