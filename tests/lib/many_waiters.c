/* An end wakes only those who wait for it, and waiters neither slow nor hinder each other. */
#include "support/futures.h"
#include "support/ledger.h"

#include <sys/resource.h>

TestSuite(many_waiters, .timeout = TIMEOUT);

enum {
	EVENTS = 100
};

struct bystander {
	wpool_group *group;
	wpool_future *promise;
	bool waits_for_group;
	atomic_long *arrived;
	long sleeps;
};

static long sleeps_of_this_thread(void)
{
	struct rusage usage;
	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static int stand_by(wpool_context *context, void *arg)
{
	struct bystander *bystander = arg;
	long before = sleeps_of_this_thread();
	count_task(context, bystander->arrived);
	int status = bystander->waits_for_group ? wpool_group_wait(bystander->group)
						: wpool_future_wait(bystander->promise);
	bystander->sleeps = sleeps_of_this_thread() - before;
	return status;
}

static void *stand_by_outside(void *bystander)
{
	return (void *)(intptr_t)stand_by(NULL, bystander);
}

static int nap(wpool_context *context, void *unused)
{
	nap_microseconds(100);
	return status_task(context, unused);
}

/* Futures and groups end, each with a waiter that has gone to sleep. */
static void cause_events(wpool *pool, wpool_group *shared)
{
	for (int i = 0; i < EVENTS / 2; i++) {
		CHECK_OK(finish_future(async_after(shared, nap, NULL, NULL, NULL)));
		CHECK_OK(run_task(pool, nap, NULL));
	}
}

Test(many_waiters, outside_the_pool_sleep_through_the_ends_of_other_work)
{
	enum {
		THREADS = 24
	};
	FOR_POOLS(trial, ALL_POOLS) {
		struct bystander bystanders[THREADS];
		pthread_t threads[THREADS];
		atomic_long arrived = 0;
		wpool_group *shared = make_group(trial.pool, NULL);
		for (int i = 0; i < THREADS; i++) {
			wpool_group *group = i % 3 ? GROUP(trial.pool, .joinable = i % 2) : shared;
			bystanders[i] = (struct bystander){group, make_promise(group), i % 3 == 1,
							   &arrived};
			threads[i] = start_thread(stand_by_outside, &bystanders[i]);
		}
		await_count(&arrived, THREADS);
		cause_events(trial.pool, shared);
		for (int i = 0; i < THREADS; i++) {
			CHECK_OK(wpool_promise_complete(bystanders[i].promise, 0));
			CHECK_OK(join_thread(threads[i]));
			cr_assert_leq(bystanders[i].sleeps, EVENTS / 5, "waiter %d slept %ld times",
				      i, bystanders[i].sleeps);
			wpool_future_release(bystanders[i].promise);
			if (bystanders[i].group != shared)
				FINISH(bystanders[i].group, 0);
		}
		FINISH(shared, 0);
	}
}

Test(many_waiters, in_tasks_sleep_through_the_ends_of_other_work)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		struct bystander bystanders[16];
		atomic_long arrived = 0;
		unsigned count = trial.workers - 1;
		wpool_group *shared = make_group(trial.pool, NULL);
		for (unsigned i = 0; i < count; i++) {
			wpool_group *group = i % 2 ? GROUP(trial.pool, .joinable = true) : shared;
			bystanders[i] =
				(struct bystander){group, make_promise(group), i % 2, &arrived};
			CHECK_OK(submit_to(shared, i, stand_by, &bystanders[i]));
		}
		await_count(&arrived, count);
		cause_events(trial.pool, shared);
		for (unsigned i = 0; i < count; i++)
			CHECK_OK(wpool_promise_complete(bystanders[i].promise, 0));
		FINISH(shared, 0);
		for (unsigned i = 0; i < count; i++) {
			cr_assert_leq(bystanders[i].sleeps, EVENTS / 5, "waiter %u slept %ld times",
				      i, bystanders[i].sleeps);
			wpool_future_release(bystanders[i].promise);
			if (i % 2)
				FINISH(bystanders[i].group, 0);
		}
	}
}

enum {
	RUNGS = 600,
	SLOW_REPLIES = 400,
	QUIET_REPLIES = 20
};

static struct ledger ledger;
static atomic_long ran, waiting;

static int announce_and_wait(wpool_context *context, void *future)
{
	waiting++;
	return wait_task(context, future);
}

/*
 * Every worker waits, so the waiters alone run the graph: a ladder, in which each rung is two
 * futures that need a reply and the rung before. With a stride, each waits for another rung.
 */
static void check_replies(const struct trial *trial, unsigned stride)
{
	static wpool_future *replies[RUNGS], *rungs[RUNGS];
	wpool_group *group = make_group(trial->pool, NULL);
	ran = waiting = 0;
	for (int i = 0; i < RUNGS; i++) {
		replies[i] = make_promise(group);
		wpool_future *before = i > 0 ? rungs[i - 1] : NULL;
		wpool_future *left = async_after(group, count_task, &ran, replies[i], before);
		wpool_future *right = async_after(group, count_task, &ran, replies[i], before);
		rungs[i] = async_after(group, status_task, NULL, left, right);
		wpool_future_release(left);
		wpool_future_release(right);
	}
	for (unsigned i = 0; i < trial->workers; i++)
		CHECK_OK(submit_to(group, i, announce_and_wait, rungs[RUNGS - 1 - i * stride]));
	await_count(&waiting, trial->workers);
	long replied = 0;
	for (int quiet = 0; quiet < QUIET_REPLIES;) {
		CHECK(replied < SLOW_REPLIES);
		long before = ledger.calls;
		CHECK_OK(wpool_promise_complete(replies[replied++], 0));
		await_count(&ran, 2 * replied);
		/* The first searches may still be under way. */
		nap_microseconds(quiet > 0 ? 0 : 5000);
		quiet = ledger.calls == before ? quiet + 1 : 0;
	}
	for (long i = RUNGS; i-- > replied;)
		CHECK_OK(wpool_promise_complete(replies[i], 0));
	FINISH(group, 0);
	CHECK_EQ(ran, 2 * RUNGS);
	for (int i = 0; i < RUNGS; i++) {
		wpool_future_release(replies[i]);
		CHECK_OK(finish_future(rungs[i]));
	}
}

/* A search of so deep a graph allocates, so replies that allocate nothing caused none. */
Test(many_waiters, on_one_graph_or_overlapping_ones_do_not_search_again_for_each_reply)
{
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		for (unsigned stride = 0; stride <= 10 && trial.workers > 1; stride += 10)
			check_replies(&trial, stride);
	}
}

enum {
	LINKS = 200 + SCALED(2000),
	MOST_ENDS = 20
};

/* Polls by turns so many futures that all follow one chain, or with none the chain's group. */
static int poll_a_chain(wpool_context *context, void *arg)
{
	int count = (int)(intptr_t)arg;
	wpool_group *group = GROUP(wpool_pool_of(context), .joinable = true);
	wpool_future *last = NULL, *ends[MOST_ENDS];
	for (int i = 0; i < LINKS; i++) {
		wpool_future *next = async_after(group, count_task, &ran, last, NULL);
		wpool_future_release(last);
		last = next;
	}
	for (int i = 0; i < count; i++)
		ends[i] = async_after(group, status_task, NULL, last, NULL);
	for (int polls = 0; polls < 2 * LINKS * (count + 1) && ran < LINKS; polls++)
		(void)(count ? wpool_future_wait_for(ends[polls % count], 1000, NULL)
			     : wpool_group_wait_for(group, 1000, NULL));
	long ran_in_polls = ran;
	for (int i = 0; i < count; i++)
		wpool_future_release(ends[i]);
	wpool_future_release(last);
	REQUIRE_OK(finish_group(group));
	return ran_in_polls != LINKS;
}

/* A poll that began its search anew would allocate again, or time out before it ran anything. */
Test(many_waiters, that_follow_each_other_on_a_long_chain_each_get_further)
{
	static const intptr_t ends[] = {0, 1, MOST_ENDS};
	FOR_POOLS(trial, ONE_WORKER, WITH_LEDGER(&ledger)) {
		for (int i = 0; i < 3; i++) {
			long before = ledger.calls;
			ran = 0;
			CHECK_OK(run_task(trial.pool, poll_a_chain, (void *)ends[i]));
			CHECK(ends[i] > 1 || ledger.calls - before < 2L * LINKS);
		}
	}
}

static int give_up_soon(wpool_context *context, void *future)
{
	(void)context;
	return wpool_future_wait_for(future, 1000000, NULL) != -ETIMEDOUT;
}

Test(many_waiters, take_over_the_graph_of_one_that_timed_out)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		for (unsigned first = 0; first < 2; first++) {
			struct hold hold = {0};
			wpool_group *group = make_group(trial.pool, NULL),
				    *quitter = make_group(trial.pool, NULL);
			wpool_future *gate = make_promise(group);
			wpool_future *middle = async_after(group, status_task, NULL, gate, NULL);
			wpool_future *last = async_after(group, status_task, NULL, middle, NULL);
			if (first)
				CHECK_OK(submit_to(quitter, 0, give_up_soon, last));
			CHECK_OK(submit_to(group, 1, wait_task, last));
			CHECK_OK(submit_to(quitter, 0, give_up_soon, middle));
			FINISH(quitter, 0);
			hold_workers(&hold, trial.pool, 1);
			CHECK_OK(wpool_promise_complete(gate, 0));
			FINISH(group, 0);
			release_workers(&hold);
			wpool_future_release(gate);
			wpool_future_release(middle);
			CHECK_OK(finish_future(last));
		}
	}
}
