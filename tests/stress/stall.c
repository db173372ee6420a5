#include "stall.h"

#include "os/clock.h"
#include "os/racy.h"
#include "trial.h"

#include <sched.h>

enum {
	MOST_POINTS = 32
};

static uint64_t plan_seed;
static uint32_t rarity[MOST_POINTS]; /* 0: never */
static _Atomic uint64_t streams, stalls;

static _Thread_local struct {
	uint64_t plan_seed, random;
	uint64_t visits_left[MOST_POINTS], stalls[MOST_POINTS];
} own;

void plan_stalls(uint64_t seed)
{
	plan_seed = random_next(&seed) | 1;
	atomic_store(&streams, 0);
	/* Stalling everywhere only slows all threads alike, so most plans pick a few points. */
	uint64_t odds = random_size(&seed, 3);
	for (int point = 0; point < MOST_POINTS; point++)
		rarity[point] = one_in(&seed, odds) ? random_size(&seed, 5) : 0;
}

static void follow_plan(void)
{
	if (own.plan_seed == plan_seed)
		return;
	uint64_t stream = atomic_fetch_add_explicit(&streams, 1, memory_order_relaxed);
	own = (__typeof__(own)){plan_seed, random_stream(plan_seed, stream), {0}, {0}};
	for (int point = 0; point < MOST_POINTS; point++)
		own.visits_left[point] = random_below(&own.random, rarity[point] + 1);
}

uint64_t thread_random(void)
{
	follow_plan();
	return random_next(&own.random);
}

void stall(uint64_t *random)
{
	int64_t length = random_size(random, 17);
	if (one_in(random, 8)) {
		sched_yield();
	} else if (one_in(random, 3)) {
		struct timespec nap = wp_timespec(length);
		nanosleep(&nap, NULL);
	} else {
		for (int64_t end = wp_now() + length / 2; wp_now() < end;)
			continue;
	}
}

/* Each stall makes the next at that point rarer, or the hot points would take all the time. */
void wp_racy_point(enum wp_racy_point point)
{
	unsigned index = (unsigned)point % MOST_POINTS;
	if (rarity[index] == 0)
		return;
	follow_plan();
	if (own.visits_left[index]-- > 0)
		return;
	uint64_t earlier = own.stalls[index]++;
	own.visits_left[index] =
		random_below(&own.random, rarity[index] + earlier * earlier * earlier / 16);
	add_to(&stalls, 1);
	stall(&own.random);
}

uint64_t stalls_at_racy_points(void)
{
	return atomic_load(&stalls);
}
