/* The inside of a group. It knows nothing of workers: lib/pool queues and runs its tasks. */
#ifndef WP_GROUP_GROUP_H
#define WP_GROUP_GROUP_H

#include "group/cells.h"
#include "group/completions.h"
#include "group/core.h"
#include "group/own_queue.h"
#include "group/pending.h"
#include "queues/network.h"

#include <workpool/trace.h>

/* Flags in the low bits of a task's group word. */
#define WP_TRACKED ((uintptr_t)1)      /* it counts against max_queued, or is to be collected */
#define WP_POSTED ((uintptr_t)2)       /* its function is of wpool_post()'s type */
#define WP_ONLY_DISCARD ((uintptr_t)4) /* it must not run, whatever its group does */
#define WP_ENVELOPED ((uintptr_t)16)   /* see group/envelope.h */
#define WP_TASK_FLAGS (WP_TRACKED | WP_POSTED | WP_ONLY_DISCARD | WP_ENVELOPED)
/* In place of that word for the library's own tasks, which belong to no group. */
#define WP_INTERNAL ((uintptr_t)8)

/* Work that a higher layer keeps for a group. It adds these when the group first has any. */
enum wp_group_part {
	WP_FUTURES,
	WP_DELAYED_TASKS,
	WP_GROUP_PARTS
};

struct wp_group_hooks {
	void (*stop)(wpool_group *group);  /* it was cancelled, or has failed */
	void (*close)(wpool_group *group); /* it is empty for good; may be NULL */
	void (*free)(wpool_group *group);  /* its memory is about to go; may be NULL */
};

struct wpool_group {
	alignas(WP_CACHE_LINE) struct wp_pending pending;
	_Atomic size_t queued;
	_Atomic unsigned waiting_for_room;
	/* Its memory outlives a destroy while invitations or cells point to it. */
	_Atomic size_t references;
	_Atomic unsigned last_submitter, submitter_changes, recalls; /* see stripes.h */
	_Atomic unsigned ending;                                     /* see pool/ending.h */
	struct {
		struct wp_lock lock;
		uint32_t number;
	} traced; /* see pool/traced_tasks.c */

	/* Workers read this line for every task. */
	alignas(WP_CACHE_LINE) _Atomic bool stopped;
	bool keep_going, tracks, has_own_queue, joinable;
	bool is_users; /* not part of a worklist, or on the library's stack */
	enum wp_priority priority;
	_Atomic uint64_t failure; /* the first, and whether a wait has reported it */
	wpool *pool;
	size_t max_queued;
	_Atomic(struct wp_stripes *) stripes; /* see stripes.h */
	struct wp_completions *completions;   /* NULL unless it collects */
	_Atomic(const struct wp_group_hooks *) hooks[WP_GROUP_PARTS];
	_Atomic(struct wp_need *) need; /* patterns/future's */
	struct wp_link delayed;         /* pool/delays.c's */

	void (*on_discard)(wpool_task_fn *fn, void *arg, void *discard_arg);
	void *discard_arg;
	char label[WPOOL_MAX_LABEL + 1];
	struct wp_event room; /* where submitters wait, if there is a max_queued */

	alignas(WP_CACHE_LINE) struct wp_own_queue own_queue;
	struct wp_group_cells cells;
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

/* Lowers the pending count. After that the group may be gone. */
static inline void wp_group_drop(wpool_group *group, uint64_t units)
{
	if (wp_unlikely(wp_pending_drop(&group->pending, units, wp_pool_waits(group->pool))))
		wp_group_close(group);
}

/* failure.c */

/* Records a nonzero status, and stops the group unless it keeps going. */
void wp_group_fail(wpool_group *group, int status);

/* What a wait for an empty group returns. A later submit forgets a failure that it has reported. */
int wp_group_report_failure(wpool_group *group);
void wp_group_forget_failure(wpool_group *group);

/*
 * Discards that on_discard causes could nest without end, and those that a failure causes inside a
 * wait could meet a mutex that the waiter holds. In both cases they are *deferred*: queued for a
 * worker, or for a waiter that needs them.
 */
enum {
	WP_DEFERRING_DEPTH = 8
};
extern WP_THREAD_LOCAL unsigned wp_discard_depth WP_HIDDEN;

static inline bool wp_discards_are_deferred(void)
{
	return wp_discard_depth >= WP_DEFERRING_DEPTH;
}

/* Without on_discard, a discard can meet no mutex and causes no call. */
static inline bool wp_group_defers_discards(const wpool_group *group)
{
	return wp_discards_are_deferred() && group->on_discard;
}

static inline const struct wp_group_hooks *wp_group_hooks(const wpool_group *group,
							  enum wp_group_part part)
{
	/* Pairs with the release in wp_group_add_hooks(). */
	return atomic_load_explicit(&group->hooks[part], memory_order_acquire);
}

/* Before the caller adds such work, fences, and looks whether the group has stopped. */
void wp_group_add_hooks(wpool_group *group, enum wp_group_part part,
			const struct wp_group_hooks *hooks);

/* Tells workers that wait for a joinable group that there may be something to run. */
static inline void wp_group_wake_helpers(wpool_group *group, enum wp_whom whom)
{
	if (group->joinable)
		wp_wake(wp_pool_waits(group->pool), &group->pending, whom);
}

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
