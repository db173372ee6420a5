/* The inside of a group. */
#ifndef WP_POOL_GROUP_H
#define WP_POOL_GROUP_H

#include "os/sanitizer.h"
#include "pool/completions.h"
#include "pool/pending.h"
#include "queues/network.h"

#include <workpool/trace.h>

/* Set in a task's group word if it counts against max_queued, or is to be collected. */
#define WP_TRACKED ((uintptr_t)1)

struct wpool_group {
	alignas(WP_CACHE_LINE) struct wp_pending pending;
	_Atomic size_t queued;
	_Atomic unsigned waiting_for_room;

	/* Workers read this line for every task. */
	alignas(WP_CACHE_LINE) _Atomic bool stopped;
	bool keep_going, collects, tracks;
	enum wp_priority priority;
	_Atomic uint64_t failure; /* the first, and whether a wait has reported it */
	wpool *pool;
	struct wp_event *event;
	size_t max_queued;
	void (*on_discard)(wpool_task_fn *fn, void *arg, void *discard_arg);
	void *discard_arg;

	char label[WPOOL_MAX_LABEL + 1];
	struct wp_completions completions;
};

/* For a group inside something else: it has default options, and needs no destroying. */
void wp_group_init(wpool_group *group, wpool *pool, const char *label);

/* Records a nonzero status, and stops the group unless it keeps going. */
void wp_group_fail(wpool_group *group, int status);

/* Clears a failure that has been reported. */
void wp_group_forget_failure(wpool_group *group);

/* The waiting half of wpool_group_destroy(), with its errors. */
int wp_group_drain(wpool_group *group);

/* Takes one of the max_queued places, or gives it up. Errors are those of wpool_submit_with(). */
int wp_group_enter_queue(wpool_group *group, int64_t timeout);
void wp_group_leave_queue(wpool_group *group);

static inline bool wp_group_is_stopped(const wpool_group *group)
{
	/* Pairs with the release in stopping it: whoever sees that also sees why. */
	return atomic_load_explicit(&group->stopped, memory_order_acquire);
}

/* The same for a user, who may go on to read what the canceller wrote. NULL is no group. */
static inline bool wp_group_was_cancelled(wpool_group *group)
{
	if (!group || !wp_group_is_stopped(group))
		return false;
	wp_tsan_acquire(&group->stopped);
	return true;
}

static inline struct wp_task wp_task_make(wpool_task_fn *fn, void *arg, uintptr_t group)
{
	return (struct wp_task){{(uintptr_t)fn, (uintptr_t)arg, group}};
}

#endif
