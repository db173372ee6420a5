#include "run/engine.h"

#include <stdatomic.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "arithmetic.h"
#include "common/error.h"

enum {
	/* A turn takes some tens of nanoseconds, and waking a worker some tens of microseconds. */
	LEAST_SHARED_TURNS = 4096,
	TURNS_PER_SPAN = 1024
};

/*
 * From 6.16, Linux gives a process a table of sleeping threads that is sized for its CPUs, and each
 * wake-up searches a chain of it. With 10,000 threads on two CPUs that was four fifths of the run.
 * Older kernels refuse the call, and do not need it.
 */
static void make_room_for_sleepers(uint32_t n)
{
#ifdef __linux__
	enum {
		FUTEX_HASH = 78,
		SET_SLOTS = 1,
		USUAL_SLOTS = 16
	};

	if (n > USUAL_SLOTS)
		prctl(FUTEX_HASH, SET_SLOTS, (unsigned long)power_of_two(ceil_log2(n) + 1), 0L, 0L);
#else
	(void)n;
#endif
}

void engine_prepare_threads(wpool_options *options, uint32_t n)
{
	make_room_for_sleepers(n);
	options->workers = n;
	options->topology = WPOOL_STATIC;
	options->stack_size = THREAD_STACK_SIZE;
	options->name = "process";
}

void engine_address(wpool_group *group, uint32_t worker, wpool_task_fn *task, void *arg)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	options.worker = worker;
	must(wpool_submit_with(group, task, arg, &options), "deliver a message");
}

/*
 * There is no barrier and no coordinating thread. A round's mail for a process is one task,
 * addressed to its thread, and whoever finishes a round's last turn sends out the next round's.
 * Every other thread sleeps.
 */
struct driver {
	const struct schedule *schedule;
	wpool_group *group;
	atomic_size_t unfinished;
};

static int deliver(wpool_context *context, void *arg);

static void start_round(struct driver *driver)
{
	const uint32_t *due;
	size_t count = driver->schedule->advance(driver->schedule->run, &due);

	/* Submitting a task publishes this, and all that advance() wrote. */
	atomic_store_explicit(&driver->unfinished, count, memory_order_relaxed);
	for (size_t i = 0; i < count; i++)
		engine_address(driver->group, due[i], deliver, driver);
}

static int deliver(wpool_context *context, void *arg)
{
	struct driver *driver = arg;

	driver->schedule->take_turn(driver->schedule->run, (uint32_t)wpool_worker_index(context));
	/* Pairs with itself in the other turns, so that the last sees what they all wrote. */
	if (atomic_fetch_sub_explicit(&driver->unfinished, 1, memory_order_acq_rel) == 1)
		start_round(driver);
	return 0;
}

void drive_on_threads(const struct engine *engine, const struct schedule *schedule)
{
	struct driver driver = {.schedule = schedule};

	must(wpool_group_create(&driver.group, engine->pool, NULL), "start the election");
	start_round(&driver);
	must(wpool_group_wait(driver.group), "run the election");
	wpool_group_destroy(driver.group);
}

struct round {
	const struct schedule *schedule;
	const uint32_t *due;
};

static int take_turns(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct round *round = arg;

	(void)at;
	for (int64_t i = span->begin; i < span->end; i++)
		round->schedule->take_turn(round->schedule->run, round->due[i]);
	return 0;
}

void drive_on_pool(const struct engine *engine, const struct schedule *schedule)
{
	struct round round = {.schedule = schedule};
	int64_t count;

	while ((count = (int64_t)schedule->advance(schedule->run, &round.due)) > 0) {
		if (count < LEAST_SHARED_TURNS)
			take_turns(NULL, &(wpool_span){.end = count}, &round);
		else
			must(wpool_for(engine->pool, 0, count, TURNS_PER_SPAN, take_turns, &round),
			     "run a round");
	}
}
