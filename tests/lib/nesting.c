/* The library's own nesting never overflows a stack: waits are refused, and discards deferred. */
#include "support/futures.h"

#include <ucontext.h>

TestSuite(nesting, .timeout = TIMEOUT);

enum {
	SMALL_STACK = 128 << 10,
	DEPTH = 3000
};

static atomic_long ran, refused;

static void note_wait(int status)
{
	REQUIRE(status == 0 || status == -EDEADLK);
	refused += status == -EDEADLK;
}

/* Each level makes the next and waits for it. After a refusal the next is still queued. */
static int descend_by_future(wpool_context *context, void *unused)
{
	if (++ran < DEPTH)
		note_wait(finish_future(async_after(wpool_group_of(context), descend_by_future,
						    unused, NULL, NULL)));
	return 0;
}

static int descend_by_group(wpool_context *context, void *unused)
{
	if (++ran == DEPTH)
		return 0;
	wpool_group *group = GROUP(wpool_pool_of(context), .joinable = true);
	REQUIRE_OK(ran % 2 ? wpool_submit(group, descend_by_group, unused)
			   : wpool_async(NULL, group, descend_by_group, unused, NULL, 0));
	note_wait(wpool_group_wait(group));
	wpool_group_release(group);
	return 0;
}

static void wait_in_loop(size_t index, unsigned participant, void *future)
{
	(void)index, (void)participant;
	note_wait(finish_future(future));
}

static int descend_through_loop(wpool_context *context, void *unused)
{
	if (++ran < DEPTH)
		wpool_apply(wpool_pool_of(context), 1, wait_in_loop,
			    async_after(wpool_group_of(context), descend_through_loop, unused, NULL,
					NULL));
	return 0;
}

/* One worker must refuse some waits. Several could block, each in a wait for the next level. */
static void check_descent(wpool_task_fn *descend)
{
	FOR_POOLS(trial, ALL_POOLS, .stack_size = SMALL_STACK) {
		ran = refused = 0;
		CHECK_OK(run_task(trial.pool, descend, NULL));
		await_count(&ran, DEPTH);
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(ran, DEPTH);
		CHECK(trial.workers > 1 || refused > 0);
		CHECK(refused < DEPTH / 10);
	}
}

Test(nesting, of_waits_for_futures_is_refused_before_the_stack_ends)
{
	check_descent(descend_by_future);
}

Test(nesting, of_joinable_groups_is_refused_before_the_stack_ends)
{
	check_descent(descend_by_group);
}

Test(nesting, of_waits_inside_loops_is_refused_before_the_stack_ends)
{
	check_descent(descend_through_loop);
}

static wpool_future *futures[DEPTH];

static int wait_for_previous(wpool_context *context, void *own)
{
	if (own != futures)
		note_wait(wpool_future_wait(((wpool_future **)own)[-1]));
	return count_task(context, &ran);
}

static int make_all_then_wait_for_last(wpool_context *context, void *unused)
{
	(void)unused;
	for (int i = 0; i < DEPTH; i++)
		futures[i] = async_after(wpool_group_of(context), wait_for_previous, &futures[i],
					 NULL, NULL);
	return wpool_future_wait(futures[DEPTH - 1]);
}

Test(nesting, of_futures_that_each_wait_for_the_one_before_runs_each_once)
{
	FOR_POOLS(trial, ALL_POOLS, .stack_size = SMALL_STACK) {
		ran = 0;
		CHECK_OK(run_task(trial.pool, make_all_then_wait_for_last, NULL));
		CHECK_EQ(ran, DEPTH);
		for (int i = 0; i < DEPTH; i++)
			CHECK_OK(finish_future(futures[i]));
	}
}

/* Sanitizers make frames several times as large, and cannot follow a change of stacks. */
#if SLOWDOWN == 1
Test(nesting, of_thousands_of_waits_fits_the_default_stack)
{
	FOR_POOLS(trial, ONE_WORKER) {
		ran = refused = 0;
		CHECK_OK(run_task(trial.pool, descend_by_future, NULL));
		CHECK_EQ(ran, DEPTH);
		CHECK_EQ(refused, 0);
	}
}

static wpool_group *coroutines_group;

static void wait_on_coroutine(void)
{
	note_wait(finish_future(async_after(coroutines_group, status_task, NULL, NULL, NULL)));
	ran++;
}

static int switch_stacks(wpool_context *context, void *stack)
{
	ucontext_t task, coroutine;
	coroutines_group = wpool_group_of(context);
	REQUIRE_OK(getcontext(&coroutine));
	coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SMALL_STACK};
	coroutine.uc_link = &task;
	makecontext(&coroutine, wait_on_coroutine, 0);
	return swapcontext(&task, &coroutine);
}

/* One of these lies below the worker's stack, and the other above it. */
Test(nesting, is_not_refused_on_a_coroutines_stack)
{
	static char in_data[SMALL_STACK];
	char in_frame[SMALL_STACK];
	FOR_POOLS(trial, ONE_WORKER) {
		ran = refused = 0;
		CHECK_OK(run_task(trial.pool, switch_stacks, in_data));
		CHECK_OK(run_task(trial.pool, switch_stacks, in_frame));
		CHECK_EQ(ran, 2);
		CHECK_EQ(refused, 0);
	}
}
#endif

/* How the discard of one link of a chain ends the next. */
enum cause {
	RELEASE_GATE,
	FAIL_GATE,
	CANCEL_FUTURE,
	CANCEL_GROUP,
	EACH_IN_TURN
};

enum {
	LINKS = 50 + SCALED(1000),
	DEEPEST_DISCARD = 8
};

static struct link {
	enum cause cause;
	wpool_group *group;
	wpool_future *gate, *future;
} links[LINKS];

static atomic_long discards, too_deep;

static int end_link(wpool_context *context, void *arg)
{
	(void)context;
	struct link *link = arg;
	if (link->cause == RELEASE_GATE)
		wpool_future_release(link->gate);
	else if (link->cause == FAIL_GATE)
		REQUIRE_OK(wpool_promise_complete(link->gate, 1));
	else if (link->cause == CANCEL_FUTURE)
		REQUIRE(wpool_future_cancel(link->future));
	else
		wpool_group_cancel(link->group);
	return 0;
}

static void end_next_link(wpool_task_fn *fn, void *link, void *unused)
{
	(void)fn, (void)unused;
	static _Thread_local int depth;
	too_deep += ++depth > DEEPEST_DISCARD;
	if (link != &links[LINKS - 1])
		end_link(NULL, (struct link *)link + 1);
	depth--;
	discards++;
}

static void make_link(struct link *link, wpool *pool, enum cause cause)
{
	*link = (struct link){cause, GROUP(pool, .on_discard = end_next_link,
					   .joinable = (link - links) % 3 == 0)};
	link->gate = make_promise(link->group);
	link->future = async_after(link->group, status_task, link, link->gate, NULL);
}

static void check_chain_of_discards(const struct trial *trial, enum cause cause, bool in_task)
{
	discards = too_deep = 0;
	for (int i = 0; i < LINKS; i++)
		make_link(&links[i], trial->pool,
			  cause == EACH_IN_TURN ? (enum cause)(i % EACH_IN_TURN) : cause);
	CHECK_OK(in_task ? run_task(trial->pool, end_link, links) : end_link(NULL, links));
	await_count(&discards, LINKS);
	for (int i = 0; i < LINKS; i++) {
		CHECK_EQ(finish_future(links[i].future), -ECANCELED);
		if (links[i].cause != RELEASE_GATE)
			wpool_future_release(links[i].gate);
		CHECK_OK(wpool_group_destroy(links[i].group));
	}
	CHECK_EQ(discards, LINKS);
	CHECK_EQ(too_deep, 0);
}

Test(nesting, of_discards_that_end_futures_promises_or_groups_is_bounded)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (enum cause cause = 0; cause <= EACH_IN_TURN; cause++) {
			check_chain_of_discards(&trial, cause, false);
			check_chain_of_discards(&trial, cause, true);
		}
	}
}

static int note_run(wpool_context *context, void *unused)
{
	(void)unused;
	return count_task(context, &ran);
}

/* Once the worker is free, it may run a task before the chain has come to its group. */
Test(nesting, of_discards_that_cancel_serial_groups_is_bounded)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		discards = too_deep = 0;
		hold_workers(&hold, trial.pool, 1);
		for (int i = 0; i < LINKS; i++) {
			links[i] = (struct link){
				CANCEL_GROUP,
				GROUP(trial.pool, .on_discard = end_next_link, .max_running = 1)};
			CHECK_OK(wpool_submit(links[i].group, note_run, &links[i]));
		}
		ran = 0;
		end_link(NULL, links);
		release_workers(&hold);
		for (int i = 0; i < LINKS; i++)
			CHECK_OK(wpool_group_wait_for(links[i].group, WPOOL_FOREVER, NULL));
		for (int i = 0; i < LINKS; i++)
			CHECK_OK(wpool_group_destroy(links[i].group));
		CHECK(discards >= 2);
		CHECK_EQ(discards + ran, LINKS);
		CHECK_EQ(too_deep, 0);
	}
}
