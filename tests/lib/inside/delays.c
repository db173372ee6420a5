/* A thread is held up at each place where that opens a race. */
#include "os/racy.h"
#include "support/futures.h"

TestSuite(delays, .timeout = TIMEOUT);

static atomic_int stop_at = -1;
static atomic_long stopped, resumed;

/* The first thread to come to the chosen place waits there. */
void wp_racy_point(enum wp_racy_point point)
{
	int expected = (int)point;
	if (atomic_load_explicit(&stop_at, memory_order_relaxed) != expected ||
	    !atomic_compare_exchange_strong(&stop_at, &expected, -1))
		return;
	long turn = ++stopped;
	await_count(&resumed, turn);
}

static void stop_the_last_worker(wpool_group *group, unsigned worker, enum wp_racy_point point)
{
	long before = stopped;
	stop_at = (int)point;
	CHECK_OK(submit_to(group, worker, status_task, NULL));
	await_count(&stopped, before + 1);
}

static const enum wp_racy_point bedtime[] = {WP_BEFORE_GOING_IDLE, WP_BEFORE_LAST_LOOK,
					     WP_BEFORE_PARKING};

Test(delays, a_task_that_arrives_as_the_only_free_worker_parks_runs)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		unsigned last = trial.workers - 1;
		hold_workers(&hold, trial.pool, last);
		wpool_group *group = make_group(trial.pool, NULL);
		for (int i = 0; i < 6; i++) {
			atomic_long ran = 0;
			stop_the_last_worker(group, last, bedtime[i % 3]);
			CHECK_OK(i < 3 || (trial.is_static && last > 0)
					 ? submit_to(group, last, count_task, &ran)
					 : wpool_submit(group, count_task, &ran));
			resumed++;
			CHECK_OK(wpool_group_wait(group));
			CHECK_EQ(ran, 1);
		}
		FINISH(group, 0);
		release_workers(&hold);
	}
}

static atomic_long forker_ready, may_fork, fork_ran;

static uintptr_t note_fork(wpool_cursor *at, uintptr_t unused)
{
	(void)at;
	fork_ran++;
	return unused;
}

static uintptr_t fork_on_cue(wpool_cursor *at, uintptr_t unused)
{
	/* These clear the trap, so that the fork that matters is made on the fast path. */
	fib(at, 5);
	forker_ready = 1;
	await_count(&may_fork, 1);
	wpool_fork(at, note_fork, 0);
	resumed++;
	await_count(&fork_ran, 1);
	return wpool_join(at, &unused);
}

static int call_forker(wpool_context *context, void *unused)
{
	(void)unused;
	return !wpool_call(context, fork_on_cue, 0);
}

Test(delays, a_fork_that_is_made_as_the_other_worker_parks_runs)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		for (int i = 0; i < 3 && !trial.is_static; i++) {
			wpool_group *group = make_group(trial.pool, NULL);
			forker_ready = may_fork = fork_ran = 0;
			CHECK_OK(submit_to(group, 0, call_forker, NULL));
			await_count(&forker_ready, 1);
			stop_the_last_worker(group, 1, bedtime[i]);
			may_fork = 1;
			FINISH(group, 0);
		}
	}
}

static atomic_long submitted_by_stalled;

static void *submit_one(void *group)
{
	return (void *)(intptr_t)wpool_submit(group, count_task, &submitted_by_stalled);
}

Test(delays, a_stalled_submitter_holds_up_no_other)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *stalled = make_group(trial.pool, NULL);
		wpool_group *other = make_group(trial.pool, NULL);
		await_asleep(trial.pool);
		long before = stopped;
		stop_at = WP_BEFORE_NOTIFYING;
		pthread_t submitter = start_thread(submit_one, stalled);
		await_count(&stopped, before + 1);
		CHECK_OK(wpool_submit(other, tree_task, (void *)6));
		FINISH(other, 0);
		resumed++;
		CHECK_OK(join_thread(submitter));
		FINISH(stalled, 0);
	}
}

Test(delays, a_group_can_be_freed_while_its_last_worker_is_still_leaving_it)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		await_asleep(trial.pool);
		stop_the_last_worker(group, 0, WP_AFTER_COUNT_DROPS);
		FINISH(group, 0);
		resumed++;
	}
}

Test(delays, a_move_between_masters_is_counted_before_its_task_can_end)
{
	enum {
		WORKERS = 8,
		ROOT = WORKERS
	};
	wpool *pool = NULL;
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = WORKERS,
						      .topology = WPOOL_TREE}));
	wpool_group *group = make_group(pool, NULL), *wakers = make_group(pool, NULL);
	stop_at = WP_TASKS_IN_TRANSIT;
	while (!stopped) {
		CHECK_OK(wpool_submit(group, status_task, NULL));
		/* The worker that is held would have woken the next. */
		while (wpool_group_wait_for(group, 1000000, NULL) == -ETIMEDOUT)
			for (unsigned i = 0; i < WORKERS; i++)
				CHECK_OK(submit_to(wakers, i, status_task, NULL));
	}
	long from_root = 0;
	for (size_t i = 0; i < wpool_links(pool); i++) {
		wpool_link_stats link = WPOOL_LINK_STATS_INIT;
		CHECK_OK(wpool_stats_of_link(pool, i, &link));
		from_root += link.from == ROOT ? (long)link.transfers : 0;
	}
	CHECK(from_root > 0);
	resumed++;
	FINISH(group, 0);
	FINISH(wakers, 0);
	CHECK_OK(wpool_destroy(pool));
}

Test(delays, a_future_that_is_too_late_to_cancel_runs_though_its_group_stops)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *future = NULL;
		atomic_long ran = 0;
		stop_at = WP_BEFORE_RUNNING_FUTURE;
		CHECK_OK(wpool_async(&future, group, count_task, &ran, NULL, 0));
		await_count(&stopped, resumed + 1);
		CHECK(!wpool_future_cancel(future));
		wpool_group_cancel(group);
		resumed++;
		CHECK_OK(wpool_future_wait(future));
		CHECK_EQ(ran, 1);
		wpool_future_release(future);
		FINISH(group, -ECANCELED);
	}
}

static atomic_long unneeded_runs;

static int wait_then_see_nothing_ran(wpool_context *context, void *joinable)
{
	(void)context;
	return wpool_group_wait(joinable) != 0 || unneeded_runs > 0;
}

Test(delays, a_cancel_while_a_waiter_marks_prerequisites_makes_them_unneeded)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *joinable = GROUP(trial.pool, .joinable = true);
		wpool_group *other = make_group(trial.pool, NULL),
			    *waiter = make_group(trial.pool, NULL);
		wpool_future *gate = make_promise(other), *open = make_promise(joinable);
		wpool_future *before = async_after(other, count_task, &unneeded_runs, gate, NULL);
		wpool_future *after = async_after(joinable, status_task, NULL, before, NULL);
		long stops = stopped;
		unneeded_runs = 0;
		stop_at = WP_BEFORE_MARKING_FUTURE;
		CHECK_OK(wpool_submit(waiter, wait_then_see_nothing_ran, joinable));
		await_count(&stopped, stops + 1);
		stop_at =
			WP_BEFORE_MARKING_FUTURE; /* the first was `after`, and this is `before` */
		resumed++;
		await_count(&stopped, stops + 2);
		CHECK(wpool_future_cancel(after));
		CHECK_OK(wpool_promise_complete(gate, 0));
		resumed++;
		nap_microseconds(20000);
		CHECK_OK(wpool_promise_complete(open, 0));
		FINISH(waiter, 0);
		CHECK_OK(finish_future(before));
		wpool_future_release(after);
		wpool_future_release(open);
		wpool_future_release(gate);
		FINISH(joinable, 0);
		FINISH(other, 0);
	}
}

static atomic_long helpers_tokens, submitted_ran;

static int read_until_task_ran(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = submitted_ran > 0 || helpers_tokens > 1000;
	return 0;
}

/* At its first token, the helper has the other worker held up in its search, and submits. */
static int submit_once_held(wpool_cursor *at, wpool_token *token, void *group)
{
	(void)token;
	int helper = wpool_worker_index_at(at);
	nap_microseconds(100);
	if (helper < 0 || helpers_tokens++ > 0)
		return 0;
	long before = stopped;
	stop_at = WP_BEFORE_GOING_IDLE;
	REQUIRE_OK(submit_to(group, 1 - (unsigned)helper, status_task, NULL));
	await_count(&stopped, before + 1);
	return wpool_submit(group, count_task, &submitted_ran);
}

Test(delays, a_helper_does_not_count_for_long_on_a_free_worker_that_is_held_up)
{
	static const wpool_stage stages[] = {{read_until_task_ran}, {submit_once_held, true}};
	FOR_POOLS(trial, TWO_WORKERS) {
		if (trial.is_static)
			continue;
		wpool_group *group = make_group(trial.pool, NULL);
		helpers_tokens = submitted_ran = 0;
		CHECK_OK(wpool_pipeline(trial.pool, stages, 2, NULL, 0, 4, group));
		resumed++;
		FINISH(group, 0);
		CHECK(helpers_tokens <= 100);
	}
}
