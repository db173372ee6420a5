#include "support/futures.h"

TestSuite(forks, .timeout = TIMEOUT);

Test(forks, give_the_serial_answer)
{
	FOR_POOLS(trial, ALL_POOLS) {
		uintptr_t result = 0;
		CHECK_OK(wpool_run(trial.pool, fib, SLOWDOWN > 1 ? 22 : 30, &result));
		CHECK_EQ(result, SLOWDOWN > 1 ? 17711 : 832040);
		CHECK_EQ(wpool_run(trial.pool, NULL, 0, &result), -EINVAL);
	}
}

static uintptr_t twice(wpool_cursor *at, uintptr_t number)
{
	(void)at;
	return 2 * number;
}

/* Keeps `depth` forks live at once. */
static uintptr_t comb(wpool_cursor *at, uintptr_t depth)
{
	if (depth == 0)
		return 0;
	uintptr_t tooth, rest = comb(wpool_fork(at, twice, depth), depth - 1);
	if (!wpool_join(at, &tooth))
		tooth = twice(at, depth);
	return tooth + rest;
}

Test(forks, span_many_segments_and_survive_their_trimming)
{
	const uintptr_t depth = SLOWDOWN > 1 ? 2500 : 10000;
	FOR_POOLS(trial, ALL_POOLS) {
		for (int round = 0; round < 3; round++) {
			uintptr_t result = 0;
			CHECK_OK(wpool_run(trial.pool, comb, depth, &result));
			CHECK_EQ(result, depth * (depth + 1));
			nap_microseconds(round * 12000L);
		}
	}
}

static uintptr_t call_beneath_live_forks(wpool_cursor *at, uintptr_t context)
{
	wpool_cursor *above = wpool_fork(at, twice, 21);
	wpool_fork(above, twice, 500);
	uintptr_t first, second, inner = wpool_call((wpool_context *)context, fib, 15);
	if (!wpool_join(above, &second))
		second = twice(above, 500);
	if (!wpool_join(at, &first))
		first = twice(at, 21);
	return first + second + inner;
}

static int call_twice(wpool_context *context, void *unused)
{
	(void)unused;
	return wpool_call(context, call_beneath_live_forks, (uintptr_t)context) != 42 + 1000 + 610;
}

Test(forks, are_not_overwritten_by_a_call_without_a_cursor)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 100; i++)
			CHECK_OK(wpool_submit(group, call_twice, NULL));
		FINISH(group, 0);
	}
}

static int one_tree(wpool_context *context, void *unused)
{
	(void)unused;
	return wpool_call(context, fib, 16) != 987;
}

Test(forks, many_trees_fit_small_stacks)
{
	FOR_POOLS(trial, ALL_POOLS, .stack_size = SLOWDOWN > 1 ? 2 << 20 : 32 << 10) {
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < SCALED(4000); i++)
			CHECK_OK(wpool_submit(group, one_tree, NULL));
		FINISH(group, 0);
	}
}

static struct {
	atomic_long fork_began, long_task_queued, joined;
	wpool_group *group;
} scene;

static uintptr_t short_fork(wpool_cursor *at, uintptr_t unused)
{
	(void)at;
	scene.fork_began = 1;
	await_count(&scene.long_task_queued, 1);
	nap_microseconds(1000);
	return unused;
}

static int outlast_the_join(wpool_context *context, void *unused)
{
	(void)context;
	(void)unused;
	await_count(&scene.joined, 1);
	return 0;
}

static uintptr_t join_beside_a_long_task(wpool_cursor *at, uintptr_t unused)
{
	wpool_fork(at, short_fork, 0);
	await_count(&scene.fork_began, 1);
	wpool_submit(scene.group, outlast_the_join, NULL);
	scene.long_task_queued = 1;
	scene.joined = wpool_join(at, &unused);
	return 0;
}

Test(forks, a_join_never_picks_up_an_unrelated_task)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		scene.fork_began = scene.long_task_queued = scene.joined = 0;
		scene.group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_run(trial.pool, join_beside_a_long_task, 0, NULL));
		FINISH(scene.group, 0);
	}
}

static uintptr_t grandchild(wpool_cursor *at, uintptr_t began)
{
	++*(atomic_long *)began;
	return (uintptr_t)wpool_worker_index_at(at);
}

static uintptr_t child(wpool_cursor *at, uintptr_t began)
{
	uintptr_t helper = UINTPTR_MAX;
	++*(atomic_long *)began;
	wpool_fork(at, grandchild, began);
	await_count((atomic_long *)began, 2);
	wpool_join(at, &helper);
	return helper;
}

static uintptr_t parent(wpool_cursor *at, uintptr_t helper)
{
	atomic_long began = 0;
	wpool_fork(at, child, (uintptr_t)&began);
	await_count(&began, 1);
	return wpool_join(at, &helper) && (int)helper == wpool_worker_index_at(at);
}

Test(forks, a_join_helps_its_thief)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		uintptr_t helped = 0;
		if (trial.is_static)
			continue;
		CHECK_OK(wpool_run(trial.pool, parent, 0, &helped));
		CHECK(helped);
		CHECK_EQ(total_stats(trial.pool).forks_taken, 1);
		CHECK_EQ(total_stats(trial.pool).forks_helped, 1);
	}
}

static uintptr_t await_cancel(wpool_cursor *at, uintptr_t began)
{
	++*(atomic_long *)began;
	while (!wpool_cancelled_at(at))
		nap_microseconds(100);
	return 0;
}

static uintptr_t await_cancel_twice(wpool_cursor *at, uintptr_t began)
{
	uintptr_t unused;
	await_cancel(wpool_fork(at, await_cancel, began), began);
	return wpool_join(at, &unused);
}

static int fork_until_cancelled(wpool_context *context, void *began)
{
	wpool_call(context, await_cancel_twice, (uintptr_t)began);
	return 0;
}

Test(forks, a_taken_fork_sees_its_groups_cancel)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		atomic_long began = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, fork_until_cancelled, &began));
		await_count(&began, 2);
		wpool_group_cancel(group);
		FINISH(group, -ECANCELED);
	}
}

static uintptr_t visit_once(wpool_cursor *at, uintptr_t element)
{
	(void)at;
	return ++*(uintptr_t *)element;
}

static uintptr_t visit_each(wpool_cursor *at, uintptr_t count)
{
	uintptr_t elements[200];
	for (size_t i = 0; i < count; i++)
		elements[i] = i;
	uintptr_t sum = wpool_fork_each(at, visit_once, elements, sizeof *elements, count);
	for (size_t i = 0; i < count; i++)
		REQUIRE_EQ(elements[i], i + 1);
	return sum;
}

Test(forks, each_visits_a_few_elements_and_many_once)
{
	FOR_POOLS(trial, ALL_POOLS)
		for (uintptr_t count = 0; count <= 200; count++)
			CHECK_EQ(wpool_invoke(trial.pool, visit_each, count),
				 count * (count + 1) / 2);
}
