/*
 * A meeting is as many tasks or forks as there are workers, or fewer, each of which blocks until
 * all have started. If one is stranded behind a blocked worker or a sleeping one, it never ends.
 * Workers that wait in a join above the meeting must come too, and so must a guest, and spares if
 * the others block in a region.
 */
#include "activities.h"
#include "host.h"
#include "stall.h"
#include "verdict.h"

struct meeting {
	pthread_barrier_t all_started;
	unsigned size;
	bool in_regions;
	uint64_t seed;
};

static int attend(wpool_context *context, void *arg)
{
	(void)context;
	struct meeting *meeting = arg;
	if (meeting->in_regions)
		wpool_blocking_begin();
	pthread_barrier_wait(&meeting->all_started);
	if (meeting->in_regions)
		wpool_blocking_end();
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
	options.priority = random_priority(random);
	options.joinable = one_in(random, 4);
	options.max_running = one_in(random, 4) ? meeting->size : 0;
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

static int succeed(wpool_context *context, void *unused)
{
	(void)context;
	(void)unused;
	return 0;
}

/* All become ready at once: when a promise is completed, or when the task after it ends. */
static void meet_as_futures(struct meeting *meeting, uint64_t *random)
{
	wpool_group *group;
	wpool_future *promise, *first;
	expect(wpool_group_create(&group, trial.pool, NULL) == 0);
	expect(wpool_promise_create(&promise, group) == 0);
	expect(wpool_async(&first, group, succeed, NULL, &promise, 1) == 0);
	wpool_future *before = one_in(random, 2) ? promise : first;
	for (unsigned i = 0; i < meeting->size; i++)
		expect(wpool_async(NULL, group, attend, meeting, &before, 1) == 0);
	stall(random);
	expect(wpool_promise_complete(promise, 0) == 0);
	wpool_future_release(promise);
	wpool_future_release(first);
	expect(wpool_group_wait(group) == 0);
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

/* One of a chain of forks. Each is stolen before its join, so all their owners wait in joins. */
struct link {
	struct party *party;
	unsigned links_below;
	pthread_barrier_t *stolen;
};

static uintptr_t extend_chain(wpool_cursor *at, uintptr_t arg)
{
	const struct link *link = (const struct link *)arg;
	uint64_t random = link->party->seed + link->links_below;
	if (link->stolen)
		pthread_barrier_wait(link->stolen);
	if (one_in(&random, 2))
		stall(&random);
	if (link->links_below == 0)
		return fork_others_and_attend(at, (uintptr_t)link->party);
	pthread_barrier_t stolen;
	expect(pthread_barrier_init(&stolen, NULL, 2) == 0);
	struct link next = {link->party, link->links_below - 1, &stolen};
	wpool_fork(at, extend_chain, (uintptr_t)&next);
	pthread_barrier_wait(&stolen);
	expect(wpool_join(at, NULL));
	pthread_barrier_destroy(&stolen);
	return 0;
}

static void meet_as_forks(struct meeting *meeting, bool as_guest, unsigned threads,
			  uint64_t *random)
{
	struct party everyone = {meeting, meeting->size, meeting->seed};
	struct link top = {&everyone, 0, NULL};
	if (threads > 1 && one_in(random, 2))
		top.links_below = 1 + (unsigned)random_below(random, threads + 2);
	if (as_guest)
		wpool_invoke(trial.pool, extend_chain, (uintptr_t)&top);
	else
		expect(wpool_run(trial.pool, extend_chain, (uintptr_t)&top, NULL) == 0);
}

void hold_meeting(uint64_t *random)
{
	/* Nothing moves on a static pool, and without memory a fork is not offered. */
	if (trial.options.topology == WPOOL_STATIC || host_is_failing())
		return;
	pthread_mutex_lock(&trial.staffing);
	/* A fork that is private when the barrier first fails stays with its owner, who blocks
	 * here. */
	bool as_forks = one_in(random, 2) && !host_withdraws_barrier();
	bool as_guest = as_forks && pool_takes_guests() && one_in(random, 2);
	struct meeting meeting = {.in_regions = one_in(random, 2), .seed = random_next(random)};
	unsigned threads = wpool_workers(trial.pool) + as_guest;
	unsigned most = threads + (meeting.in_regions ? trial.options.spare_workers : 0);
	meeting.size = one_in(random, 2) ? most : 1 + (unsigned)random_below(random, most);
	expect(pthread_barrier_init(&meeting.all_started, NULL, meeting.size) == 0);
	if (as_forks)
		meet_as_forks(&meeting, as_guest, threads, random);
	else if (one_in(random, 3))
		meet_as_futures(&meeting, random);
	else
		meet_as_tasks(&meeting, random);
	pthread_barrier_destroy(&meeting.all_started);
	pthread_mutex_unlock(&trial.staffing);
	add_to(&totals.meetings, 1);
}
