/* Teams: threads that run one function at once, and may wait for each other. */
#include "support/futures.h"
#include "support/load.h"

#include <limits.h>
#include <sys/resource.h>

TestSuite(team, .timeout = TIMEOUT);

enum {
	MOST = 16
};

struct roll {
	int phases;
	atomic_long arrived;
	struct seat {
		pthread_t thread;
		unsigned entries, size;
		int phase;
	} seats[MOST];
};

static void answer_roll(wpool_member *member, void *arg)
{
	struct roll *roll = arg;
	REQUIRE(member->rank < member->size && member->size <= MOST);
	struct seat *seat = &roll->seats[member->rank];
	*seat = (struct seat){pthread_self(), seat->entries + 1, member->size};
	roll->arrived++;
	/* Without a barrier, they wait for each other in a way that the library cannot see. */
	if (roll->phases == 0)
		await_count(&roll->arrived, member->size);
	for (int phase = 1; phase <= roll->phases; phase++) {
		seat->phase = phase;
		wpool_team_barrier(member);
		for (unsigned rank = 0; rank < member->size; rank++)
			REQUIRE_EQ(roll->seats[rank].phase, phase);
		wpool_team_barrier(member);
	}
}

/* Returns the size, having checked that each rank ran once on a thread of its own. */
static unsigned call_roll(wpool *pool, unsigned most, int phases, bool caller_takes_part)
{
	struct roll roll = {phases};
	unsigned size = wpool_team(pool, most, answer_roll, &roll);
	REQUIRE(size >= 1);
	REQUIRE_EQ(roll.arrived, size);
	REQUIRE_EQ(!!pthread_equal(roll.seats[0].thread, pthread_self()), caller_takes_part);
	for (unsigned rank = 0; rank < size; rank++) {
		REQUIRE_EQ(roll.seats[rank].entries, 1);
		REQUIRE_EQ(roll.seats[rank].size, size);
		for (unsigned other = 0; other < rank; other++)
			REQUIRE(!pthread_equal(roll.seats[other].thread, roll.seats[rank].thread));
	}
	return size;
}

Test(team, has_as_many_members_as_it_asks_for_up_to_the_workers_of_an_idle_pool)
{
	static const unsigned limits[] = {0, 1, 2, 5, UINT_MAX};
	for (int no_guests = 0; no_guests < 2; no_guests++) {
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests) {
			for (int i = 0; i < 5; i++) {
				unsigned most = limits[i];
				await_asleep(trial.pool);
				CHECK_EQ(call_roll(trial.pool, most, i % 2, !no_guests),
					 most && most < trial.workers ? most : trial.workers);
			}
		}
	}
}

Test(team, has_one_member_without_a_pool)
{
	CHECK_EQ(call_roll(NULL, 0, 3, true), 1);
	CHECK_EQ(call_roll(NULL, 8, 3, true), 1);
}

Test(team, follows_a_resize_and_takes_no_spare)
{
	FOR_POOLS(trial, MOVING_POOLS, .max_workers = MOST, .spare_workers = 2) {
		for (unsigned workers = 7; workers <= 7; workers -= 2) {
			CHECK_OK(wpool_resize(trial.pool, workers));
			await_asleep(trial.pool);
			CHECK_EQ(call_roll(trial.pool, MOST, 1, true), workers);
		}
	}
}

Test(team, is_whole_when_it_follows_another)
{
	FOR_POOLS(trial, ALL_POOLS) {
		await_asleep(trial.pool);
		for (int i = 0; i < 10 + SCALED(30); i++) {
			CHECK_EQ(call_roll(trial.pool, 0, 1, true), trial.workers);
			/* The members linger, search or sleep by now. */
			take_time(i % 8 * INT64_C(15000));
		}
	}
}

Test(team, barrier_separates_many_phases)
{
	FOR_POOLS(trial, ALL_POOLS) {
		await_asleep(trial.pool);
		CHECK_EQ(call_roll(trial.pool, 0, SCALED(1000) / (int)trial.workers, true),
			 trial.workers);
	}
}

Test(team, takes_the_free_workers_and_waits_for_no_busy_one)
{
	FOR_POOLS(trial, MOVING_POOLS) {
		for (unsigned busy = trial.workers; busy > 0; busy /= 2) {
			struct hold hold;
			unsigned size, wanted = trial.workers - busy + 1;
			hold_workers(&hold, trial.pool, busy);
			/* A worker that has just found nothing to do may not count as free yet. */
			while ((size = call_roll(trial.pool, 0, 2, true)) < wanted)
				nap_microseconds(100);
			CHECK_EQ(size, wanted);
			release_workers(&hold);
		}
	}
}

static int call_roll_in_task(wpool_context *context, void *unused)
{
	(void)unused;
	wpool *pool = wpool_pool_of(context);
	wpool_group_cancel(wpool_group_of(context));
	while (call_roll(pool, 0, 2, true) < wpool_workers(pool))
		nap_microseconds(100);
	return 0;
}

Test(team, forms_around_a_task_even_a_cancelled_one)
{
	FOR_POOLS(trial, MOVING_POOLS)
		CHECK_EQ(run_task(trial.pool, call_roll_in_task, NULL), -ECANCELED);
}

static void team_in_loop(size_t index, unsigned participant, void *pool)
{
	(void)index, (void)participant;
	call_roll(pool, 3, 2, true);
}

static void nest_in_member(wpool_member *member, void *pool)
{
	call_roll(pool, 2, 2, true);
	wpool_team_barrier(member);
	wpool_apply(pool, 4, team_in_loop, pool);
	wpool_team_barrier(member);
	REQUIRE_EQ(wpool_invoke(pool, fib, 10), 55);
}

Test(team, nests_with_teams_loops_and_forks)
{
	FOR_POOLS(trial, ALL_POOLS) {
		await_asleep(trial.pool);
		CHECK_EQ(wpool_team(trial.pool, 4, nest_in_member, trial.pool),
			 trial.workers < 4 ? trial.workers : 4);
	}
}

Test(team, ends_beside_endless_tasks_which_then_go_on)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		struct load *load =
			load_start(trial.pool, LOAD_SERIAL_GROUPS, WPOOL_PRIORITY_NORMAL, 100000);
		for (int i = 0; i < 3; i++)
			CHECK(call_roll(trial.pool, 0, 2, true) <= 2);
		struct turn turn = load_measure_turn(load, trial.options.topology,
						     WPOOL_PRIORITY_NORMAL, false);
		CHECK(turn.passed <= turn.most);
		load_stop(load);
	}
}

struct lateness {
	atomic_long arrived;
	long sleeps;
};

static void come_late_to_barrier(wpool_member *member, void *arg)
{
	struct lateness *lateness = arg;
	struct rusage before, after;
	if (member->rank == 0) {
		await_count(&lateness->arrived, 1);
		nap_microseconds(5000);
		wpool_team_barrier(member);
		return;
	}
	getrusage(RUSAGE_THREAD, &before);
	lateness->arrived = 1;
	wpool_team_barrier(member);
	getrusage(RUSAGE_THREAD, &after);
	lateness->sleeps = after.ru_nvcsw - before.ru_nvcsw;
}

Test(team, barrier_sleeps_for_a_late_member_and_does_not_poll)
{
	FOR_POOLS(trial, TWO_WORKERS) {
		struct lateness lateness = {0};
		/* A busy system may hold the early member up, so that it is not early after all. */
		for (int tries = 0; tries < 100 && lateness.sleeps == 0; tries++) {
			lateness.arrived = 0;
			await_asleep(trial.pool);
			CHECK_EQ(wpool_team(trial.pool, 2, come_late_to_barrier, &lateness), 2);
		}
		CHECK(lateness.sleeps > 0 && lateness.sleeps < 10);
	}
}
