/* The tasks that one thread submits to one group are taken in that order. */
#include "support/futures.h"
#include "support/load.h"

#include <sched.h>

TestSuite(order, .timeout = TIMEOUT);

enum {
	COUNT = 200 + SCALED(3000)
};

struct sequence {
	wpool *pool;
	wpool_group *group;
	bool has_futures, waits_for_earlier;
	long count, pause_every, resize_every;
	int64_t task_ns;
	atomic_long started, early;
	struct place {
		struct sequence *sequence;
		long number;
	} places[COUNT];
};

/* Each other worker may have taken an earlier task and not yet started it, but only one. */
static int take_place(wpool_context *context, void *arg)
{
	(void)context;
	const struct place *place = arg;
	struct sequence *sequence = place->sequence;
	while (sequence->waits_for_earlier && sequence->started < place->number)
		sched_yield();
	long threads = wpool_max_workers(sequence->pool);
	sequence->early += place->number >= sequence->started++ + threads;
	take_time(place->number % 64 == 0 ? sequence->task_ns : 0);
	return 0;
}

static int submit_all(wpool_context *context, void *arg)
{
	struct sequence *sequence = arg;
	for (long i = 0; i < sequence->count; i++) {
		struct place *place = &sequence->places[i];
		*place = (struct place){sequence, i};
		REQUIRE_OK(sequence->has_futures && i % 3 == 1
				   ? wpool_async(NULL, sequence->group, take_place, place, NULL, 0)
				   : wpool_submit(sequence->group, take_place, place));
		/* Short bursts meet workers that are searching or waking. */
		if (!context && sequence->pause_every > 0 && i % sequence->pause_every == 0)
			REQUIRE_OK(wpool_group_wait(sequence->group));
		if (sequence->resize_every > 0 && i % sequence->resize_every == 0) {
			unsigned step = (unsigned)(i / sequence->resize_every);
			REQUIRE_OK(wpool_resize(sequence->pool,
						1 + step * 5 % wpool_max_workers(sequence->pool)));
		}
	}
	return 0;
}

static void *submit_all_from_thread(void *sequence)
{
	submit_all(NULL, sequence);
	return NULL;
}

static struct sequence *plan(wpool *pool, wpool_group *group)
{
	struct sequence *sequence = calloc(1, sizeof *sequence);
	REQUIRE(sequence);
	sequence->pool = pool;
	sequence->group = group;
	sequence->count = COUNT;
	return sequence;
}

static void check_and_free(struct sequence *sequence)
{
	CHECK_OK(wpool_group_wait(sequence->group));
	CHECK_EQ(sequence->started, sequence->count);
	CHECK_EQ(sequence->early, 0);
	free(sequence);
}

static bool keeps_order(const struct trial *trial)
{
	wpool_topology topology = trial->options.topology;
	return trial->workers == 1 || topology == WPOOL_DISTRIBUTED || topology == WPOOL_CENTRAL;
}

Test(order, holds_for_bursts_and_backlogs_at_each_priority_with_futures_among_them)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int way = 0; way < 12 && keeps_order(&trial); way++) {
			wpool_group *group = GROUP(trial.pool, .priority = way % 3 - 1);
			struct sequence *sequence = plan(trial.pool, group);
			sequence->has_futures = way / 3 % 2;
			sequence->pause_every = way / 6 ? 8 : 0;
			sequence->count /= way / 6 ? 4 : 1;
			submit_all(NULL, sequence);
			check_and_free(sequence);
			FINISH(group, 0);
		}
	}
}

Test(order, holds_for_the_submits_of_a_task_at_each_priority)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int priority = -1; priority <= 1 && keeps_order(&trial); priority++) {
			wpool_group *group = GROUP(trial.pool, .priority = priority);
			struct sequence *sequence = plan(trial.pool, group);
			CHECK_OK(run_task(trial.pool, submit_all, sequence));
			check_and_free(sequence);
			FINISH(group, 0);
		}
	}
}

Test(order, holds_for_each_of_several_submitters_with_long_tasks_and_little_room)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (size_t room = 0; room <= 50 && keeps_order(&trial); room += 50) {
			wpool_group *group = GROUP(trial.pool, .max_queued = room);
			struct sequence *sequences[5];
			pthread_t threads[5];
			for (int i = 0; i < 5; i++) {
				sequences[i] = plan(trial.pool, group);
				sequences[i]->count = 200;
				sequences[i]->task_ns = i == 0 ? 1000000 : 10000 * i;
				threads[i] = start_thread(submit_all_from_thread, sequences[i]);
			}
			for (int i = 0; i < 5; i++) {
				join_thread(threads[i]);
				check_and_free(sequences[i]);
			}
			FINISH(group, 0);
		}
	}
}

Test(order, holds_across_resizes)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int way = 0; way < 6 && trial.workers > 1 && keeps_order(&trial); way++) {
			wpool_group *group = GROUP(trial.pool, .priority = way % 3 - 1);
			struct sequence *sequence = plan(trial.pool, group);
			sequence->resize_every = 37;
			sequence->count = 200 + COUNT / 8;
			sequence->waits_for_earlier = true;
			CHECK_OK(way / 3 ? run_task(trial.pool, submit_all, sequence)
					 : submit_all(NULL, sequence));
			check_and_free(sequence);
			FINISH(group, 0);
		}
	}
}

static int submit_around_a_shrink(wpool_context *context, void *arg)
{
	struct sequence *sequence = arg;
	for (long i = 0; i < 200; i++) {
		sequence->places[i] = (struct place){sequence, i};
		REQUIRE_OK(wpool_submit(sequence->group, take_place, &sequence->places[i]));
		if (i == 100)
			REQUIRE_OK(wpool_resize(sequence->pool, 1));
	}
	return status_task(context, NULL);
}

/* Only one worker is left to run them, so one that is taken early hangs. */
Test(order, holds_for_a_backlog_that_a_retired_worker_leaves)
{
	FOR_POOLS(trial, ALL_POOLS) {
		if (trial.workers == 1 || !keeps_order(&trial))
			continue;
		struct hold hold;
		wpool_group *group = make_group(trial.pool, NULL),
			    *maker = make_group(trial.pool, NULL);
		struct sequence *sequence = plan(trial.pool, group);
		sequence->count = 200;
		sequence->waits_for_earlier = true;
		hold_workers(&hold, trial.pool, trial.workers - 1);
		CHECK_OK(submit_to(maker, trial.workers - 1, submit_around_a_shrink, sequence));
		FINISH(maker, 0);
		release_workers(&hold);
		check_and_free(sequence);
		FINISH(group, 0);
	}
}

Test(order, lets_a_task_wait_for_an_earlier_one)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int way = 0; way < 4 && keeps_order(&trial); way++) {
			wpool_group *group = GROUP(trial.pool, .joinable = way == 2,
						   .max_running = way == 3 ? 2 : 0);
			struct sequence *sequence = plan(trial.pool, group);
			sequence->count = 200 + COUNT / 8;
			sequence->waits_for_earlier = true;
			sequence->has_futures = way == 1;
			submit_all(NULL, sequence);
			check_and_free(sequence);
			FINISH(group, 0);
		}
	}
}

Test(order, holds_among_the_submits_and_futures_of_a_joinable_group)
{
	FOR_POOLS(trial, ONE_WORKER) {
		struct hold hold;
		wpool_group *group = GROUP(trial.pool, .joinable = true);
		struct sequence *sequence = plan(trial.pool, group);
		sequence->has_futures = true;
		hold_workers(&hold, trial.pool, 1);
		submit_all(NULL, sequence);
		release_workers(&hold);
		check_and_free(sequence);
		FINISH(group, 0);
	}
}

Test(order, holds_beside_other_work)
{
	FOR_POOLS(trial, ONE_WORKER) {
		for (enum load_kind kind = 0; kind < LOAD_PIPELINE; kind++) {
			struct load *load = load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL, 0);
			wpool_group *group = make_group(trial.pool, NULL);
			struct sequence *sequence = plan(trial.pool, group);
			sequence->count = 200;
			sequence->has_futures = true;
			submit_all(NULL, sequence);
			check_and_free(sequence);
			FINISH(group, 0);
			load_stop(load);
		}
	}
}
