/* A submitted task gets its turn after a bounded count of others, however long those are. */
#include "support/futures.h"
#include "support/load.h"

TestSuite(turns, .timeout = TIMEOUT);

enum {
	LOW = WPOOL_PRIORITY_LOW,
	NORMAL = WPOOL_PRIORITY_NORMAL,
	HIGH = WPOOL_PRIORITY_HIGH
};

static void check_turn(const struct trial *trial, enum load_kind kind, struct load *load,
		       int priority)
{
	for (int is_serial = 0; is_serial < 2; is_serial++) {
		struct turn turn =
			load_measure_turn(load, trial->options.topology, priority, is_serial);
		cr_assert_leq(turn.passed, turn.most,
			      "%ld of %s passed a %s task of priority %d; topology %d, %u workers",
			      turn.passed, load_name(kind), is_serial ? "serial" : "plain",
			      priority, trial->options.topology, trial->workers);
	}
}

static void check_beside(enum load_kind kind)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct load *load = load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL,
					       trial.workers > 2 ? 100000 : 0);
		for (int priority = trial.workers > 2 ? NORMAL : LOW; priority <= HIGH; priority++)
			check_turn(&trial, kind, load, priority);
		load_stop(load);
	}
	FOR_POOLS(trial, ONE_WORKER) {
		struct load *load = load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL, 1000000);
		check_turn(&trial, kind, load, NORMAL);
		check_turn(&trial, kind, load, HIGH);
		load_stop(load);
		for (int priority = LOW; priority <= HIGH; priority++) {
			load = load_start(trial.pool, kind, priority, 2000);
			check_turn(&trial, kind, load, priority);
			check_turn(&trial, kind, load, LOW);
			check_turn(&trial, kind, load, HIGH);
			load_stop(load);
		}
	}
}

Test(turns, come_beside_spawns)
{
	check_beside(LOAD_SPAWNS);
}

Test(turns, come_beside_ready_futures)
{
	check_beside(LOAD_FUTURES);
}

Test(turns, come_beside_chains_of_futures)
{
	check_beside(LOAD_CHAINS);
}

Test(turns, come_beside_a_worklist)
{
	check_beside(LOAD_WORKLIST);
}

Test(turns, come_beside_addressed_tasks)
{
	check_beside(LOAD_ADDRESSED);
}

Test(turns, come_beside_the_submits_of_tasks)
{
	check_beside(LOAD_SUBMITS);
}

Test(turns, come_beside_serial_groups)
{
	check_beside(LOAD_SERIAL_GROUPS);
}

Test(turns, come_beside_joinable_groups)
{
	check_beside(LOAD_JOINABLE_GROUPS);
}

static void check_beside_helpers(enum load_kind kind)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		for (int64_t task_ns = 100000; task_ns <= 1000000; task_ns *= 10) {
			struct load *load =
				load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL, task_ns);
			for (int priority = NORMAL; priority <= HIGH; priority++) {
				load_await_helper(load);
				check_turn(&trial, kind, load, priority);
			}
			load_await_helper(load);
			load_stop(load);
		}
	}
}

Test(turns, come_from_a_pipelines_helper_which_then_returns)
{
	check_beside_helpers(LOAD_PIPELINE);
}

Test(turns, come_from_a_loops_helper_which_then_returns)
{
	check_beside_helpers(LOAD_LOOP);
}

static void meet(size_t index, unsigned participant, void *arrived)
{
	(void)index, (void)participant;
	count_task(NULL, arrived);
	await_count(arrived, 2);
}

Test(turns, come_for_a_loop_that_needs_help_beside_endless_tasks)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		for (enum load_kind kind = 0; kind < LOAD_PIPELINE; kind++) {
			atomic_long arrived = 0;
			struct load *load = load_start(trial.pool, kind, WPOOL_PRIORITY_NORMAL,
						       trial.workers > 2 ? 100000 : 0);
			wpool_apply(trial.pool, 2, meet, &arrived);
			CHECK_EQ(arrived, 2);
			load_stop(load);
		}
	}
}

static atomic_long steps;

static int note_steps(wpool_context *context, void *noted)
{
	(void)context;
	*(long *)noted = steps;
	return 0;
}

/* What it needs lies `depth` futures deep, behind a backlog, in groups of the given priority. */
static long steps_before_urgent_future(wpool *pool, int priority, int depth, bool joinable)
{
	struct hold hold;
	long noted = -1;
	wpool_group *backlog = make_group(pool, NULL);
	wpool_group *needed = GROUP(pool, .priority = priority, .joinable = joinable);
	wpool_group *urgent = GROUP(pool, .priority = WPOOL_PRIORITY_HIGH);
	steps = 0;
	hold_workers(&hold, pool, 1);
	for (int i = 0; i < 3000; i++)
		CHECK_OK(wpool_submit(backlog, count_task, &steps));
	wpool_future *last = NULL;
	for (int i = 0; i < depth; i++) {
		wpool_future *side = async_after(needed, status_task, NULL, NULL, NULL);
		wpool_future *next = async_after(needed, status_task, NULL, side, last);
		wpool_future_release(side);
		wpool_future_release(last);
		last = next;
	}
	CHECK_OK(wpool_async(NULL, urgent, note_steps, &noted, &last, 1));
	wpool_future_release(last);
	release_workers(&hold);
	FINISH(urgent, 0);
	FINISH(needed, 0);
	FINISH(backlog, 0);
	return noted;
}

Test(turns, come_at_once_for_all_that_an_urgent_future_needs)
{
	FOR_POOLS(trial, ONE_WORKER) {
		for (int way = 0; way < 8; way++) {
			long passed = steps_before_urgent_future(trial.pool, way % 2 ? LOW : NORMAL,
								 way / 2 % 2 ? 40 : 1, way / 4);
			cr_assert_leq(passed, 100, "%ld passed, in way %d", passed, way);
		}
	}
}

static atomic_bool is_set;

static int set_flag(wpool_context *context, void *unused)
{
	is_set = true;
	return status_task(context, unused);
}

static int poll_by_tasks(wpool_context *context, void *unused)
{
	return is_set || ++steps > 1000 ? 0 : wpool_spawn(context, poll_by_tasks, unused);
}

static int poll_by_futures(wpool_context *context, void *unused)
{
	return is_set || ++steps > 1000 ? 0
					: wpool_async(NULL, wpool_group_of(context),
						      poll_by_futures, unused, NULL, 0);
}

static int join_setter_and_poller(wpool_context *context, void *setter_is_future)
{
	wpool_group *group = GROUP(wpool_pool_of(context), .joinable = true);
	REQUIRE_OK(setter_is_future ? wpool_async(NULL, group, set_flag, NULL, NULL, 0)
				    : wpool_submit(group, set_flag, NULL));
	REQUIRE_OK(setter_is_future ? wpool_submit(group, poll_by_tasks, NULL)
				    : wpool_async(NULL, group, poll_by_futures, NULL, NULL, 0));
	return finish_group(group);
}

Test(turns, come_for_both_the_tasks_and_the_futures_of_a_group_that_is_joined)
{
	FOR_POOLS(trial, ONE_WORKER) {
		for (uintptr_t setter_is_future = 0; setter_is_future < 2; setter_is_future++) {
			steps = 0;
			is_set = false;
			CHECK_OK(run_task(trial.pool, join_setter_and_poller,
					  (void *)setter_is_future));
			CHECK(steps <= 100);
		}
	}
}
