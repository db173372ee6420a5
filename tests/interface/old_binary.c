/*
 * A program carries the inline fork and join, and the struct sizes, of the headers that it was
 * built with. This one is built with those of 1.0, and leans on both.
 */
#include <workpool/workpool.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(wpool_worker_stats) == offsetof(wpool_worker_stats, asleep_ns) + 8,
	       "these must be the headers of 1.0");

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool condition, int line)
{
	if (condition)
		return;
	fprintf(stderr, "old_binary.c:%d failed\n", line);
	abort();
}

static uintptr_t mark_started(wpool_cursor *at, uintptr_t started)
{
	(void)at;
	*(atomic_bool *)started = true;
	return 42;
}

/* Until the join the forker makes no call, so the library sees only what the inline code wrote. */
static uintptr_t have_a_fork_stolen(wpool_cursor *at, uintptr_t unused)
{
	(void)unused;
	atomic_bool started = false;
	uintptr_t result = 0;
	wpool_fork(at, mark_started, (uintptr_t)&started);
	while (!started)
		sched_yield();
	REQUIRE(wpool_join(at, &result));
	return result;
}

static atomic_uint calls;

static uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	calls++;
	if (n < 2)
		return n;
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
	return b + (wpool_join(at, &a) ? a : fib(at, n - 1));
}

/* Keeps enough forks live for the fork stack to grow several times. */
static uintptr_t chain(wpool_cursor *at, uintptr_t depth)
{
	if (depth == 0)
		return 0;
	uintptr_t a, b = chain(wpool_fork(at, fib, 1), depth - 1);
	return b + (wpool_join(at, &a) ? a : fib(at, 1));
}

static uintptr_t run(wpool *pool, wpool_fork_fn *fn, uintptr_t arg)
{
	uintptr_t result;
	REQUIRE(wpool_run(pool, fn, arg, &result) == 0);
	return result;
}

/* What follows each struct would be an invalid option, if the library took it for a newer field. */
#define GUARDED(name, type)               \
	struct {                          \
		type value;               \
		unsigned char after[256]; \
	}(name);                          \
	memset(&(name), 0xff, sizeof(name))

static void use_short_structs(wpool *pool)
{
	wpool_group *group;
	GUARDED(options, wpool_group_options);
	options.value = (wpool_group_options)WPOOL_GROUP_OPTIONS_INIT;
	REQUIRE(wpool_group_create(&group, pool, &options.value) == 0);
	REQUIRE(wpool_group_destroy(group) == 0);

	GUARDED(stats, wpool_worker_stats);
	stats.value.size = sizeof stats.value;
	REQUIRE(wpool_stats_of_worker(pool, 0, &stats.value) == 0);
	REQUIRE(stats.value.size == sizeof stats.value && stats.value.asleep_ns != UINT64_MAX);
	for (size_t i = 0; i < sizeof stats.after; i++)
		REQUIRE(stats.after[i] == 0xff);
}

int main(void)
{
	for (int topology = WPOOL_DISTRIBUTED; topology <= WPOOL_STATIC; topology++) {
		wpool *pool;
		GUARDED(options, wpool_options);
		options.value = (wpool_options)WPOOL_OPTIONS_INIT;
		options.value.workers = 3;
		options.value.topology = (wpool_topology)topology;
		REQUIRE(wpool_create(&pool, &options.value) == 0 && wpool_max_workers(pool) == 3);
		for (int round = 0; round < 10; round++) {
			calls = 0;
			REQUIRE(run(pool, fib, 20) == 6765 && calls == 21891);
			REQUIRE(run(pool, chain, 3000) == 3000 && calls == 21891 + 3000);
			REQUIRE(topology == WPOOL_STATIC || run(pool, have_a_fork_stolen, 0) == 42);
		}
		use_short_structs(pool);
		REQUIRE(wpool_destroy(pool) == 0);
	}
	return 0;
}
