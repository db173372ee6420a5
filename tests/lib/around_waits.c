/* What may go on around a wait: a held mutex, the pool's end, a second pool, a resize. */
#include "support/futures.h"
#include "support/load.h"

TestSuite(around_waits, .timeout = TIMEOUT);

struct request {
	wpool_group *joinable; /* waited for in place of the answer, if there is one */
	wpool_future *answer, *reply;
	atomic_long waits;
};

static int reply_after_timeout(wpool_context *context, void *arg)
{
	struct request *request = arg;
	count_task(context, &request->waits);
	int error = request->joinable ? wpool_group_wait_for(request->joinable, 10000000, NULL)
				      : wpool_future_wait_for(request->answer, 10000000, NULL);
	REQUIRE_EQ(error, -ETIMEDOUT);
	return wpool_promise_complete(request->reply, 0);
}

Test(around_waits, the_pools_end_spares_the_promises_of_a_task_in_a_timed_wait)
{
	for (int by_group = 0; by_group < 2; by_group++) {
		FOR_POOLS(trial, ALL_POOLS) {
			atomic_long ran = 0;
			wpool_group *group = make_group(trial.pool, NULL),
				    *asked = GROUP(trial.pool, .joinable = true);
			struct request request = {by_group ? asked : NULL, make_promise(asked),
						  make_promise(group)};
			wpool_future *dependent =
				async_after(group, count_task, &ran, request.reply, NULL);
			CHECK_OK(wpool_submit(group, reply_after_timeout, &request));
			await_count(&request.waits, 1);
			CHECK_OK(wpool_destroy(trial.pool));
			trial.pool = NULL;
			CHECK_EQ(ran, 1);
			CHECK_OK(finish_future(dependent));
			CHECK_OK(finish_future(request.reply));
			CHECK_EQ(finish_future(request.answer), -ECANCELED);
			CHECK_OK(wpool_group_destroy(group));
			CHECK_OK(wpool_group_destroy(asked));
		}
	}
}

static int announce(wpool_context *context, void *started)
{
	count_task(context, started);
	take_time(2000);
	return 0;
}

/* Looks at the future, as a waiter that never sleeps would, so as to see its end at once. */
static int finish_only_futures(wpool_context *context, void *pool)
{
	for (int i = 0; i < SCALED(1000); i++) {
		atomic_long started = 0;
		wpool_group *group = make_group(pool, NULL);
		wpool_future *future = async_after(group, announce, &started, NULL, NULL);
		for (int spin = 0; spin < 20000 && wpool_future_wait_for(future, 0, NULL); spin++)
			if (i % 2 && started)
				break;
		REQUIRE_OK(finish_future(future));
		REQUIRE(context || wpool_group_wait_for(group, 0, NULL) == 0);
		REQUIRE_OK(wpool_group_destroy(group));
	}
	return 0;
}

Test(around_waits, a_group_is_empty_once_its_only_future_has_ended)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		CHECK_OK(run_task(trial.pool, finish_only_futures, trial.pool));
		CHECK_OK(finish_only_futures(NULL, trial.pool));
	}
}

/* It checks for errors, so a thread that meets its own lock aborts rather than hangs. */
static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

static void pass_through_mutex(void)
{
	REQUIRE_OK(pthread_mutex_lock(&mutex));
	REQUIRE_OK(pthread_mutex_unlock(&mutex));
}

static int lock_at_start(unsigned worker, void **data, void *unused)
{
	(void)worker, (void)data, (void)unused;
	pass_through_mutex();
	return 0;
}

static int dawdle(wpool_context *context, void *started)
{
	count_task(context, started);
	nap_microseconds(5000);
	return 0;
}

static void dawdle_as_helper(size_t index, unsigned participant, void *started)
{
	(void)index;
	if (participant > 0)
		dawdle(NULL, started);
	await_count(started, 1);
}

static uintptr_t dawdle_as_fork(wpool_cursor *at, uintptr_t started)
{
	(void)at;
	return (uintptr_t)dawdle(NULL, (void *)started);
}

static uintptr_t join_stolen_fork(wpool_cursor *at, uintptr_t started)
{
	wpool_fork(at, dawdle_as_fork, started);
	await_count((atomic_long *)started, 1);
	return !wpool_join(at, NULL);
}

enum wait_kind {
	FOR_LOOP,
	FOR_FORK,
	FOR_FUTURE,
	FOR_GROUP
};

/* The other worker has the work, so this one sleeps, and a spare is started in its place. */
static int sleep_in_wait_under_mutex(wpool_context *context, void *kind)
{
	atomic_long started = 0;
	wpool *pool = wpool_pool_of(context);
	wpool_group *group = GROUP(pool, .joinable = true);
	REQUIRE_OK(pthread_mutex_lock(&mutex));
	if ((uintptr_t)kind == FOR_LOOP) {
		wpool_apply(pool, 2, dawdle_as_helper, &started);
	} else if ((uintptr_t)kind == FOR_FORK) {
		REQUIRE_OK(wpool_call(context, join_stolen_fork, (uintptr_t)&started));
	} else {
		wpool_future *future = async_after(group, dawdle, &started, NULL, NULL);
		await_count(&started, 1);
		REQUIRE_OK((uintptr_t)kind == FOR_GROUP ? wpool_group_wait(group) : 0);
		REQUIRE_OK(finish_future(future));
	}
	REQUIRE_OK(pthread_mutex_unlock(&mutex));
	return finish_group(group);
}

Test(around_waits, a_spares_start_hook_may_need_a_mutex_that_the_waiter_holds)
{
	for (uintptr_t kind = FOR_LOOP; kind <= FOR_GROUP; kind++) {
		FOR_OPTIONS(trial, SHARING_POOLS, .spare_workers = 1, .on_start = lock_at_start) {
			trial_start(&trial);
			CHECK_OK(run_task(trial.pool, sleep_in_wait_under_mutex, (void *)kind));
		}
	}
}

static void lock_on_discard(wpool_task_fn *fn, void *arg, void *discards)
{
	pass_through_mutex();
	count_discard(fn, arg, discards);
}

/* Who is discarded because the awaited future fails. */
enum bystander {
	SIBLING,
	QUEUED_SIBLING, /* a task in the own queue of its group */
	DEPENDENT       /* in another group */
};

struct failure {
	enum bystander bystander;
	wpool_group *group, *other;
};

static int meet_failure_under_mutex(wpool_context *context, void *arg)
{
	(void)context;
	const struct failure *failure = arg;
	wpool_future *gate = make_promise(failure->other);
	wpool_future *failing = async_after(failure->group, status_task, (void *)1, gate, NULL);
	if (failure->bystander == QUEUED_SIBLING)
		REQUIRE_OK(wpool_submit(failure->group, status_task, NULL));
	else if (failure->bystander == SIBLING)
		REQUIRE_OK(wpool_async(NULL, failure->group, status_task, NULL, NULL, 0));
	else
		REQUIRE_OK(wpool_async(NULL, failure->other, status_task, NULL, &failing, 1));
	REQUIRE_OK(wpool_promise_complete(gate, 0));
	wpool_future_release(gate);
	REQUIRE_OK(pthread_mutex_lock(&mutex));
	REQUIRE_EQ(finish_future(failing), 1);
	return pthread_mutex_unlock(&mutex);
}

Test(around_waits, a_waiter_runs_no_discard_that_it_does_not_need)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (enum bystander bystander = SIBLING; bystander <= DEPENDENT; bystander++) {
			struct hold hold;
			atomic_long discards = 0;
			struct failure failure = {bystander,
						  GROUP(trial.pool, .on_discard = lock_on_discard,
							.discard_arg = &discards,
							.joinable = bystander == QUEUED_SIBLING),
						  GROUP(trial.pool, .on_discard = lock_on_discard,
							.discard_arg = &discards)};
			hold_workers(&hold, trial.pool, trial.workers - 1);
			wpool_group *waiter = make_group(trial.pool, NULL);
			CHECK_OK(submit_to(waiter, trial.workers - 1, meet_failure_under_mutex,
					   &failure));
			FINISH(waiter, 0);
			release_workers(&hold);
			FINISH(failure.group, 1);
			FINISH(failure.other, 0);
			CHECK_EQ(discards, 1);
		}
	}
}

static int wait_behind_a_failure(wpool_context *context, void *discards)
{
	wpool *pool = wpool_pool_of(context);
	wpool_group *group =
		GROUP(pool, .joinable = true, .on_discard = count_discard, .discard_arg = discards);
	wpool_future *failing = async_after(group, status_task, (void *)1, NULL, NULL);
	wpool_future *next = async_after(group, status_task, NULL, failing, NULL);
	wpool_future *last = async_after(group, status_task, NULL, next, NULL);
	REQUIRE_OK(wpool_submit(group, status_task, NULL));
	REQUIRE_EQ(finish_future(last), -ECANCELED);
	REQUIRE_EQ(finish_future(next), -ECANCELED);
	REQUIRE_EQ(finish_future(failing), 1);
	return finish_group(group) != 1;
}

Test(around_waits, the_only_worker_runs_the_discards_that_its_waits_need)
{
	FOR_POOLS(trial, ONE_WORKER) {
		atomic_long discards = 0;
		CHECK_OK(run_task(trial.pool, wait_behind_a_failure, &discards));
		CHECK_EQ(discards, 3);
	}
}

static int destroy_behind_a_failure(wpool_context *context, void *unused)
{
	wpool_group *group = make_group(wpool_pool_of(context), NULL);
	wpool_future *failing = async_after(group, status_task, (void *)1, NULL, NULL);
	wpool_future *next = async_after(group, status_task, unused, failing, NULL);
	REQUIRE_OK(wpool_async(NULL, group, status_task, unused, &failing, 1));
	REQUIRE_EQ(finish_future(next), -ECANCELED);
	wpool_future_release(failing);
	return wpool_group_destroy(group);
}

Test(around_waits, a_failure_empties_a_group_without_on_discard_at_once)
{
	FOR_POOLS(trial, ONE_WORKER)
		CHECK_OK(run_task(trial.pool, destroy_behind_a_failure, NULL));
}

static int pass_through_mutex_then_poll(wpool_context *context, void *joinable)
{
	(void)context;
	pass_through_mutex();
	return wpool_group_wait_for(joinable, 100000, NULL) == -EDEADLK;
}

static int wait_again_after_a_cancel(wpool_context *context, void *joinable)
{
	wpool_group *group = wpool_group_of(context);
	wpool_future *gate = make_promise(group);
	wpool_future *once_needed =
		async_after(group, pass_through_mutex_then_poll, joinable, gate, NULL);
	wpool_future *dependent = async_after(joinable, status_task, NULL, once_needed, NULL);
	wpool_future *open = make_promise(joinable);
	REQUIRE_EQ(wpool_group_wait_for(joinable, 2000000, NULL), -ETIMEDOUT);
	REQUIRE(wpool_future_cancel(dependent));
	REQUIRE_OK(wpool_promise_complete(gate, 0));

	REQUIRE_OK(pthread_mutex_lock(&mutex));
	REQUIRE_EQ(wpool_group_wait_for(joinable, 2000000, NULL), -ETIMEDOUT);
	REQUIRE_OK(pthread_mutex_unlock(&mutex));
	int status = finish_future(once_needed);
	REQUIRE_OK(wpool_promise_complete(open, 0));
	wpool_future_release(open);
	wpool_future_release(dependent);
	wpool_future_release(gate);
	return status;
}

Test(around_waits, a_group_no_longer_needs_the_prerequisite_of_its_cancelled_future)
{
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *joinable = GROUP(trial.pool, .joinable = true);
		CHECK_OK(run_task(trial.pool, wait_again_after_a_cancel, joinable));
		FINISH(joinable, 0);
	}
}

static wpool *second_pool;

/* These calls would be refused to a guest of the second pool. */
static int use_second_pool(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	uintptr_t result = 0;
	REQUIRE_OK(wpool_run(second_pool, fib, 5, &result));
	REQUIRE_EQ(result, 5);
	return run_task(second_pool, status_task, NULL);
}

static int wait_for_own_pools_work(wpool_cursor *at, const wpool_span *span, void *group)
{
	(void)at, (void)span;
	REQUIRE_OK(finish_future(async_after(group, use_second_pool, NULL, NULL, NULL)));
	REQUIRE_OK(wpool_submit(group, use_second_pool, NULL));
	return wpool_group_wait(group);
}

static int loop_on_second_pool(wpool_context *context, void *unused)
{
	(void)unused;
	wpool_group *group = GROUP(wpool_pool_of(context), .joinable = true);
	REQUIRE_OK(wpool_for(second_pool, 0, 1, 1, wait_for_own_pools_work, group));
	return finish_group(group);
}

Test(around_waits, a_task_is_no_guest_of_the_pool_whose_loop_its_waiter_is_in)
{
	CHECK_OK(wpool_create(&second_pool, &(wpool_options){sizeof(wpool_options), .workers = 1}));
	FOR_POOLS(trial, ALL_POOLS)
		CHECK_OK(run_task(trial.pool, loop_on_second_pool, NULL));
	CHECK_OK(wpool_destroy(second_pool));
}

/* A helper gets the marked token. The input two tokens later comes only once all before are out. */
struct stream {
	wpool *pool;
	wpool_group *urgent; /* what calls the helper away; if NULL, a resize does */
	atomic_long marked, input_is_blocked, written;
};

static int read_input(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct stream *stream = arg;
	long number = (long)token->number;
	if (stream->marked < 0 && wpool_worker_index_at(at) > 0)
		stream->marked = number;
	if (stream->marked < 0 || number < stream->marked + 2)
		return 0;
	stream->input_is_blocked = 1;
	await_count(&stream->written, number);
	token->end = true;
	return 0;
}

static int await_output(wpool_context *context, void *arg)
{
	(void)context;
	struct stream *stream = arg;
	await_count(&stream->written, stream->marked + 2);
	return 0;
}

static int call_helper_away(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at;
	struct stream *stream = arg;
	nap_microseconds(200);
	if ((long)token->number != stream->marked)
		return 0;
	await_count(&stream->input_is_blocked, 1);
	return stream->urgent ? wpool_submit(stream->urgent, await_output, stream)
			      : wpool_resize(stream->pool, 1);
}

static int write_output(wpool_cursor *at, wpool_token *token, void *stream)
{
	(void)at;
	return (long)token->number != ((struct stream *)stream)->written++;
}

static int run_stream(wpool_context *context, void *stream)
{
	const wpool_stage stages[] = {{read_input}, {call_helper_away, true}, {write_output}};
	return wpool_pipeline(wpool_pool_of(context), stages, 3, NULL, 0, 8, stream);
}

Test(around_waits, a_helper_that_is_called_away_strands_no_token_behind_blocked_input)
{
	for (int by_task = 0; by_task < 2; by_task++) {
		FOR_POOLS(trial, TWO_WORKERS) {
			if (trial.is_static)
				continue;
			wpool_group *group = GROUP(trial.pool, .priority = WPOOL_PRIORITY_HIGH);
			struct stream stream = {trial.pool, by_task ? group : NULL, -1};
			CHECK_OK(submit_to(group, 0, run_stream, &stream));
			FINISH(group, 0);
			CHECK_EQ(stream.written, stream.marked + 2);
		}
	}
}
