/* Futures, pipelines, serial groups and blocking regions. */
#include "workloads.h"

/* One thread makes the futures, and two stages are serial, so these tasks must be longer. */
#define LONG_TASK (200 * MICROSECOND)

enum {
	COLUMNS_A_WORKER = 2,
	SLOTS_A_WORKER = 4,
	GROUPS_A_WORKER = 4,
	EMPTY_TOKENS = 50000,
	EMPTY_SLOTS = 16
};

static _Alignas(LINE_SIZE) struct {
	uint64_t tasks;
	wpool_future *rows[2][COLUMNS_A_WORKER * MOST_WORKERS];
	wpool_group *groups[GROUPS_A_WORKER * MOST_WORKERS];
} job;

static int long_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work((uintptr_t)number, LONG_TASK);
	return 0;
}

void run_stencil(struct setting setting)
{
	uint64_t columns = (uint64_t)COLUMNS_A_WORKER * setting.workers;
	uint64_t rows = (uint64_t)(setting.work / LONG_TASK) / columns + 1;
	wpool_group *group;

	REQUIRE(wpool_group_create(&group, setting.pool, NULL));
	trial_start();
	for (uint64_t row = 0; row <= rows; row++) {
		wpool_future **made = job.rows[row % 2], **above = job.rows[(row + 1) % 2];

		for (uint64_t i = 0; i < columns && row < rows; i++)
			REQUIRE(wpool_async(&made[i], group, long_task, (void *)(row * columns + i),
					    (wpool_future *[]){above[i], above[(i + 1) % columns]},
					    row > 0 ? 2 : 0));
		for (uint64_t i = 0; i < columns && row > 0; i++)
			wpool_future_release(above[i]);
	}
	REQUIRE(wpool_group_wait(group));
	trial_stop(rows * columns, 1);
	REQUIRE(wpool_group_destroy(group));
}

static int first_stage(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == job.tasks;
	return 0;
}

static int long_stage(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	trial_work(token->number, LONG_TASK);
	return 0;
}

static int last_stage(wpool_cursor *at, wpool_token *token, void *next)
{
	(void)at;
	trial_check(token->number == (*(uint64_t *)next)++, "a token is out of order");
	return 0;
}

void run_pipeline(struct setting setting)
{
	const wpool_stage stages[] = {
		{.fn = first_stage}, {.fn = long_stage, .parallel = true}, {.fn = last_stage}};
	static _Alignas(LINE_SIZE) uint64_t next;

	job.tasks = (uint64_t)(setting.work / LONG_TASK) + 1;
	trial_start();
	REQUIRE(wpool_pipeline(setting.pool, stages, 3, NULL, 0,
			       (size_t)SLOTS_A_WORKER * setting.workers, &next));
	trial_stop(job.tasks, 1);
}

static int fill_slot(wpool_cursor *at, wpool_token *token, void *unused)
{
	*(uint64_t *)token->slot = token->number;
	return first_stage(at, token, unused);
}

static int empty_stage(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)token, (void)unused;
	return 0;
}

static int read_slot(wpool_cursor *at, wpool_token *token, void *next)
{
	trial_work(*(uint64_t *)token->slot, 0);
	return last_stage(at, token, next);
}

void run_empty_pipeline(struct setting setting)
{
	const wpool_stage stages[] = {
		{.fn = fill_slot}, {.fn = empty_stage, .parallel = true}, {.fn = read_slot}};
	static _Alignas(LINE_SIZE) uint64_t next, slots[EMPTY_SLOTS][16];

	job.tasks = EMPTY_TOKENS;
	trial_start();
	REQUIRE(wpool_pipeline(setting.pool, stages, 3, slots, sizeof *slots, EMPTY_SLOTS, &next));
	trial_stop(EMPTY_TOKENS, EMPTY_TOKENS);
}

void run_serial_groups(struct setting setting)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	uint64_t count = (uint64_t)GROUPS_A_WORKER * setting.workers;
	uint64_t tasks = ((uint64_t)(setting.work / LONG_TASK) / count + 1) * count;

	options.max_running = 1;
	for (uint64_t i = 0; i < count; i++)
		REQUIRE(wpool_group_create(&job.groups[i], setting.pool, &options));
	trial_start();
	for (uint64_t task = 0; task < tasks; task++)
		REQUIRE(wpool_submit(job.groups[task % count], long_task, (void *)task));
	for (uint64_t i = 0; i < count; i++)
		REQUIRE(wpool_group_wait(job.groups[i]));
	trial_stop(tasks, 1);
	for (uint64_t i = 0; i < count; i++)
		REQUIRE(wpool_group_destroy(job.groups[i]));
}

static int blocking_task(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	wpool_blocking_begin();
	trial_rest();
	wpool_blocking_end();
	return 0;
}

void run_spares(struct setting setting)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	wpool_group *blocked, *group;
	wpool *pool;
	uint64_t tasks = (uint64_t)(setting.work / LONG_TASK) + 1;

	options.workers = setting.workers;
	options.spare_workers = (setting.workers + 3) / 4;
	REQUIRE(wpool_create(&pool, &options));
	REQUIRE(wpool_group_create(&blocked, pool, NULL));
	REQUIRE(wpool_group_create(&group, pool, NULL));
	trial_start();
	for (unsigned i = 0; i < options.spare_workers; i++)
		REQUIRE(wpool_submit(blocked, blocking_task, NULL));
	for (uint64_t task = 0; task < tasks; task++)
		REQUIRE(wpool_submit(group, long_task, (void *)task));
	REQUIRE(wpool_group_wait(group));
	trial_stop(tasks, 1);
	REQUIRE(wpool_group_wait(blocked));
	REQUIRE(wpool_group_destroy(blocked));
	REQUIRE(wpool_group_destroy(group));
	REQUIRE(wpool_destroy(pool));
}
