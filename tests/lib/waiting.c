/* Joins, outside callers and blocked submitters, in numbers. Tasks sleep, so two cores will do. */
#include "support/tasks.h"

#include <sys/resource.h>

TestSuite(waiting, .timeout = TIMEOUT);

enum {
	CHAIN = 7,
	CALLERS = 24
};

static wpool *make_pool(unsigned workers, wpool_topology topology)
{
	wpool *pool = NULL;
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = workers,
						      .topology = topology}));
	return pool;
}

static atomic_long links_begun, leaves_begun;

/* Ends only when every worker is inside a leaf. */
static uintptr_t leaves(wpool_cursor *at, uintptr_t count)
{
	if (count == 1) {
		leaves_begun++;
		await_count(&leaves_begun, CHAIN + 1);
		return 1;
	}
	uintptr_t right, left = leaves(wpool_fork(at, leaves, count / 2), count - count / 2);
	return left + (wpool_join(at, &right) ? right : leaves(at, count / 2));
}

/* Each link joins the next, which another worker has taken. */
static uintptr_t chain(wpool_cursor *at, uintptr_t link)
{
	links_begun++;
	if (link == CHAIN) {
		nap_microseconds(2000); /* so that the joiners are usually asleep */
		return leaves(at, CHAIN + 1);
	}
	uintptr_t result = 0;
	wpool_fork(at, chain, link + 1);
	await_count(&links_begun, CHAIN + 1);
	wpool_join(at, &result);
	return result;
}

Test(waiting, every_joiner_in_a_chain_helps_at_its_end)
{
	for (wpool_topology topology = 0; topology < WPOOL_STATIC; topology++) {
		wpool *pool = make_pool(CHAIN + 1, topology);
		for (int round = 0; round < 10; round++) {
			uintptr_t result = 0;
			links_begun = leaves_begun = 0;
			CHECK_OK(wpool_run(pool, chain, 0, &result));
			CHECK_EQ(result, CHAIN + 1);
		}
		CHECK_OK(wpool_destroy(pool));
	}
}

static atomic_long callers_inside;

static int meet_other_callers(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)span, (void)unused;
	callers_inside++;
	await_count(&callers_inside, CALLERS);
	return 0;
}

static void *loop_until_all_are_inside(void *pool)
{
	return (void *)(intptr_t)wpool_for(pool, 0, 1, 1, meet_other_callers, NULL);
}

static void run_callers(void *(*body)(void *), void *arg)
{
	pthread_t callers[CALLERS];
	for (int i = 0; i < CALLERS; i++)
		callers[i] = start_thread(body, arg);
	for (int i = 0; i < CALLERS; i++)
		CHECK_OK(join_thread(callers[i]));
}

Test(waiting, any_number_of_callers_run_their_own_loops_at_once)
{
	FOR_POOLS(trial, MOVING_POOLS) {
		struct hold hold;
		callers_inside = 0;
		hold_workers(&hold, trial.pool, trial.workers);
		run_callers(loop_until_all_are_inside, trial.pool);
		release_workers(&hold);
	}
}

struct bounce {
	wpool *here, *there;
	int depth;
	atomic_long *innermost;
};

static int loop_on_the_other_pool(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at, (void)span;
	const struct bounce *outer = arg;
	if (outer->depth == 0) {
		nap_microseconds(20);
		++*outer->innermost;
		return 0;
	}
	struct bounce inner = {outer->there, outer->here, outer->depth - 1, outer->innermost};
	return wpool_for(inner.here, 0, 3, 1, loop_on_the_other_pool, &inner);
}

static void *bounce_between_pools(void *bounce)
{
	return (void *)(intptr_t)loop_on_the_other_pool(NULL, NULL, bounce);
}

Test(waiting, loops_nest_back_and_forth_across_two_pools)
{
	FOR_POOLS(trial, MOVING_POOLS) {
		atomic_long innermost = 0;
		wpool *other = make_pool(trial.workers, trial.options.topology);
		run_callers(bounce_between_pools,
			    &(struct bounce){trial.pool, other, 3, &innermost});
		CHECK_EQ(innermost, CALLERS * 27);
		CHECK_OK(wpool_destroy(other));
	}
}

#ifdef __linux__ /* elsewhere the count of sleeps means something else */

enum {
	SUBMITTERS = 128,
	TASKS_EACH = 8
};

static int nap(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	nap_microseconds(200);
	return 0;
}

static long sleeps_of_this_thread(void)
{
	struct rusage usage;
	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static atomic_long submitters_sleeps;

static void *submit_some(void *group)
{
	long before = sleeps_of_this_thread();
	int error = 0;
	for (int i = 0; i < TASKS_EACH && !error; i++)
		error = wpool_submit(group, nap, NULL);
	submitters_sleeps += sleeps_of_this_thread() - before;
	return (void *)(intptr_t)error;
}

Test(waiting, room_for_one_task_wakes_one_submitter)
{
	wpool *pool = make_pool(2, WPOOL_DISTRIBUTED);
	wpool_group *group = GROUP(pool, .max_queued = 2);
	pthread_t submitters[SUBMITTERS];
	for (int i = 0; i < SUBMITTERS; i++)
		submitters[i] = start_thread(submit_some, group);
	for (int i = 0; i < SUBMITTERS; i++)
		CHECK_OK(join_thread(submitters[i]));
	FINISH(group, 0);
	cr_assert_leq(submitters_sleeps, 3L * SUBMITTERS * TASKS_EACH);
	CHECK_OK(wpool_destroy(pool));
}

#endif
