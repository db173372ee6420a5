/* What a pool costs when it has little to do. Bounds are on counts and bytes, never on time. */
#include "support/ledger.h"
#include "support/require.h"
#include "support/tasks.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(thrift, .timeout = TIMEOUT);

Test(thrift, an_idle_pool_does_not_wake)
{
	FOR_POOLS(trial, ALL_POOLS) {
		CHECK_OK(wpool_run(trial.pool, fib, 15, NULL));
		await_asleep(trial.pool);
		wpool_worker_stats before = total_stats(trial.pool);
		nap_microseconds(30000);
		wpool_worker_stats after = total_stats(trial.pool);
		CHECK_EQ(after.sleeps, before.sleeps);
		CHECK_EQ(after.searching_ns, before.searching_ns);
		CHECK(after.asleep_ns - before.asleep_ns >= trial.workers * UINT64_C(30000000));
	}
}

static atomic_long fork_began;

static int count_running_threads(void)
{
	glob_t files;
	int running = 0;
	REQUIRE_OK(glob("/proc/self/task/*/stat", 0, NULL, &files));
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char line[128] = "";
		FILE *file = fopen(files.gl_pathv[i], "r");
		REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
		running += strstr(line, ") R ") != NULL;
	}
	globfree(&files);
	return running;
}

static long sleeps_of_other_threads(void)
{
	struct rusage all, own;
	getrusage(RUSAGE_SELF, &all);
	getrusage(RUSAGE_THREAD, &own);
	return all.ru_nvcsw - own.ru_nvcsw;
}

/* A thread that spins is always running, and one that polls keeps going to sleep. */
static uintptr_t sleep_until_all_is_quiet(wpool_cursor *at, uintptr_t tries)
{
	(void)at;
	fork_began = 1;
	for (; tries > 0; tries--) {
		long before = sleeps_of_other_threads();
		nap_microseconds(20000);
		if (count_running_threads() <= 1 && sleeps_of_other_threads() == before)
			return true;
	}
	return false;
}

static uintptr_t join_a_sleeper(wpool_cursor *at, uintptr_t tries)
{
	uintptr_t was_quiet = false;
	wpool_fork(at, sleep_until_all_is_quiet, tries);
	await_count(&fork_began, 1);
	return wpool_join(at, &was_quiet) && was_quiet;
}

Test(thrift, no_thief_joiner_or_waiter_spins_beside_a_sleeping_task)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		uintptr_t was_quiet;
		await_asleep(trial.pool);
		fork_began = 0;
		CHECK_OK(wpool_run(trial.pool, join_a_sleeper, 1000, &was_quiet));
		CHECK(was_quiet);
	}
}

Test(thrift, workers_sleep_between_the_tasks_of_a_trickle)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		await_asleep(trial.pool);
		uint64_t before = total_stats(trial.pool).sleeps;
		for (int i = 0; i < 10; i++) {
			CHECK_OK(wpool_submit(group, status_task, NULL));
			CHECK_OK(wpool_group_wait(group));
			await_asleep(trial.pool);
		}
		/* Each task wakes one worker, which may wake one more to look for others. */
		CHECK(total_stats(trial.pool).sleeps - before <= 30);
		FINISH(group, 0);
	}
}

enum {
	BURST = SCALED(400000)
};

static int spawn_burst(wpool_context *context, void *unused)
{
	for (int i = 0; i < BURST; i++)
		wpool_spawn(context, status_task, unused);
	return 0;
}

Test(thrift, memory_taken_in_a_burst_is_bounded_and_given_back)
{
	static struct ledger ledger;
	FOR_POOLS(trial, TWO_WORKERS, WITH_LEDGER(&ledger)) {
		struct hold hold;
		wpool_group *group = make_group(trial.pool, NULL);
		long before = ledger.bytes;
		ledger.peak = before;
		hold_workers(&hold, trial.pool, trial.workers);
		for (int i = 0; i < BURST; i++)
			CHECK_OK(wpool_submit(group, status_task, NULL));
		CHECK_OK(submit_to(group, 0, spawn_burst, NULL));
		release_workers(&hold);
		FINISH(group, 0);
		CHECK(ledger.peak - before < 2L * BURST * 100);
		while (ledger.bytes > before + 32768)
			nap_microseconds(1000);
	}
	CHECK_EQ(ledger.bytes, 0);
}

static int emit_burst(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	(void)unused;
	int self = wpool_worker_index(context);
	for (int i = 0; *(const int *)chunk->items && i < 400000; i++)
		*(int *)wpool_emit(chunk, i, i % 3 ? WPOOL_ANY_WORKER : self) = 0;
	return 0;
}

Test(thrift, a_worklist_gives_a_bursts_memory_back)
{
	static struct ledger ledger;
	FOR_POOLS(trial, TWO_WORKERS, WITH_LEDGER(&ledger)) {
		wpool_worklist *list;
		CHECK_OK(wpool_worklist_create(&list, trial.pool, sizeof(int), emit_burst, NULL,
					       NULL));
		long before = ledger.bytes;
		ledger.peak = before;
		CHECK_OK(wpool_worklist_add(list, &(int){1}, 1, 0, WPOOL_ANY_WORKER));
		CHECK_OK(wpool_worklist_wait(list));
		/* It keeps up to 3 MiB of each size of chunk for the next run. */
		CHECK(ledger.peak > before + (12 << 20));
		while (ledger.bytes > before + (10 << 20))
			nap_microseconds(1000);
		CHECK_OK(wpool_worklist_destroy(list));
	}
}

/* A sanitizer's allocator keeps freed memory on purpose. */
#if SLOWDOWN == 1

static long resident_bytes(void)
{
	char line[128] = "", *resident;
	FILE *file = fopen("/proc/self/statm", "r");
	CHECK(file && fgets(line, sizeof line, file) && fclose(file) == 0);
	(void)strtol(line, &resident, 10);
	return strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE);
}

Test(thrift, resident_size_levels_off_when_one_thread_allocates_and_others_free)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		wpool_group *group = make_group(trial.pool, NULL);
		long before = resident_bytes();
		for (int round = 0; round < 100; round++) {
			for (int i = 0; i < 10000; i++)
				CHECK_OK(wpool_submit(group, status_task, NULL));
			CHECK_OK(wpool_group_wait(group));
		}
		/* The tasks took 24 MB in all. */
		CHECK(resident_bytes() - before < 4 << 20);
		FINISH(group, 0);
	}
}

#endif
