/* The k-th allocation or thread creation fails, for every k. */
#include "support/ledger.h"
#include "support/require.h"
#include "support/tasks.h"

#include <limits.h>

TestSuite(exhaustion, .timeout = TIMEOUT);

static struct ledger ledger;
static atomic_long accepted, ended;

static int end_task(wpool_context *context, void *spawns)
{
	for (uintptr_t i = 0; i < (uintptr_t)spawns; i++)
		accepted += wpool_spawn(context, end_task, NULL) == 0;
	ended++;
	return 0;
}

static int use_group(wpool *pool, wpool_group_options options, int submits, uintptr_t spawns)
{
	wpool_group *group;
	options.size = sizeof options;
	options.on_discard = count_discard;
	options.discard_arg = &ended;
	accepted = ended = 0;
	int error = wpool_group_create(&group, pool, &options);
	if (error)
		return error;
	for (int i = 0; i < submits && !error; i++) {
		error = i % 4 == 3 && !options.max_running && !options.joinable
				? submit_to(group, 0, end_task, (void *)spawns)
				: wpool_submit(group, end_task, (void *)spawns);
		accepted += !error;
	}
	int status = finish_group(group);
	CHECK_EQ(ended, accepted);
	return status ? status : error;
}

static int by_submit(wpool *pool)
{
	return use_group(pool, (wpool_group_options){0}, 600, 0);
}

static int by_spawn(wpool *pool)
{
	return use_group(pool, (wpool_group_options){0}, 1, 1500);
}

static int by_server(wpool *pool)
{
	wpool_group_options options = {
		.max_queued = 100, .priority = WPOOL_PRIORITY_HIGH, .collect = true};
	return use_group(pool, options, 300, 0);
}

static uintptr_t chain(wpool_cursor *at, uintptr_t depth)
{
	if (depth == 0)
		return 0;
	uintptr_t link, rest = chain(wpool_fork(at, fib, 3), depth - 1);
	return rest + (wpool_join(at, &link) ? link : fib(at, 3));
}

static int by_fork(wpool *pool)
{
	uintptr_t result = 0;
	int error = wpool_run(pool, chain, 1000, &result);
	CHECK_EQ(result, error ? 0 : 2000);
	return error;
}

static int add_span(wpool_cursor *at, const wpool_span *span, void *count)
{
	*(int64_t *)span->partial += span->end - span->begin;
	return count_span(at, span, count);
}

static void add_partials(void *into, const void *from, void *unused)
{
	(void)unused;
	*(int64_t *)into += *(const int64_t *)from;
}

static int by_loop(wpool *pool)
{
	atomic_long count = 0;
	int64_t sum = 0;
	int error = wpool_for(pool, 0, 5000, 1, count_span, &count);
	CHECK_EQ(count, error ? 0 : 5000);
	if (error)
		return error;
	error = wpool_reduce(pool, 0, 5000, 1, add_span, add_partials, &count, &sum, sizeof sum);
	CHECK_EQ(sum, error ? 0 : 5000);
	CHECK_EQ(count, 5000 + sum);
	return error;
}

static int halve(wpool_context *context, wpool_chunk *chunk, void *owners)
{
	(void)context;
	for (size_t i = 0; i < chunk->count; i++, ended++) {
		int depth = ((const int *)chunk->items)[i];
		for (int child = 0; depth > 0 && child < 2; child++)
			*(int *)wpool_emit(chunk, depth % 2, child ? depth % *(int *)owners : -1) =
				depth - 1;
	}
	return 0;
}

static int by_worklist(wpool *pool)
{
	wpool_worklist *list;
	int owners = wpool_workers(pool) > 1 ? 2 : 1, seeds[70] = {6};
	int error = wpool_worklist_create(&list, pool, sizeof(int), halve, &owners, NULL);
	if (error)
		return error;
	ended = 0;
	error = wpool_worklist_add(list, seeds, 70, 0, WPOOL_ANY_WORKER);
	int status = wpool_worklist_wait(list);
	CHECK_OK(wpool_worklist_destroy(list));
	CHECK(status ? ended < 196 : ended == (error ? 0 : 196));
	return status ? status : error;
}

static int by_serial_group(wpool *pool)
{
	return use_group(pool, (wpool_group_options){.max_running = 1, .collect = true}, 200, 2);
}

static int await_sub_batch(wpool_context *context, void *unused)
{
	(void)unused;
	return use_group(wpool_pool_of(context), (wpool_group_options){.joinable = true}, 200, 1);
}

static int run_in_task(wpool *pool, wpool_task_fn *fn)
{
	wpool_group *group;
	int error = wpool_group_create(&group, pool, NULL);
	if (error)
		return error;
	error = wpool_submit(group, fn, NULL);
	int status = finish_group(group);
	return status ? status : error;
}

static int by_joinable_group(wpool *pool)
{
	return run_in_task(pool, await_sub_batch);
}

/* Each future follows a promise and up to five others, and the last one is waited for. */
static int use_futures(wpool *pool)
{
	enum {
		COUNT = 200
	};
	wpool_group *group;
	wpool_future *made[COUNT] = {0};
	int error = wpool_group_create(
		&group, pool,
		&(wpool_group_options){sizeof(wpool_group_options), .on_discard = count_discard,
				       .discard_arg = &ended, .joinable = true});
	if (error)
		return error;
	accepted = ended = 0;
	error = wpool_promise_create(&made[0], group);
	int count = 1;
	for (; count < COUNT && !error; count += !error) {
		int first = count > 6 ? count - 1 - count % 6 : 0;
		error = wpool_async(&made[count], group, end_task, NULL, made + first,
				    (size_t)(count - first));
		accepted += !error;
	}
	if (made[0]) {
		CHECK_OK(wpool_promise_complete(made[0], 0));
		int last = wpool_future_wait(made[count - 1]);
		CHECK(last == 0 || last == -ECANCELED);
	}
	for (int i = 0; i < count; i++)
		wpool_future_release(made[i]);
	int status = finish_group(group);
	CHECK_EQ(ended, accepted);
	return status ? status : error;
}

static int use_futures_in_task(wpool_context *context, void *unused)
{
	(void)unused;
	return use_futures(wpool_pool_of(context));
}

static int by_waiting_task(wpool *pool)
{
	return run_in_task(pool, use_futures_in_task);
}

static int number_token(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)unused;
	token->end = token->number == 100;
	return fib(at, 5) != 5;
}

static int count_in_order(wpool_cursor *at, wpool_token *token, void *count)
{
	(void)at;
	return token->number != (*(uint64_t *)count)++;
}

static void count_index(size_t index, unsigned participant, void *sum)
{
	(void)participant;
	*(atomic_long *)sum += (long)index;
}

static int by_pipeline_and_calls_that_cannot_fail(wpool *pool)
{
	const wpool_stage stages[] = {{number_token}, {number_token, true}, {count_in_order}};
	uint64_t count = 0;
	atomic_long sum = 0;
	int error = wpool_pipeline(pool, stages, 3, NULL, 0, 8, &count);
	CHECK_EQ(count, error ? 0 : 100);
	wpool_apply(pool, 100, count_index, &sum);
	CHECK_EQ(sum, 4950);
	CHECK_EQ(wpool_invoke(pool, chain, 300), 600);
	return error;
}

static void end_posted(void *unused)
{
	end_task(NULL, unused);
}

/* Posts and delays by turns. The cancel leaves the long delays to be discarded. */
static int post_and_delay(wpool *pool, unsigned max_running)
{
	wpool_group *group;
	int error = wpool_group_create(
		&group, pool,
		&(wpool_group_options){sizeof(wpool_group_options), .on_discard = count_discard,
				       .discard_arg = &ended, .max_running = max_running});
	if (error)
		return error;
	long short_ones = 0;
	accepted = ended = 0;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	for (int i = 0; i < 24 && !error; i++) {
		options.delay_ns = i % 3 == 1 ? 200000 : INT64_MAX;
		error = i % 3 ? wpool_submit_with(group, end_task, NULL, &options)
			      : wpool_post(group, end_posted, NULL);
		accepted += !error;
		short_ones += !error && i % 3 < 2;
	}
	await_count(&ended, short_ones);
	wpool_group_cancel(group);
	int status = finish_group(group);
	CHECK_EQ(ended, accepted);
	return status != -ECANCELED ? status : error;
}

static int by_posts_and_delays(wpool *pool)
{
	int error = post_and_delay(pool, 0);
	return error ? error : post_and_delay(pool, 1);
}

static void count_member(wpool_member *member, void *count)
{
	count_task(NULL, count);
	wpool_team_barrier(member);
	REQUIRE_EQ(*(atomic_long *)count, member->size);
}

static void count_index_below_two(size_t index, unsigned participant, void *sum)
{
	REQUIRE(participant < 2);
	count_index(index, participant, sum);
}

static int run_team_and_limited_loop(wpool_context *context, void *pool)
{
	atomic_long members = 0, sum = 0;
	pool = context ? wpool_pool_of(context) : pool;
	unsigned size = wpool_team(pool, 0, count_member, &members);
	REQUIRE(size >= 1 && members == (long)size);
	wpool_apply_limited(pool, 2, 100, count_index_below_two, &sum);
	REQUIRE_EQ(sum, 4950);
	return 0;
}

static int by_teams_and_limited_loops(wpool *pool)
{
	run_team_and_limited_loop(NULL, pool);
	return run_in_task(pool, run_team_and_limited_loop);
}

static int by_resize_and_trace(wpool *pool)
{
	int error = wpool_resize(pool, wpool_max_workers(pool));
	if (!error || error == -ENOTSUP)
		error = wpool_trace_start(pool, 10);
	return error ? error : wpool_trace_stop(pool, NULL);
}

/* Either one allocation fails, or all from it on. Returns whether the k-th was reached. */
static bool fail_allocation(struct trial *trial, int (*work)(wpool *pool), long k, bool for_good)
{
	trial_start(trial);
	ledger.refused = 0;
	long first = ledger.calls + k;
	ledger.fail_from = first;
	ledger.fail_to = for_good ? LONG_MAX : first + 1;
	int error = work(trial->pool);
	ledger.fail_to = 0;
	CHECK(error == 0 || (error == -ENOMEM && ledger.refused > 0));
	await_asleep(trial->pool);
	CHECK_OK(work(trial->pool));
	CHECK_OK(wpool_destroy(trial->pool));
	trial->pool = NULL;
	CHECK_EQ(ledger.bytes, 0);
	return ledger.refused > 0;
}

static void fail_each_allocation(int (*work)(wpool *pool))
{
	FOR_OPTIONS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		if (trial.workers > 2)
			trial.options.workers = 3;
		trial.options.max_workers = trial.options.workers + 1;
		long k = 0;
		while (fail_allocation(&trial, work, k, true))
			fail_allocation(&trial, work, k++, false);
		CHECK(k > 0);
	}
}

Test(exhaustion, of_memory_while_submitting)
{
	fail_each_allocation(by_submit);
	fail_each_allocation(by_server);
}

Test(exhaustion, of_memory_while_spawning)
{
	fail_each_allocation(by_spawn);
}

Test(exhaustion, of_memory_while_forking)
{
	fail_each_allocation(by_fork);
}

Test(exhaustion, of_memory_in_loops)
{
	fail_each_allocation(by_loop);
}

Test(exhaustion, of_memory_in_a_worklist)
{
	fail_each_allocation(by_worklist);
}

Test(exhaustion, of_memory_among_futures)
{
	fail_each_allocation(use_futures);
	fail_each_allocation(by_waiting_task);
}

Test(exhaustion, of_memory_in_a_group_with_its_own_queue)
{
	fail_each_allocation(by_serial_group);
	fail_each_allocation(by_joinable_group);
}

Test(exhaustion, of_memory_in_a_pipeline_an_apply_or_an_invoke)
{
	fail_each_allocation(by_pipeline_and_calls_that_cannot_fail);
}

Test(exhaustion, of_memory_while_posting_or_delaying)
{
	fail_each_allocation(by_posts_and_delays);
}

Test(exhaustion, of_memory_in_a_team_or_a_limited_loop)
{
	fail_each_allocation(by_teams_and_limited_loops);
}

Test(exhaustion, of_memory_while_resizing_or_tracing)
{
	fail_each_allocation(by_resize_and_trace);
}

Test(exhaustion, of_memory_while_making_a_pool)
{
	FOR_OPTIONS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		for (long k = 0; !trial.pool; k++) {
			CHECK_EQ(ledger.bytes, 0);
			ledger.refused = 0;
			ledger.fail_from = ledger.calls + k;
			ledger.fail_to = ledger.fail_from + 1;
			int error = wpool_create(&trial.pool, &trial.options);
			CHECK_EQ(error, ledger.refused ? -ENOMEM : 0);
		}
	}
}

static atomic_long threads_allowed = LONG_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for --wrap */
typedef int create_fn(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
		      void *arg);
create_fn __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			  void *(*body)(void *), void *arg)
{
	return threads_allowed-- > 0 ? __real_pthread_create(thread, attributes, body, arg)
				     : EAGAIN;
}
/* NOLINTEND(bugprone-reserved-identifier) */

Test(exhaustion, of_threads_while_making_or_growing_a_pool)
{
	FOR_OPTIONS(trial, ALL_POOLS, .max_workers = 18, WITH_LEDGER(&ledger)) {
		for (long k = 0; k < (long)trial.workers; k++) {
			threads_allowed = k;
			CHECK_EQ(wpool_create(&trial.pool, &trial.options), -EAGAIN);
			CHECK_EQ(ledger.bytes, 0);
		}
		threads_allowed = trial.workers;
		trial_start(&trial);
		for (long k = 0; k < 18 - (long)trial.workers && !trial.is_static; k++) {
			threads_allowed = k;
			CHECK_EQ(wpool_resize(trial.pool, 18), -EAGAIN);
			CHECK_EQ(wpool_workers(trial.pool), trial.workers);
			CHECK_OK(by_submit(trial.pool));
		}
	}
}

static int block_briefly(wpool_context *context, void *count)
{
	wpool_blocking_begin();
	nap_microseconds(500);
	wpool_blocking_end();
	return count_task(context, count);
}

Test(exhaustion, of_threads_for_spares)
{
	for (long k = 0; k <= 3; k++) {
		FOR_OPTIONS(trial, MOVING_POOLS, .spare_workers = 3, WITH_LEDGER(&ledger)) {
			atomic_long count = 0;
			threads_allowed = trial.workers + k;
			trial_start(&trial);
			wpool_group *group = make_group(trial.pool, NULL);
			for (int i = 0; i < 40; i++)
				CHECK_OK(wpool_submit(group, block_briefly, &count));
			FINISH(group, 0);
			CHECK_EQ(count, 40);
		}
		CHECK_EQ(ledger.bytes, 0);
	}
}
