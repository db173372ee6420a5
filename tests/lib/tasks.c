/* Submitting, spawning, addressing and waiting. */
#include "support/tasks.h"

#include <stdlib.h>

TestSuite(tasks, .timeout = TIMEOUT);

enum {
	MANY = SCALED(1000000),
	BROOD = 4
};

static atomic_uchar *runs;

static int mark(wpool_context *context, void *arg)
{
	(void)context;
	atomic_fetch_add_explicit((atomic_uchar *)arg, 1, memory_order_relaxed);
	return 0;
}

static int mark_and_spawn(wpool_context *context, void *arg)
{
	for (int i = 1; i < BROOD; i++)
		wpool_spawn(context, mark, (atomic_uchar *)arg + i);
	return mark(context, arg);
}

Test(tasks, a_million_each_run_once)
{
	FOR_POOLS(trial, ALL_POOLS) {
		runs = calloc(MANY, 1);
		wpool_group *group = make_group(trial.pool, NULL);
		for (size_t i = 0; i < MANY; i += BROOD)
			CHECK_OK(wpool_submit(group, mark_and_spawn, &runs[i]));
		FINISH(group, 0);
		for (size_t i = 0; i < MANY; i++)
			CHECK_EQ(runs[i], 1);
		CHECK_EQ(total_stats(trial.pool).tasks_run, MANY);
		free(runs);
	}
}

/* Returns how often a wait ended before this thread's own tasks had run. */
static void *submit_and_wait(void *group)
{
	atomic_long ran = 0;
	intptr_t early = 0;
	for (long round = 1; round <= 20; round++) {
		for (int i = 0; i < 50; i++)
			wpool_submit(group, count_task, &ran);
		early += wpool_group_wait(group) != 0 || ran != round * 50;
	}
	return (void *)early;
}

Test(tasks, several_submitters_and_waiters_share_a_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		pthread_t threads[4];
		for (int i = 0; i < 4; i++)
			threads[i] = start_thread(submit_and_wait, group);
		for (int i = 0; i < 4; i++)
			CHECK_EQ(join_thread(threads[i]), 0);
		FINISH(group, 0);
	}
}

static int write_one(wpool_context *context, void *arg)
{
	(void)context;
	*(int *)arg = 1;
	return 0;
}

static int spawn_as_last_act(wpool_context *context, void *arg)
{
	return wpool_spawn(context, write_one, arg);
}

Test(tasks, group_and_argument_can_be_freed_the_moment_a_wait_returns)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int round = 0; round < 200; round++) {
			int *written = calloc(1, sizeof *written);
			wpool_group *group = make_group(trial.pool, NULL);
			CHECK_OK(wpool_submit(group, round % 2 ? write_one : spawn_as_last_act,
					      written));
			FINISH(group, 0);
			CHECK_EQ(*written, 1);
			free(written);
		}
	}
}

Test(tasks, none_runs_on_the_caller_however_many_are_queued)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		atomic_long ran = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		hold_workers(&hold, trial.pool, trial.workers);
		for (int i = 0; i < MANY; i++)
			CHECK_OK(wpool_submit(group, count_task, &ran));
		CHECK_EQ(wpool_group_wait_for(group, 1000000, NULL), -ETIMEDOUT);
		CHECK_EQ(ran, 0);
		release_workers(&hold);
		FINISH(group, 0);
		CHECK_EQ(ran, MANY);
	}
}

enum {
	LETTERS = 4000
};

static struct {
	wpool_group *group;
	unsigned workers;
	uintptr_t expected[16];
} post;

static int receive_letter(wpool_context *context, void *arg)
{
	uintptr_t number = (uintptr_t)arg;
	unsigned worker = number % post.workers;
	return wpool_worker_index(context) != (int)worker ||
	       number / post.workers != post.expected[worker]++;
}

static int send_letters(wpool_context *context, void *unused)
{
	(void)context;
	(void)unused;
	int error = 0;
	for (uintptr_t number = 0; number < LETTERS && !error; number++)
		error = submit_to(post.group, number % post.workers, receive_letter,
				  (void *)number);
	return error;
}

Test(tasks, addressed_ones_run_on_their_worker_in_the_order_sent)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int from_task = 0; from_task < 2; from_task++) {
			memset(&post, 0, sizeof post);
			post.group = make_group(trial.pool, NULL);
			post.workers = trial.workers;
			CHECK_OK(from_task ? wpool_submit(post.group, send_letters, NULL)
					   : send_letters(NULL, NULL));
			FINISH(post.group, 0);
		}
		CHECK_EQ(total_stats(trial.pool).tasks_addressed, 2 * LETTERS);
	}
}

Test(tasks, destroying_a_pool_finishes_its_work_and_leaves_groups_that_refuse_more)
{
	FOR_POOLS(trial, ALL_POOLS) {
		tree_nodes = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, tree_task, (void *)11));
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(tree_nodes, 4095);
		CHECK_EQ(wpool_submit(group, tree_task, NULL), -ESHUTDOWN);
		FINISH(group, 0);
	}
}

struct inside {
	wpool *pool;
	wpool_group *group;
	wpool_worklist *list;
};

static int ignore_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	(void)context;
	(void)chunk;
	(void)arg;
	return 0;
}

static int count_refusals(wpool_context *context, void *arg)
{
	(void)context;
	struct inside *inside = arg;
	return (wpool_group_wait(inside->group) == -EDEADLK) +
	       (wpool_group_wait_for(inside->group, 0, NULL) == -EDEADLK) +
	       (wpool_group_destroy(inside->group) == -EDEADLK) +
	       (wpool_worklist_wait(inside->list) == -EDEADLK) +
	       (wpool_run(inside->pool, fib, 1, NULL) == -EDEADLK) +
	       (wpool_destroy(inside->pool) == -EDEADLK);
}

Test(tasks, a_task_that_would_wait_for_its_own_pool_is_refused)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct inside inside = {trial.pool, make_group(trial.pool, NULL), NULL};
		CHECK_OK(wpool_worklist_create(&inside.list, trial.pool, 1, ignore_chunk, NULL,
					       NULL));
		CHECK_OK(wpool_submit(inside.group, count_refusals, &inside));
		FINISH(inside.group, 6);
		CHECK_OK(wpool_worklist_destroy(inside.list));
	}
}

static int run_on_other_pool(wpool_context *context, void *pool)
{
	(void)context;
	uintptr_t result = 0;
	return wpool_run(pool, fib, 12, &result) != 0 || result != 144;
}

Test(tasks, a_task_can_wait_on_another_pool)
{
	wpool *other;
	CHECK_OK(wpool_create(&other, NULL));
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 32; i++)
			CHECK_OK(wpool_submit(group, run_on_other_pool, other));
		FINISH(group, 0);
	}
	CHECK_OK(wpool_destroy(other));
}
