#include "history.h"

#include "stall.h"
#include "trial.h"
#include "verdict.h"

struct recording {
	wpool_deque *deque;
	_Atomic uint32_t clock;
	_Atomic bool owner_done;
	pthread_barrier_t start;
};

struct actor {
	struct recording *recording;
	struct thread_log *log;
	uint64_t random;
	pthread_t thread;
};

static void make_call(struct actor *actor, enum call_kind kind, uint32_t item)
{
	struct recording *recording = actor->recording;
	void *pointer = (void *)(uintptr_t)item;
	uint32_t began = atomic_fetch_add(&recording->clock, 1);
	if (kind == PUSH)
		expect(wpool_deque_push(recording->deque, pointer) == 0);
	else if (kind == POP)
		pointer = wpool_deque_pop(recording->deque);
	else if (wpool_deque_steal(recording->deque, &pointer) == WPOOL_LOST_RACE)
		kind = LOST_RACE;
	uint32_t ended = atomic_fetch_add(&recording->clock, 1);
	actor->log->calls[actor->log->count++] =
		(struct call){kind, (uint32_t)(uintptr_t)pointer, began, ended};
}

static bool has_room(const struct actor *actor)
{
	return actor->log->count < HISTORY_MOST_CALLS;
}

static void *steal(void *arg)
{
	struct actor *thief = arg;
	pthread_barrier_wait(&thief->recording->start);
	while (has_room(thief) && !atomic_load(&thief->recording->owner_done)) {
		make_call(thief, STEAL, 0);
		/* Or its log would fill with empty answers while the owner is descheduled. */
		if (!thief->log->calls[thief->log->count - 1].item && one_in(&thief->random, 16))
			stall(&thief->random);
	}
	return NULL;
}

/* Short bursts fight over the last item; long ones make the ring grow and shrink. */
static void own(struct actor *owner)
{
	uint64_t *random = &owner->random;
	pthread_barrier_wait(&owner->recording->start);
	for (uint32_t item = 0; has_room(owner);) {
		uint32_t burst = random_size(random, one_in(random, 8) ? 9 : 1);
		for (uint32_t i = 0; i < burst && has_room(owner); i++)
			make_call(owner, PUSH, ++item);
		if (one_in(random, 8))
			stall(random);
		for (uint32_t i = one_in(random, 4); i < burst && has_room(owner); i++)
			make_call(owner, POP, 0);
		if (one_in(random, 64))
			wpool_deque_reclaim(owner->recording->deque);
	}
	atomic_store(&owner->recording->owner_done, true);
}

struct history *history_record(uint64_t seed)
{
	struct history *history = zeroed(1, sizeof *history);
	struct recording recording = {0};
	struct actor actors[HISTORY_THREADS];
	unsigned count = 2 + (unsigned)random_below(&seed, HISTORY_THREADS - 1);
	expect(wpool_deque_create(&recording.deque) == 0);
	expect(pthread_barrier_init(&recording.start, NULL, count) == 0);
	for (unsigned i = 0; i < count; i++) {
		actors[i] = (struct actor){.recording = &recording,
					   .log = &history->threads[i],
					   .random = random_next(&seed)};
		if (i > 0)
			expect(pthread_create(&actors[i].thread, NULL, steal, &actors[i]) == 0);
	}
	own(&actors[0]);
	for (unsigned i = 1; i < count; i++)
		pthread_join(actors[i].thread, NULL);
	pthread_barrier_destroy(&recording.start);
	wpool_deque_destroy(recording.deque);
	return history;
}
