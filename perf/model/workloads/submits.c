/* Tasks that are submitted from outside the pool. */
#include "workloads.h"

/* How often a bounded group has room for a task, when every worker is busy. */
#define ROOM_INTERVAL (20 * MICROSECOND)

enum {
	WORKERS_A_SUBMITTER = 4,
	MAX_QUEUED = 4,
	BOUNDED_TASKS_EACH = 8,
	EMPTY_SUBMITS = 100000,
	WAKES = 9
};

static _Alignas(LINE_SIZE) struct {
	wpool_group *group;
	uint64_t tasks_each;
	ticks length;
} batch;

static int plain_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work((uintptr_t)number, batch.length);
	return 0;
}

static void *submit_share(void *index)
{
	uint64_t count = batch.tasks_each, first = (uintptr_t)index * count;

	for (uint64_t task = first; task < first + count; task++)
		REQUIRE(wpool_submit(batch.group, plain_task, (void *)task));
	return NULL;
}

void run_submitters(struct setting setting)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	struct thread *submitters[MOST_WORKERS];
	uintptr_t count = (setting.workers + WORKERS_A_SUBMITTER - 1) / WORKERS_A_SUBMITTER;

	batch.tasks_each = (uint64_t)(setting.work / TASK_LENGTH) / count + 1;
	batch.length = TASK_LENGTH;
	if (setting.variant & BOUNDED) {
		options.max_queued = MAX_QUEUED;
		count = setting.workers;
		batch.tasks_each = BOUNDED_TASKS_EACH;
		batch.length = ROOM_INTERVAL * setting.workers;
	}
	REQUIRE(wpool_group_create(&batch.group, setting.pool, &options));
	trial_start();
	for (uintptr_t i = 0; i < count; i++)
		submitters[i] = thread_start(submit_share, (void *)i);
	for (uintptr_t i = 0; i < count; i++)
		thread_join(submitters[i]);
	REQUIRE(wpool_group_wait(batch.group));
	trial_stop(count * batch.tasks_each, 1);
	REQUIRE(wpool_group_destroy(batch.group));
}

static int empty_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work((uintptr_t)number, 0);
	return 0;
}

void run_empty_submits(struct setting setting)
{
	wpool_group *group;

	REQUIRE(wpool_group_create(&group, setting.pool, NULL));
	trial_start();
	for (uintptr_t task = 0; task < EMPTY_SUBMITS; task++)
		REQUIRE(wpool_submit(group, empty_task, (void *)task));
	REQUIRE(wpool_group_wait(group));
	trial_stop(EMPTY_SUBMITS, EMPTY_SUBMITS);
	REQUIRE(wpool_group_destroy(group));
}

static int held_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work_until_all_take_part((uintptr_t)number);
	return 0;
}

void run_held_batch(struct setting setting)
{
	REQUIRE(wpool_group_create(&batch.group, setting.pool, NULL));
	trial_start();
	for (uintptr_t task = 0; task < setting.workers; task++)
		REQUIRE(wpool_submit(batch.group, held_task, (void *)task));
	REQUIRE(wpool_group_wait(batch.group));
	trial_stop(setting.workers, 1);
	REQUIRE(wpool_group_destroy(batch.group));
}

static _Alignas(LINE_SIZE) ticks task_started;

static int note_start(wpool_context *context, void *number)
{
	(void)context;
	task_started = trial_now();
	trial_work((uintptr_t)number, 0);
	return 0;
}

void run_wake(struct setting setting)
{
	ticks delays = 0;

	REQUIRE(wpool_group_create(&batch.group, setting.pool, NULL));
	trial_start();
	for (uintptr_t task = 0; task < WAKES; task++) {
		ticks submitted = trial_now();

		REQUIRE(wpool_submit(batch.group, note_start, (void *)task));
		trial_rest();
		delays += task_started - submitted;
	}
	REQUIRE(wpool_group_wait(batch.group));
	trial_stop(WAKES, WAKES);
	trial_set_elapsed(delays);
	REQUIRE(wpool_group_destroy(batch.group));
}
