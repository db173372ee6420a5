/* Posting a function that takes no context and returns nothing. */
#include "support/futures.h"
#include "support/groups.h"
#include "support/ledger.h"

TestSuite(post, .timeout = TIMEOUT);

/* The last call leaves a pointer where a task's result would be. It must not be taken for one. */
static void add_one(void *count)
{
	static void *(*volatile clear)(void *, int, size_t) = memset;
	++*(atomic_long *)count;
	clear(count, 0, 0);
}

static wpool_task_fn *as_task(void (*fn)(void *))
{
	return (wpool_task_fn *)(void (*)(void))fn;
}

static int post_ten(wpool_context *context, void *count)
{
	for (int i = 0; i < 10; i++)
		REQUIRE_OK(wpool_post(wpool_group_of(context), add_one, count));
	return 0;
}

Test(post, runs_once_in_every_kind_of_group_from_outside_and_from_tasks)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			atomic_long count = 0;
			wpool_group_options options = group_kind(kind);
			wpool_group *group = make_group(trial.pool, &options);
			CHECK_OK(wpool_submit(group, post_ten, &count));
			for (int i = 0; i < 100; i++)
				CHECK_OK(wpool_post(group, add_one, &count));
			FINISH(group, 0);
			CHECK_EQ(count, 110);
		}
	}
}

static void check_discard(wpool_task_fn *fn, void *arg, void *discards)
{
	REQUIRE(fn == as_task(add_one) && arg);
	++*(atomic_long *)discards;
}

Test(post, reaches_completions_and_on_discard_as_it_was_given)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		for (int kind = 0; kind < 2 * GROUP_KINDS; kind++) {
			struct hold hold;
			atomic_long count = 0, discards = 0;
			wpool_group_options options = group_kind(kind / 2);
			options.collect = kind % 2;
			options.on_discard = check_discard;
			options.discard_arg = &discards;
			wpool_group *group = make_group(trial.pool, &options);
			CHECK_OK(wpool_post(group, add_one, &count));
			CHECK_OK(wpool_group_wait(group));
			hold_workers(&hold, trial.pool, trial.workers);
			CHECK_OK(wpool_post(group, add_one, &count));
			wpool_group_cancel(group);
			CHECK_EQ(wpool_post(group, add_one, &count), -ECANCELED);
			release_workers(&hold);
			CHECK_EQ(wpool_group_wait(group), -ECANCELED);
			CHECK(count == 1 && discards == 1);

			wpool_completion ended[3];
			size_t got = 0;
			CHECK(!options.collect ||
			      (!wpool_group_collect(group, ended, 3, &got) && got == 2));
			for (size_t i = 0; i < got; i++) {
				CHECK(ended[i].fn == as_task(add_one) && ended[i].arg == &count);
				CHECK_EQ(ended[i].status, i ? -ECANCELED : 0);
				CHECK_EQ(ended[i].discarded, i);
			}
			CHECK_OK(wpool_group_destroy(group));
		}
	}
}

static int post_until_full(wpool_context *context, void *count)
{
	wpool_group *group = GROUP(wpool_pool_of(context), .max_queued = 2, .joinable = true);
	for (int i = 0; i < 3; i++)
		REQUIRE_EQ(wpool_post(group, add_one, count), i < 2 ? 0 : -EAGAIN);
	return finish_group(group);
}

Test(post, is_refused_as_a_submit_is)
{
	FOR_POOLS(trial, ONE_WORKER) {
		atomic_long count = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_EQ(wpool_post(group, NULL, &count), -EINVAL);
		CHECK_EQ(wpool_post(NULL, add_one, &count), -EINVAL);
		CHECK_OK(run_task(trial.pool, post_until_full, &count));
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(wpool_post(group, add_one, &count), -ESHUTDOWN);
		CHECK_EQ(count, 2);
		FINISH(group, 0);
	}
}

static struct ledger ledger;

struct cost {
	long calls, bytes;
};

static struct cost cost_of_queueing(struct trial *trial, int kind, bool posts)
{
	struct hold hold;
	atomic_long count = 0;
	wpool_group_options options = group_kind(kind);
	trial_start(trial);
	wpool_group *group = make_group(trial->pool, &options);
	hold_workers(&hold, trial->pool, trial->workers);
	struct cost before = {ledger.calls, ledger.bytes};
	for (int i = 0; i < 1000; i++)
		CHECK_OK(posts ? wpool_post(group, add_one, &count)
			       : wpool_submit(group, count_task, &count));
	struct cost cost = {ledger.calls - before.calls, ledger.bytes - before.bytes};
	release_workers(&hold);
	FINISH(group, 0);
	CHECK_OK(wpool_destroy(trial->pool));
	trial->pool = NULL;
	return cost;
}

Test(post, allocates_no_more_than_a_submit)
{
	FOR_OPTIONS(trial, ONE_WORKER, WITH_LEDGER(&ledger)) {
		for (int kind = 0; kind < GROUP_KINDS; kind++) {
			struct cost submits = cost_of_queueing(&trial, kind, false);
			struct cost posts = cost_of_queueing(&trial, kind, true);
			CHECK(posts.calls <= submits.calls && posts.bytes <= submits.bytes);
		}
	}
}
