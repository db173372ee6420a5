/* The inside of a group. It knows nothing of workers: lib/pool queues and runs its tasks. */
#ifndef WP_GROUP_GROUP_H
#define WP_GROUP_GROUP_H

#include "group/completions.h"
#include "group/core.h"
#include "group/own_queue.h"
#include "group/pending.h"
#include "queues/network.h"
#include "util/slab.h"

#include <workpool/trace.h>

/* Set in a task's group word if it counts against max_queued, or is to be collected. */
#define WP_TRACKED ((uintptr_t)1)
/* In place of that word for the library's own tasks, which belong to no group. */
#define WP_INTERNAL ((uintptr_t)2)

/* The size of a future, and the memory for them that a group keeps after a burst. */
#define WP_FUTURE_CELL ((size_t)128)
#define WP_FUTURE_BYTES_KEPT ((size_t)768 << 10)

struct wpool_group {
	alignas(WP_CACHE_LINE) struct wp_pending pending;
	_Atomic size_t queued;
	_Atomic unsigned waiting_for_room;
	/* Its memory outlives a destroy while proxies or futures point to it. */
	_Atomic size_t references;

	/* Workers read this line for every task. */
	alignas(WP_CACHE_LINE) _Atomic bool stopped;
	bool keep_going, tracks, has_own_queue, joinable;
	bool is_users; /* not part of a worklist, or on the library's stack */
	enum wp_priority priority;
	_Atomic uint64_t failure; /* the first, and whether a wait has reported it */
	wpool *pool;
	struct wp_event *event;
	size_t max_queued;
	struct wp_completions *completions;                   /* NULL unless it collects */
	_Atomic(void (*)(wpool_group *group)) cancel_futures; /* set by its first future */

	void (*on_discard)(wpool_task_fn *fn, void *arg, void *discard_arg);
	void *discard_arg;
	char label[WPOOL_MAX_LABEL + 1];
	struct wp_event room; /* where submitters wait, if there is a max_queued */

	alignas(WP_CACHE_LINE) struct wp_own_queue own_queue;
	alignas(WP_CACHE_LINE) struct wp_slabs futures;
};

static inline const struct wp_memory *wp_group_memory(const wpool_group *group)
{
	return &wp_core_of(group->pool)->memory;
}

static inline struct wp_task wp_task_make(wpool_task_fn *fn, void *arg, uintptr_t group)
{
	return (struct wp_task){{(uintptr_t)fn, (uintptr_t)arg, group}};
}

/* lifetime.c */

/* For a group inside something else: it has default options, and needs no destroying. */
void wp_group_init(wpool_group *group, wpool *pool, const char *label);

/* Ends a user's group that is empty. */
void wp_group_close(wpool_group *group);

/* These keep its memory, but not the group, alive. */
void wp_group_retain(wpool_group *group);
void wp_group_unretain(wpool_group *group);
void wp_group_give_cells(wpool_group *group, struct wp_cell *cells);

/* Lowers the pending count. After that the group may be gone. */
static inline void wp_group_drop(wpool_group *group, uint64_t units)
{
	if (wp_unlikely(wp_pending_drop(&group->pending, units, group->event)))
		wp_group_close(group);
}

/* failure.c */

/* Records a nonzero status, and stops the group unless it keeps going. */
void wp_group_fail(wpool_group *group, int status);

/* What a wait for an empty group returns. A later submit forgets a failure that it has reported. */
int wp_group_report_failure(wpool_group *group);
void wp_group_forget_failure(wpool_group *group);

/* Does all that a task's discard needs, but for lowering the pending count. */
void wp_group_discard(wpool_group *group, const struct wp_task *task);

/* A wait's -EDEADLK must mean that the wait was refused, so no task's result may be that. */
static inline int wp_waitable_status(int status)
{
	return status == -EDEADLK ? -ECANCELED : status;
}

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

/* backpressure.c */

/*
 * For a group that tracks: takes one of the max_queued places, and reserves room for a completion.
 * Errors are those of wpool_submit_with(). The second call undoes the first.
 */
int wp_group_admit(wpool_group *group, int64_t timeout);
void wp_group_unadmit(wpool_group *group);

/* A tracked task has started or been discarded, and gives up its place. */
void wp_group_leave_queue(wpool_group *group);

/* After the caller's fence, for a group that has stopped. */
void wp_group_wake_all_submitters(wpool_group *group);

#endif
