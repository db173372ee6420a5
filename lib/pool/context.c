/* What running code can ask about itself, through its context or its cursor. */
#include "observe/slice.h"
#include "pool/worker.h"

int wpool_worker_index(const wpool_context *context)
{
	return wp_worker_of(context)->runner.index;
}

void *wpool_worker_data(const wpool_context *context)
{
	return wp_worker_of(context)->runner.data;
}

wpool *wpool_pool_of(const wpool_context *context)
{
	return wp_worker_of(context)->runner.pool;
}

wpool_group *wpool_group_of(const wpool_context *context)
{
	wpool_group *group = wp_worker_of(context)->present.group;
	return group->is_users ? group : NULL;
}

bool wpool_cancelled(const wpool_context *context)
{
	return wp_group_was_cancelled(wp_worker_of(context)->present.group);
}

void wpool_trace_label(wpool_context *context, const char *label)
{
	wp_trace_label(&wp_worker_of(context)->runner.trace, label);
}

int wpool_worker_index_at(const wpool_cursor *at)
{
	return wp_runner_at(at)->index;
}

void *wpool_worker_data_at(const wpool_cursor *at)
{
	return wp_runner_at(at)->data;
}

wpool *wpool_pool_at(const wpool_cursor *at)
{
	return wp_runner_at(at)->pool;
}

bool wpool_cancelled_at(const wpool_cursor *at)
{
	return wp_group_was_cancelled(wp_forks_frame(wp_forks_of(at))->group);
}

void wpool_trace_label_at(wpool_cursor *at, const char *label)
{
	wp_trace_label(&wp_runner_at(at)->trace, label);
}
