/*
 * Keeping workers within a worklist's window of each other. Reading every worker's priority would
 * take hundreds of cache lines from a large pool. So a worker watches the one that it last saw
 * furthest behind, and compares itself with a few others each time.
 */
#include "patterns/worklist/local.h"

/* The longest pause for a worker that is behind the window. */
#define PATIENCE (200 * WP_MICROSECOND)

enum {
	WORKERS_A_COMPARISON = 4
};

static int64_t priority_of(const struct wp_local_list *local, unsigned worker)
{
	if (worker == local->worker->runner.id)
		return WP_NO_PRIORITY;
	return atomic_load_explicit(&local->list->published[worker].priority, memory_order_relaxed);
}

static bool is_too_far_behind(const struct wp_local_list *local, int64_t other, int64_t own)
{
	return other < own && (uint64_t)own - (uint64_t)other >= local->list->window &&
	       other != local->given_up_on;
}

static int64_t lowest_of_others(struct wp_local_list *local, int64_t own)
{
	const wpool_worklist *list = local->list;
	int64_t lowest = priority_of(local, local->laggard);
	if (is_too_far_behind(local, lowest, own))
		return lowest;
	struct wp_handle *handle = &local->worker->handle;
	unsigned workers = wp_network_active(handle->network);
	for (unsigned i = 0; i < workers && i < WORKERS_A_COMPARISON; i++) {
		local->last_compared =
			local->last_compared + 1 < workers ? local->last_compared + 1 : 0;
		int64_t priority = priority_of(local, local->last_compared);
		if (priority < lowest) {
			lowest = priority;
			local->laggard = local->last_compared;
		}
	}
	if (!list->bridge)
		return lowest;
	int64_t elsewhere = atomic_load_explicit(&list->bridge->priority, memory_order_relaxed);
	return elsewhere < lowest ? elsewhere : lowest;
}

bool wp_local_should_pause(struct wp_local_list *local, int64_t priority)
{
	if (local->list->window == 0 || priority <= local->running.priority)
		return false;
	int64_t behind = lowest_of_others(local, priority);
	if (!is_too_far_behind(local, behind, priority))
		return false;
	int64_t now = wp_now();
	if (local->paused_at == 0)
		local->paused_at = now;
	if (now - local->paused_at < PATIENCE)
		return true;
	local->given_up_on = behind;
	return false;
}
