/*
 * A meeting is as many tasks or forks as there are workers, or fewer, each of which blocks until
 * all have started. If one is stranded behind a blocked worker or a sleeping one, it never ends.
 */
#include "activities.h"
#include "host.h"
#include "stall.h"
#include "verdict.h"

struct meeting {
	pthread_barrier_t all_started;
	unsigned size;
	uint64_t seed;
};

static int attend(wpool_context *context, void *arg)
{
	(void)context;
	pthread_barrier_wait(&((struct meeting *)arg)->all_started);
	return 0;
}

static int spawn_others_and_attend(wpool_context *context, void *arg)
{
	struct meeting *meeting = arg;
	uint64_t random = meeting->seed;
	for (unsigned i = 1; i < meeting->size; i++) {
		if (one_in(&random, 2))
			stall(&random);
		expect(wpool_spawn(context, attend, meeting) == 0);
	}
	return attend(context, meeting);
}

static void meet_as_tasks(struct meeting *meeting, uint64_t *random)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.priority = (wpool_priority)((int)random_below(random, 3) - 1);
	wpool_group *group;
	expect(wpool_group_create(&group, trial.pool, &options) == 0);
	bool spawned = one_in(random, 2);
	for (unsigned i = 0; i < (spawned ? 1 : meeting->size); i++) {
		if (one_in(random, 2))
			stall(random);
		expect(wpool_submit(group, spawned ? spawn_others_and_attend : attend, meeting) ==
		       0);
	}
	expect(wpool_group_destroy(group) == 0);
}

struct party {
	struct meeting *meeting;
	unsigned size;
	uint64_t seed;
};

static uintptr_t do_nothing(wpool_cursor *at, uintptr_t arg)
{
	(void)at;
	return arg;
}

static uintptr_t fork_others_and_attend(wpool_cursor *at, uintptr_t arg)
{
	const struct party *party = (const struct party *)arg;
	if (party->size == 1)
		return (uintptr_t)attend(NULL, party->meeting);
	uint64_t random = party->seed;
	uintptr_t unused;
	/* An earlier fork answers any request, so that the next can stay private. */
	if (one_in(&random, 2)) {
		wpool_fork(at, do_nothing, 0);
		wpool_join(at, &unused);
	}
	if (one_in(&random, 2))
		stall(&random);
	unsigned given = 1 + (unsigned)random_below(&random, party->size - 1);
	struct party forked = {party->meeting, given, random_next(&random)};
	struct party kept = {party->meeting, party->size - given, random_next(&random)};
	fork_others_and_attend(wpool_fork(at, fork_others_and_attend, (uintptr_t)&forked),
			       (uintptr_t)&kept);
	expect(wpool_join(at, &unused));
	return 0;
}

void hold_meeting(uint64_t *random)
{
	/* Nothing moves on a static pool, and without memory a fork is not offered. */
	if (trial.options.topology == WPOOL_STATIC || host_is_failing())
		return;
	pthread_mutex_lock(&trial.staffing);
	unsigned workers = wpool_workers(trial.pool);
	struct meeting meeting = {
		.size = one_in(random, 2) ? workers : 1 + (unsigned)random_below(random, workers),
		.seed = random_next(random),
	};
	expect(pthread_barrier_init(&meeting.all_started, NULL, meeting.size) == 0);
	struct party everyone = {&meeting, meeting.size, meeting.seed};
	if (one_in(random, 2))
		meet_as_tasks(&meeting, random);
	else
		expect(wpool_run(trial.pool, fork_others_and_attend, (uintptr_t)&everyone, NULL) ==
		       0);
	pthread_barrier_destroy(&meeting.all_started);
	pthread_mutex_unlock(&trial.staffing);
	add_to(&totals.meetings, 1);
}
