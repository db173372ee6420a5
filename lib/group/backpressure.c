/* Holding submitters back while a group is at max_queued. */
#include "group/group.h"

#include "os/clock.h"
#include "sleep/block.h"

static bool try_to_enter_queue(wpool_group *group)
{
	size_t queued = atomic_load_explicit(&group->queued, memory_order_relaxed);
	while (queued < group->max_queued)
		if (atomic_compare_exchange_weak_explicit(&group->queued, &queued, queued + 1,
							  memory_order_relaxed,
							  memory_order_relaxed))
			return true;
	return false;
}

/*
 * Each free place wakes one submitter. That is enough, because a woken one always tries for a place
 * before it looks at the time, and fails only if another submitter has used that place.
 */
static int enter_queue(wpool_group *group, int64_t timeout)
{
	if (try_to_enter_queue(group))
		return 0;
	if (timeout == 0)
		return -EAGAIN;
	int64_t deadline = wp_deadline(timeout);
	int error = -EINPROGRESS;
	atomic_fetch_add_explicit(&group->waiting_for_room, 1, memory_order_relaxed);
	/* [no room] Pairs with [room] and [stop]: we see the change, or its maker sees us. */
	wp_full_fence();
	while (error == -EINPROGRESS) {
		uint32_t ticket = wp_event_ticket(&group->room);
		if (wp_group_is_stopped(group))
			error = -ECANCELED;
		else if (try_to_enter_queue(group))
			error = 0;
		else if (!wp_block(&group->room, ticket, deadline))
			error = -ETIMEDOUT;
	}
	atomic_fetch_sub_explicit(&group->waiting_for_room, 1, memory_order_relaxed);
	return error;
}

static bool has_waiting_submitters(const wpool_group *group)
{
	return atomic_load_explicit(&group->waiting_for_room, memory_order_relaxed) > 0;
}

void wp_group_leave_queue(wpool_group *group)
{
	if (group->max_queued == 0)
		return;
	atomic_fetch_sub_explicit(&group->queued, 1, memory_order_relaxed);
	/* [room] Pairs with [no room]. */
	wp_full_fence();
	if (has_waiting_submitters(group))
		wp_event_signal_one(&group->room);
}

void wp_group_wake_all_submitters(wpool_group *group)
{
	if (has_waiting_submitters(group))
		wp_event_signal(&group->room);
}

int wp_group_admit(wpool_group *group, int64_t timeout)
{
	int error = group->max_queued > 0 ? enter_queue(group, timeout) : 0;
	if (error || !group->completions || wp_completions_reserve(group->completions))
		return error;
	wp_group_leave_queue(group);
	return -ENOMEM;
}

void wp_group_unadmit(wpool_group *group)
{
	if (group->completions)
		wp_completions_unreserve(group->completions);
	wp_group_leave_queue(group);
}
