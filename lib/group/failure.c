/* Failing and cancelling a group, and discarding its tasks. */
#include "group/group.h"

#include "group/envelope.h"
#include "os/unwind.h"

#define REPORTED (UINT64_C(1) << 32)

WP_THREAD_LOCAL unsigned wp_discard_depth;

/* The failure word is relaxed: a reader first acquires the pending count or `stopped`. */
static void record_failure(wpool_group *group, int status)
{
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	while ((known == 0 || known & REPORTED) &&
	       !atomic_compare_exchange_weak_explicit(&group->failure, &known, (uint32_t)status,
						      memory_order_relaxed, memory_order_relaxed))
		continue;
}

int wp_group_report_failure(wpool_group *group)
{
	bool stopped = wp_group_is_stopped(group);
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	if (known == 0)
		return stopped ? -ECANCELED : 0;
	int status = (int)(uint32_t)known;
	if (group->keep_going)
		atomic_compare_exchange_strong_explicit(&group->failure, &known, known | REPORTED,
							memory_order_relaxed, memory_order_relaxed);
	return status;
}

void wp_group_forget_failure(wpool_group *group)
{
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	if (known & REPORTED)
		atomic_compare_exchange_strong_explicit(&group->failure, &known, 0,
							memory_order_relaxed, memory_order_relaxed);
}

/* The caller keeps the group from emptying. */
static void stop(wpool_group *group, int status)
{
	record_failure(group, status);
	wp_tsan_release(&group->stopped);
	/* Pairs with the acquire in wp_group_is_stopped(). Only the first to stop it goes on. */
	if (atomic_exchange_explicit(&group->stopped, true, memory_order_release))
		return;
	/* [stop] Pairs with [no room], [open] and [delay]: we see the new work, or it sees this. */
	wp_full_fence();
	wp_group_wake_all_submitters(group);
	for (int part = 0; part < WP_GROUP_PARTS; part++)
		if (wp_group_hooks(group, part))
			wp_group_hooks(group, part)->stop(group);
	/* Left there, the tasks are discarded by the workers that are invited to them. */
	if (group->has_own_queue && !wp_group_defers_discards(group))
		wp_own_queue_discard_all(group);
}

void wp_group_add_hooks(wpool_group *group, enum wp_group_part part,
			const struct wp_group_hooks *hooks)
{
	/* Pairs with the acquire in wp_group_hooks(), so that any later user's fence covers it. */
	atomic_store_explicit(&group->hooks[part], hooks, memory_order_release);
}

void wp_group_fail(wpool_group *group, int status)
{
	if (group->keep_going)
		record_failure(group, wp_waitable_status(status));
	else
		stop(group, wp_waitable_status(status));
}

void wpool_group_cancel(wpool_group *group)
{
	if (!group || wp_pool_is_inherited(group->pool))
		return;
	/* Counted as a task, so that a waiter whom this releases cannot free the group under it. */
	wp_pending_add(&group->pending, 1);
	stop(group, -ECANCELED);
	wp_group_drop(group, 1);
}

__attribute__((noinline)) void wp_group_discard(wpool_group *group, const struct wp_task *task)
{
	WP_STOP_EXCEPTIONS();
	struct wp_envelope envelope;
	if (task->words[WP_TASK_GROUP] & WP_ENVELOPED) {
		envelope = wp_envelope_open(task);
		task = &envelope.task;
	}
	bool tracked = task->words[WP_TASK_GROUP] & WP_TRACKED;
	wpool_completion completion = {(wpool_task_fn *)task->words[WP_TASK_FN],
				       (void *)task->words[WP_TASK_ARG], -ECANCELED, true};
	if (tracked)
		wp_group_leave_queue(group);
	if (group->on_discard) {
		wp_discard_depth++;
		group->on_discard(completion.fn, completion.arg, group->discard_arg);
		wp_discard_depth--;
	}
	if (tracked && group->completions)
		wp_completions_add(group->completions, completion);
}
