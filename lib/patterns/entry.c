#include "patterns/entry.h"

#include "patterns/traced.h"
#include "pool/pool.h"

#include <workpool/group.h>

static void call_on(struct wp_runner *runner, struct wp_entry *entry)
{
	wpool_group *group = entry->ignores_cancel ? NULL : wp_forks_frame(&runner->forks)->group;
	struct wp_frame frame = wp_runner_new_frame(runner, group, entry->fp_mode);
	if (wp_trace_is_on(&runner->trace))
		wp_call_entry_traced(runner, &frame, entry);
	else
		entry->value = wp_runner_call(runner, &frame, entry->fn, entry->value);
}

static int call_on_worker(wpool_context *context, void *entry)
{
	call_on(&wp_worker_of(context)->runner, entry);
	return 0;
}

int wp_run_and_wait(wpool *pool, int worker, wpool_task_fn *fn, void *arg)
{
	wpool_group group;
	wp_group_init(&group, pool, "run");
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = worker;
	int error = wpool_submit_with(&group, fn, arg, &options);
	return error ? error : wpool_group_wait(&group);
}

__attribute__((noinline)) void wp_enter_alone(wpool *pool, struct wp_entry *entry)
{
	struct wp_runner alone = {.pool = pool, .index = -1};
	wp_forks_init(&alone.forks, NULL, WP_REQUEST_CLEAR);
	entry->fp_mode = 0;
	call_on(&alone, entry);
}

int wp_enter(wpool *pool, struct wp_runner *runner, struct wp_entry *entry)
{
	entry->fp_mode = wp_fp_mode_get();
	if (runner) {
		call_on(runner, entry);
	} else if (pool->no_guests) {
		/* A static pool's loop gives its first block to whoever runs this. */
		return wp_run_and_wait(pool, wp_pool_moves_work(pool) ? WPOOL_ANY_WORKER : 0,
				       call_on_worker, entry);
	} else if ((runner = wp_guest_enter(pool))) {
		call_on(runner, entry);
		wp_guest_leave(runner);
	} else {
		wp_enter_alone(pool, entry);
	}
	return 0;
}
