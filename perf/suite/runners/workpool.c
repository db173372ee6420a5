/* workpool: the pool, and the works that use tasks in a group. The variant is the topology. */
#include "workpool.h"

#include <semaphore.h>
#include <stdatomic.h>

static wpool *pool;
static wpool_group *group, *combined_group;

static void submit(wpool_task_fn *fn, uintptr_t arg)
{
	require(wpool_submit(group, fn, (void *)arg), "wpool_submit");
}

static void drain(void)
{
	require(wpool_group_wait(group), "wpool_group_wait");
}

/* A spawn that fails also fails its group, so drain() checks them all. */
static int empty_tree_task(wpool_context *context, void *arg)
{
	uintptr_t depth = (uintptr_t)arg;

	tally_add(1);
	for (int i = 0; depth > 0 && i < 2; i++)
		wpool_spawn(context, empty_tree_task, (void *)(depth - 1));
	return 0;
}

static void spawn_empty(unsigned depth)
{
	submit(empty_tree_task, depth);
	drain();
}

int empty_task(wpool_context *context, void *arg)
{
	(void)context;
	(void)arg;
	tally_add(1);
	return 0;
}

static void submit_empty(size_t count)
{
	for (size_t i = 0; i < count; i++)
		submit(empty_task, 0);
}

static runtime_body *task_body;
static size_t tree_size;

static int body_task(wpool_context *context, void *index)
{
	(void)context;
	task_body((uintptr_t)index);
	return 0;
}

static void submit_each(size_t count, runtime_body *body)
{
	task_body = body;
	for (size_t i = 0; i < count; i++)
		submit(body_task, i);
}

static int body_tree_task(wpool_context *context, void *index)
{
	uintptr_t first = 2 * (uintptr_t)index + 1;

	for (uintptr_t child = first; child < first + 2 && child < tree_size; child++)
		wpool_spawn(context, body_tree_task, (void *)child);
	return body_task(context, index);
}

static void spawn_each(size_t count, runtime_body *body)
{
	task_body = body;
	tree_size = count;
	submit(body_tree_task, 0);
	drain();
}

static sem_t held, released;

static int hold_task(wpool_context *context, void *arg)
{
	(void)context;
	(void)arg;
	sem_post(&held);
	sem_wait(&released);
	return 0;
}

static void hold_workers(unsigned count)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	for (options.worker = 0; options.worker < count; options.worker++) {
		require(wpool_submit_with(group, hold_task, NULL, &options), "wpool_submit_with");
		sem_wait(&held);
	}
}

static void release_workers(unsigned count)
{
	while (count--)
		sem_post(&released);
}

static void backlog_submitted(size_t count)
{
	hold_workers(wpool_workers(pool));
	submit_empty(count);
	release_workers(wpool_workers(pool));
	drain();
}

static int spawn_backlog_task(wpool_context *context, void *count)
{
	for (uintptr_t i = 0; i < (uintptr_t)count; i++)
		wpool_spawn(context, empty_task, NULL);
	release_workers(wpool_workers(pool) - 1);
	return 0;
}

static void backlog_spawned(size_t count)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	options.worker = wpool_workers(pool) - 1;
	hold_workers(wpool_workers(pool) - 1);
	require(wpool_submit_with(group, spawn_backlog_task, (void *)count, &options),
		"wpool_submit_with");
	drain();
}

/* A full buffer would only count events, which is cheaper than recording them. */
static void restart_trace(void)
{
	require(wpool_trace_stop(pool, NULL), "wpool_trace_stop");
	require(wpool_trace_start(pool, 0), "wpool_trace_start");
}

static atomic_size_t allocation_count;

static void *allocate(size_t size, size_t alignment, void *arg)
{
	(void)arg;
	allocation_count++;
	return aligned_alloc(alignment, size);
}

static void release(void *block, size_t size, void *arg)
{
	(void)size, (void)arg;
	free(block);
}

static uint64_t allocations(void)
{
	return allocation_count;
}

static void stop(void)
{
	require(wpool_group_destroy(combined_group), "wpool_group_destroy");
	require(wpool_group_destroy(group), "wpool_group_destroy");
	require(wpool_destroy(pool), "wpool_destroy");
}

static void choose_topology(wpool_options *options, const char *name)
{
	static const struct {
		const char *name;
		wpool_topology topology;
		wpool_polling polling;
	} choices[] = {
		{"", WPOOL_DISTRIBUTED, WPOOL_POLL_RANDOM},
		{"inside", WPOOL_DISTRIBUTED, WPOOL_POLL_RANDOM},
		{"distributed", WPOOL_DISTRIBUTED, WPOOL_POLL_RANDOM},
		{"round-robin", WPOOL_DISTRIBUTED, WPOOL_POLL_ROUND_ROBIN},
		{"central", .topology = WPOOL_CENTRAL},
		{"tree", .topology = WPOOL_TREE},
		{"line", .topology = WPOOL_LINE},
		{"static", .topology = WPOOL_STATIC},
	};

	for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
		if (strcmp(choices[i].name, name) == 0) {
			options->topology = choices[i].topology;
			options->polling = choices[i].polling;
			return;
		}
	}
	errx(EXIT_FAILURE, "%s is no topology", name);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	wpool_options options = WPOOL_OPTIONS_INIT;

	options.workers = setup->workers;
	options.spare_workers = setup->spares;
	if (setup->counted) {
		options.allocate = allocate;
		options.release = release;
	}
	choose_topology(&options, setup->variant);
	require(wpool_create(&pool, &options), "wpool_create");
	require(wpool_group_create(&group, pool, NULL), "wpool_group_create");
	require(wpool_group_create(&combined_group, pool, NULL), "wpool_group_create");
	if (setup->tracing)
		require(wpool_trace_start(pool, 0), "wpool_trace_start");
	sem_init(&held, 0, 0);
	sem_init(&released, 0, 0);

	*offered = (runtime){
		.spawn_empty = spawn_empty,
		.spawn_each = spawn_each,
		.submit_empty = submit_empty,
		.submit_each = submit_each,
		.drain = drain,
		.backlog_submitted = backlog_submitted,
		.backlog_spawned = backlog_spawned,
		.allocations = allocations,
		.prepare = setup->tracing ? restart_trace : NULL,
		.close = stop,
	};
	offer_forks_and_loops(pool, offered);
	offer_combined(pool, combined_group, strcmp(setup->variant, "inside") == 0, offered);
}
