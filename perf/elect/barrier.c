/*
 * It runs the same algorithm and the same network as the real engines. The last thread to end its
 * turn prepares the next round, so one barrier a round is enough.
 */
#include "barrier.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "common/alloc.h"

struct member {
	struct team *team;
	pthread_t thread;
	bool due;
};

struct team {
	const struct schedule *schedule;
	struct member *members;
	uint32_t size;
	pthread_barrier_t barrier;
	atomic_uint arrived;
	bool over;
};

static void prepare_round(struct team *team)
{
	const uint32_t *due;
	size_t count = team->schedule->advance(team->schedule->run, &due);

	for (size_t i = 0; i < count; i++)
		team->members[due[i]].due = true;
	team->over = count == 0;
	atomic_store_explicit(&team->arrived, 0, memory_order_relaxed); /* the barrier follows */
}

static void *play(void *arg)
{
	struct member *member = arg;
	struct team *team = member->team;

	do {
		if (member->due)
			team->schedule->take_turn(team->schedule->run,
						  (uint32_t)(member - team->members));
		member->due = false;
		/* Pairs with itself in the other threads, so that the last sees what they wrote. */
		if (atomic_fetch_add_explicit(&team->arrived, 1, memory_order_acq_rel) ==
		    team->size - 1)
			prepare_round(team);
		pthread_barrier_wait(&team->barrier);
	} while (!team->over);
	return NULL;
}

static void drive(const struct engine *engine, const struct schedule *schedule)
{
	uint32_t n = ((const struct barrier_engine *)engine)->threads;
	struct team team = {schedule, xcalloc(n, sizeof(struct member)), .size = n};
	pthread_attr_t attributes;

	must(-pthread_barrier_init(&team.barrier, NULL, n), "make a barrier");
	must(-pthread_attr_init(&attributes), "describe a thread");
	must(-pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE), "size a stack");
	for (struct member *member = team.members; member < team.members + n; member++) {
		member->team = &team;
		must(-pthread_create(&member->thread, &attributes, play, member), "start a thread");
	}
	for (uint32_t v = 0; v < n; v++)
		pthread_join(team.members[v].thread, NULL);
	pthread_attr_destroy(&attributes);
	pthread_barrier_destroy(&team.barrier);
	free(team.members);
}

struct barrier_engine barrier_engine(uint32_t n)
{
	return (struct barrier_engine){{.drive = drive}, n};
}
