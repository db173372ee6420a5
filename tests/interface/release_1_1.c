/*
 * A program written against release 1.1. It uses every call and option that is new in it, and is
 * also built with -DWPOOL_CHECK. It is frozen: if it stops compiling or passing, mend the library.
 */
#include <workpool/workpool.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool condition, int line)
{
	if (condition)
		return;
	fprintf(stderr, "release_1_1.c:%d failed\n", line);
	abort();
}

static wpool *pool;
static atomic_int count;

static uintptr_t read_number(wpool_cursor *at, uintptr_t number)
{
	REQUIRE(wpool_pool_at(at) == pool);
	wpool_trace_label_at(at, "number");
	return *(const unsigned *)number;
}

static uintptr_t add_numbers(wpool_cursor *at, uintptr_t how_many)
{
	static const unsigned numbers[] = {1, 2, 4, 8, 16};
	return wpool_fork_each(at, read_number, numbers, sizeof *numbers, how_many);
}

static void add_index(size_t index, unsigned participant, void *sum)
{
	REQUIRE(participant < wpool_max_workers(pool));
	*(atomic_int *)sum += (int)index;
}

static void use_calls_that_work_anywhere(void)
{
	atomic_int sum = 0;
	REQUIRE(wpool_invoke(pool, add_numbers, 5) == 31);
	wpool_apply(pool, 10, add_index, &sum);
	wpool_apply(NULL, 10, add_index, &sum);
	REQUIRE(sum == 90);
}

static int take_turn(wpool_context *context, void *turn)
{
	REQUIRE(wpool_pool_of(context) == pool);
	return count++ != (intptr_t)turn;
}

static int64_t now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void use_futures(void)
{
	const int64_t timeout = 20000000;
	wpool_group *group;
	wpool_future *promise, *first, *second, *unwanted;
	int status = -1;
	count = 0;
	REQUIRE(wpool_group_create(&group, pool, NULL) == 0);
	REQUIRE(wpool_promise_create(&promise, group) == 0);
	REQUIRE(wpool_async(&first, group, take_turn, (void *)0, &promise, 1) == 0);
	REQUIRE(wpool_async(&unwanted, group, take_turn, (void *)9, &promise, 1) == 0);
	wpool_future *both[] = {promise, first};
	REQUIRE(wpool_async(&second, group, take_turn, (void *)1, both, 2) == 0);
	REQUIRE(wpool_async(NULL, group, take_turn, (void *)2, &second, 1) == 0);

	int64_t began = now();
	REQUIRE(wpool_future_wait_for(second, timeout, &status) == -ETIMEDOUT);
	REQUIRE(now() - began >= timeout);
	REQUIRE(wpool_group_wait_for(group, timeout, &status) == -ETIMEDOUT);
	REQUIRE(now() - began >= 2 * timeout && count == 0);
	REQUIRE(wpool_future_cancel(unwanted) && wpool_future_wait(unwanted) == -ECANCELED);

	REQUIRE(wpool_promise_complete(promise, 0) == 0);
	REQUIRE(wpool_promise_complete(promise, 0) == -EALREADY);
	REQUIRE(wpool_future_wait_for(second, WPOOL_FOREVER, &status) == 0 && status == 0);
	REQUIRE(wpool_future_wait(first) == 0 && !wpool_future_cancel(first));
	REQUIRE(wpool_group_wait(group) == 0 && count == 3 && wpool_group_destroy(group) == 0);
	wpool_future_release(promise);
	wpool_future_release(first);
	wpool_future_release(second);
	wpool_future_release(unwanted);
}

static int produce(wpool_cursor *at, wpool_token *token, void *sum)
{
	(void)at, (void)sum;
	token->end = token->number == 10;
	*(uint64_t *)token->slot = token->number;
	return 0;
}

static int square(wpool_cursor *at, wpool_token *token, void *sum)
{
	(void)at, (void)sum;
	*(uint64_t *)token->slot *= token->number;
	return token->participant >= wpool_max_workers(pool);
}

static int consume(wpool_cursor *at, wpool_token *token, void *sum)
{
	(void)at;
	*(uint64_t *)sum += *(uint64_t *)token->slot;
	return token->number != (uint64_t)count++;
}

static void use_pipeline(void)
{
	const wpool_stage stages[] = {
		{.fn = produce}, {.fn = square, .parallel = true}, {consume, false, "consume"}};
	uint64_t slots[3], sum = 0;
	count = 0;
	REQUIRE(wpool_pipeline(pool, stages, 3, slots, sizeof *slots, 3, &sum) == 0 && sum == 285);
}

static int wait_for_own_tasks(wpool_context *context, void *group)
{
	wpool_group *inner;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = 1;
	options.joinable = true;
	REQUIRE(wpool_group_of(context) == group);
	REQUIRE(wpool_group_create(&inner, pool, &options) == 0);
	for (intptr_t turn = 0; turn < 10; turn++)
		REQUIRE(wpool_submit(inner, take_turn, (void *)turn) == 0);
	REQUIRE(wpool_group_wait(inner) == 0 && count == 10);
	wpool_group_release(inner);

	wpool_blocking_begin();
	nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
	wpool_blocking_end();
	return 0;
}

static void use_groups(void)
{
	wpool_group *group;
	count = 0;
	REQUIRE(wpool_group_create(&group, pool, NULL) == 0);
	REQUIRE(wpool_submit(group, wait_for_own_tasks, group) == 0);
	REQUIRE(wpool_group_wait(group) == 0 && count == 10 && wpool_group_destroy(group) == 0);
}

static void use_stats(void)
{
	wpool_worker_stats worker = WPOOL_WORKER_STATS_INIT;
	uint64_t dependent = 0, blocked_ns = 0;
	for (unsigned i = 0; i < wpool_max_workers(pool); i++) {
		REQUIRE(wpool_stats_of_worker(pool, i, &worker) == 0);
		REQUIRE(worker.waiting_ns + worker.lock_wait_ns + worker.longest_run_ns <
			INT64_MAX);
		REQUIRE(worker.cpu_ns + worker.times_idle + worker.direct_moves < INT64_MAX);
		dependent += worker.tasks_dependent;
		blocked_ns += worker.blocked_ns;
	}
	REQUIRE(dependent == 3 && blocked_ns > 0);
	REQUIRE(wpool_stats_of_guests(pool, &worker) == 0 && worker.cpu_ns == 0);

	wpool_pool_stats all = WPOOL_POOL_STATS_INIT;
	REQUIRE(wpool_stats_of_pool(pool, &all) == 0 && all.elapsed_ns > 0);
	REQUIRE(all.queued + all.deepest_queue + all.delay_samples < 1000000);
	REQUIRE(all.delay_longest_ns <= all.delay_total_ns);
	REQUIRE(all.span_ns > 0 && all.span_ns <= all.work_ns);
	REQUIRE(all.serial_stage_ns < INT64_MAX && strlen(all.serial_stage) <= WPOOL_MAX_LABEL);

	FILE *report = tmpfile();
	REQUIRE(report && wpool_report(pool, report) == 0 && ftell(report) > 0);
	fclose(report);
}

int main(void)
{
	for (int topology = WPOOL_DISTRIBUTED; topology <= WPOOL_STATIC; topology++) {
		wpool_options options = WPOOL_OPTIONS_INIT;
		options.workers = 2;
		options.topology = (wpool_topology)topology;
		options.spare_workers = topology == WPOOL_STATIC ? 0 : 1;
		REQUIRE(wpool_create(&pool, &options) == 0 && wpool_trace_start(pool, 1000) == 0);
		REQUIRE(wpool_max_workers(pool) == 2 + options.spare_workers);
		use_calls_that_work_anywhere();
		use_futures();
		use_pipeline();
		use_groups();
		REQUIRE(wpool_trace_stop(pool, NULL) == 0);
		use_stats();
		REQUIRE(wpool_destroy(pool) == 0);
	}
	return 0;
}
