/* Parallel loops. */
#include "workloads.h"

#include <string.h>

#define SHORT_ITERATION (250 * NANOSECOND)
/* An eighth of the iterations are 16 times as long, and one in 64 is 100 times as long. */
#define MEAN_ITERATION (SHORT_ITERATION * (7 + 16) / 8 * (63 + 100) / 64)
/* What the 64 additions of an iteration of the suite's tiny loop take. */
#define TINY_ITERATION (26 * NANOSECOND)

enum {
	ITERATIONS_A_WORKER = 10,
	EMPTY_LOOPS = 2000,
	TINY_LOOPS = 2000,
	TINY_ROWS = 16,
	TINY_ROW_SIZE = 256
};

/* Loops that follow each other. A body's argument is the number of its loop's first task. */
struct series {
	wpool *pool;
	wpool_loop_fn *body;
	uint64_t iterations, loops;
	bool warm; /* the workers are woken, and given as many loops, before the start */
};

static _Alignas(LINE_SIZE) struct series series;

static int held_body(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)unused;
	for (int64_t i = span->begin; i < span->end; i++)
		trial_work_until_all_take_part((uint64_t)i);
	return 0;
}

void wake_every_worker(wpool *pool)
{
	trial_start();
	REQUIRE(wpool_for(pool, 0, wpool_workers(pool), 1, held_body, NULL));
}

static void call_loops(uint64_t loops)
{
	for (uint64_t loop = 0; loop < loops; loop++)
		REQUIRE(wpool_for(series.pool, 0, (int64_t)series.iterations, 0, series.body,
				  (void *)(loop * series.iterations)));
}

static uintptr_t warm_up_and_call(wpool_cursor *at, uintptr_t unused)
{
	(void)at;
	if (series.warm) {
		wake_every_worker(series.pool);
		call_loops(series.loops);
		trial_start();
	}
	call_loops(series.loops);
	return unused;
}

static void run_series(struct setting setting, struct series wanted)
{
	series = wanted;
	series.pool = setting.pool;
	trial_start();
	if (setting.variant & FROM_A_TASK)
		REQUIRE(wpool_run(setting.pool, warm_up_and_call, 0, NULL));
	else
		warm_up_and_call(NULL, 0);
	trial_stop(series.iterations * series.loops, series.loops);
}

static int uneven_body(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)unused;
	for (uint64_t i = (uint64_t)span->begin; i < (uint64_t)span->end; i++)
		trial_work(i, SHORT_ITERATION * (i < series.iterations / 8 ? 16 : 1) *
				      (trial_hash(i) % 64 ? 1 : 100));
	return 0;
}

void run_uneven_loop(struct setting setting)
{
	run_series(setting,
		   (struct series){.body = uneven_body,
				   .iterations = (uint64_t)(setting.work / MEAN_ITERATION) + 1,
				   .loops = 1});
}

static int even_body(wpool_cursor *at, const wpool_span *span, void *first)
{
	(void)at;
	for (int64_t i = span->begin; i < span->end; i++)
		trial_work((uintptr_t)first + (uint64_t)i, TASK_LENGTH);
	return 0;
}

void run_repeated_loops(struct setting setting)
{
	uint64_t iterations = (uint64_t)ITERATIONS_A_WORKER * setting.workers;
	uint64_t loops = (uint64_t)(setting.work / TASK_LENGTH) / iterations;

	run_series(setting, (struct series){.body = even_body,
					    .iterations = iterations,
					    .loops = loops ? loops : 1,
					    .warm = true});
}

static int empty_body(wpool_cursor *at, const wpool_span *span, void *first)
{
	(void)at;
	for (int64_t i = span->begin, end = span->end; i < end; i++)
		trial_work((uintptr_t)first + (uint64_t)i, 0);
	return 0;
}

void run_empty_loops(struct setting setting)
{
	run_series(setting, (struct series){.body = empty_body,
					    .iterations = setting.workers,
					    .loops = EMPTY_LOOPS,
					    .warm = true});
}

static int tiny_body(wpool_cursor *at, const wpool_span *span, void *first)
{
	static _Alignas(LINE_SIZE) char table[TINY_ROWS][TINY_ROW_SIZE];

	(void)at;
	for (int64_t row = span->begin, end = span->end; row < end; row++) {
		memmove(table[row], table[row], TINY_ROW_SIZE); /* reads it, and writes it */
		trial_work((uintptr_t)first + (uint64_t)row, TINY_ITERATION);
	}
	return 0;
}

void run_tiny_loops(struct setting setting)
{
	run_series(setting, (struct series){.body = tiny_body,
					    .iterations = TINY_ROWS,
					    .loops = TINY_LOOPS,
					    .warm = true});
}

void run_held_loop(struct setting setting)
{
	run_series(setting,
		   (struct series){.body = held_body, .iterations = setting.workers, .loops = 1});
}
