#include "planted.h"

#include "harness.h"

#include <unistd.h>

static void burn(uintptr_t microseconds)
{
	for (double end = perf_now() + 1e-6 * (double)microseconds; perf_now() < end;)
		continue;
}

static int empty_task(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	return 0;
}

static int burn_task(wpool_context *context, void *microseconds)
{
	burn((uintptr_t)microseconds);
	return empty_task(context, NULL);
}

static int sleep_task(wpool_context *context, void *is_marked)
{
	burn(200);
	if (is_marked)
		wpool_blocking_begin();
	usleep(2000);
	if (is_marked)
		wpool_blocking_end();
	return empty_task(context, NULL);
}

static int tree_task(wpool_context *context, void *depth)
{
	for (int child = 0; depth && child < 2; child++)
		wpool_spawn(context, tree_task, (char *)depth - 1);
	return 0;
}

static int submit_many(wpool *pool, wpool_group *group, unsigned each, wpool_task_fn *fn,
		       uintptr_t arg)
{
	int error = 0;
	for (unsigned i = 0; i < each * wpool_workers(pool) && !error; i++)
		error = wpool_submit(group, fn, (void *)arg);
	return error;
}

static int empty_submits(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 500000, empty_task, 0);
}

static int empty_spawns(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 1, tree_task, 19);
}

static int even_tasks(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 1000, burn_task, 100);
}

static int long_task_first(wpool *pool, wpool_group *group)
{
	return wpool_submit(group, burn_task, (void *)100000) ||
	       submit_many(pool, group, 100, burn_task, 100);
}

static int long_task_last(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 400, burn_task, 100) ||
	       wpool_submit(group, burn_task, (void *)60000);
}

static int submit_slowly(wpool_group *group, bool sleeps)
{
	int error = 0;
	for (int i = 0; i < 300 && !error; i++) {
		if (sleeps)
			usleep(300);
		else
			burn(300);
		error = wpool_submit(group, burn_task, (void *)100);
	}
	return error;
}

static int busy_submitter(wpool *pool, wpool_group *group)
{
	(void)pool;
	return submit_slowly(group, false);
}

static int sleeping_submitter(wpool *pool, wpool_group *group)
{
	(void)pool;
	return submit_slowly(group, true);
}

static int submitter_task(wpool_context *context, void *unused)
{
	(void)unused;
	return submit_slowly(wpool_group_of(context), false);
}

static int submitter_inside(wpool *pool, wpool_group *group)
{
	(void)pool;
	return wpool_submit(group, submitter_task, NULL);
}

static int sleeping_tasks(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 40, sleep_task, false);
}

static int blocking_regions(wpool *pool, wpool_group *group)
{
	return submit_many(pool, group, 40, sleep_task, true);
}

/* Each future follows the one made `width` before it. */
static int chains(wpool_group *group, unsigned width, unsigned length)
{
	static wpool_future *newest[4 * WPOOL_MAX_WORKERS];
	int error = 0;
	for (unsigned step = 0; step < length; step++)
		for (unsigned i = 0; i < width && !error; i++) {
			wpool_future *before = step > 0 ? newest[i] : NULL;
			error = wpool_async(step + 1 < length ? &newest[i] : NULL, group, burn_task,
					    (void *)200, &before, before != NULL);
			wpool_future_release(before);
		}
	return error;
}

static int one_chain(wpool *pool, wpool_group *group)
{
	(void)pool;
	return chains(group, 1, 500);
}

static int traced_chain(wpool *pool, wpool_group *group)
{
	return wpool_trace_start(pool, 10000) || chains(group, 1, 500) ||
	       submit_many(pool, group, 400, burn_task, 10);
}

static int many_chains(wpool *pool, wpool_group *group)
{
	return chains(group, 4 * wpool_workers(pool), 120);
}

struct stage_times {
	uintptr_t parallel, serial;
	bool serial_sleeps;
	uint64_t tokens;
};

static int first_stage(wpool_cursor *at, wpool_token *token, void *times)
{
	(void)at;
	token->end = token->number == ((struct stage_times *)times)->tokens;
	return 0;
}

static int parallel_stage(wpool_cursor *at, wpool_token *token, void *times)
{
	(void)at, (void)token;
	burn(((struct stage_times *)times)->parallel);
	return 0;
}

static int serial_stage(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at, (void)token;
	const struct stage_times *times = arg;
	if (times->serial_sleeps)
		return usleep((useconds_t)times->serial);
	burn(times->serial);
	return 0;
}

static int run_stages(wpool *pool, struct stage_times times)
{
	const wpool_stage stages[] = {{first_stage, false, "read"},
				      {parallel_stage, true, "work"},
				      {serial_stage, false, "write"}};
	return wpool_pipeline(pool, stages, 3, NULL, 0, 4 * (size_t)wpool_workers(pool), &times);
}

static int busy_stage(wpool *pool, wpool_group *group)
{
	(void)group;
	return run_stages(pool, (struct stage_times){100, 500, false, 200});
}

static int sleeping_stage(wpool *pool, wpool_group *group)
{
	(void)group;
	return run_stages(pool, (struct stage_times){100, 500, true, 200});
}

static int good_pipeline(wpool *pool, wpool_group *group)
{
	(void)group;
	return run_stages(pool, (struct stage_times){500, 2, false, 200ULL * wpool_workers(pool)});
}

static int uneven_tasks(wpool *pool, wpool_group *group)
{
	int error = 0;
	for (unsigned i = 0, workers = wpool_workers(pool); i < 200 * workers && !error; i++)
		error = wpool_submit(group, burn_task, i % workers ? (void *)50 : (void *)500);
	return error;
}

static int burn_span(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)unused;
	for (int64_t i = span->begin; i < span->end; i++)
		burn(i < 200 ? 500 : 50);
	return 0;
}

static int uneven_loop(wpool *pool, wpool_group *group)
{
	(void)group;
	return wpool_for(pool, 0, 200L * wpool_workers(pool), 0, burn_span, NULL);
}

static void burn_index(size_t index, unsigned participant, void *unused)
{
	(void)index, (void)participant, (void)unused;
	burn(200);
}

static int looping_stage(wpool_cursor *at, wpool_token *token, void *pool)
{
	(void)at, (void)token;
	wpool_apply(pool, 50 * (size_t)wpool_workers(pool), burn_index, NULL);
	return 0;
}

static int ten_tokens(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == 10;
	return 0;
}

static int loop_in_stage(wpool *pool, wpool_group *group)
{
	(void)group;
	const wpool_stage stages[] = {{ten_tokens, false, "read"}, {looping_stage, false, "map"}};
	return wpool_pipeline(pool, stages, 2, NULL, 0, 3, pool);
}

static uintptr_t fork_tree(wpool_cursor *at, uintptr_t depth)
{
	if (depth == 0)
		return burn(10), 0;
	fork_tree(wpool_fork(at, fork_tree, depth - 1), depth - 1);
	return wpool_join(at, NULL) ? 0 : fork_tree(at, depth - 1);
}

static int forks(wpool *pool, wpool_group *group)
{
	(void)group;
	return wpool_run(pool, fork_tree, 14, NULL);
}

#define SHORT "WP_TASKS_TOO_SHORT", "too short"
#define LONG "WP_ONE_LONG_TASK", "one long task"
#define SUBMITTER "WP_SERIAL_SUBMITTER", "serial submitter"
#define BLOCK "WP_TASKS_BLOCK", "tasks block"
#define CHAIN "WP_LONG_CHAIN", "long chain"
#define STAGE "WP_SLOW_SERIAL_STAGE", "slow serial stage"
#define UNEVEN "WP_UNEVEN_ON_STATIC", "uneven", WPOOL_STATIC
#define HOT "WP_HOT_QUEUE", "central queue is hot", WPOOL_CENTRAL
#define FINE "WP_NOTHING_WRONG", "Nothing is wrong"

const struct planted planted[] = {
	{"short-submits", SHORT, .run = empty_submits},
	{"short-spawns", SHORT, .run = empty_spawns},
	{"long-first", LONG, .run = long_task_first},
	{"long-last", LONG, .run = long_task_last},
	{"submitter-busy", SUBMITTER, .run = busy_submitter},
	{"submitter-sleeping", SUBMITTER, .run = sleeping_submitter},
	{"submitter-inside", SUBMITTER, .run = submitter_inside},
	{"blocking-unmarked", BLOCK, .run = sleeping_tasks},
	{"blocking-marked", "WP_NO_SPARES", "tasks block", .run = blocking_regions},
	{"chain", CHAIN, .run = one_chain},
	{"chain-traced", CHAIN, .run = traced_chain},
	{"stage-busy", STAGE, .run = busy_stage},
	{"stage-sleeping", STAGE, .run = sleeping_stage},
	{"static-tasks", UNEVEN, uneven_tasks},
	{"static-loop", UNEVEN, uneven_loop},
	{"central-submits", HOT, empty_submits},
	{"central-spawns", HOT, empty_spawns},
	{"fine-tasks", FINE, .run = even_tasks},
	{"fine-central", FINE, WPOOL_CENTRAL, even_tasks},
	{"fine-static", FINE, WPOOL_STATIC, even_tasks},
	{"fine-loop", FINE, .run = uneven_loop},
	{"fine-forks", FINE, .run = forks},
	{"fine-futures", FINE, .run = many_chains},
	{"fine-pipeline", FINE, .run = good_pipeline},
	{"fine-loop-in-stage", FINE, .run = loop_in_stage},
	{0},
};
