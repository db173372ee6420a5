/* The paths of calls that enter a pool, and of waits for groups. */
#include "patterns/traced.h"

#include "observe/outside.h"
#include "pool/pool.h"

void wp_call_entry_traced(struct wp_runner *runner, struct wp_frame *frame, struct wp_entry *entry)
{
	bool is_from_outside = runner->index < 0 && frame->level == 1;
	struct wp_pause caller = wp_path_pause(runner->pool, is_from_outside ? NULL : runner);
	struct wp_slice slice;
	wp_slice_open(&runner->trace, &slice, entry->label);
	wp_path_go_on(runner, &caller.path);
	entry->value = wp_runner_call(runner, frame, entry->fn, entry->value);
	wp_slice_close(&runner->trace);
	if (is_from_outside)
		wp_trace_set_busy(&runner->trace, false);
	slice.path.name = caller.path.name;
	caller.path = slice.path;
	wp_path_resume(runner->pool, &caller, false);
}

int wp_group_wait_traced(wpool_group *group, struct wp_runner *runner, int64_t timeout,
			 int (*wait)(wpool_group *group, struct wp_runner *runner, int64_t timeout))
{
	wpool *pool = group->pool;
	struct wp_pause waiter = wp_path_pause(pool, runner);
	int error = wait(group, runner, timeout);
	if (!error)
		wp_path_follow_group(&waiter.path, group);
	wp_path_resume(pool, &waiter, error != 0);
	return error;
}
