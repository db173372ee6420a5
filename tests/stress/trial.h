/*
 * A trial is one pool with random options, and a few client threads that use it at random. Trials
 * run one after another. A trial's seed fixes its choices, though not the order of its threads.
 */
#ifndef STRESS_TRIAL_H
#define STRESS_TRIAL_H

#include "common/random.h"

#include <workpool/workpool.h>

#include <pthread.h>
#include <stdatomic.h>

enum {
	MOST_WORKERS = 140 /* spares included; over two words of a bit mask */
};

struct trial {
	unsigned size_bits; /* a batch has up to 2 to this power tasks; other work is smaller */
	wpool *pool;
	wpool_options options;
	wpool *other_pool;         /* for loops that nest across two pools; may be NULL */
	wpool_group *shared_group; /* every client submits to it and waits on it; may be NULL */
	wpool_group_options shared_options;
	pthread_mutex_t staffing; /* held to resize, and to rely on the number of workers */
};

/* What has been checked in all trials. */
struct totals {
	_Atomic uint64_t tasks, futures, forks, iterations, items, tokens, meetings, deque_calls;
	_Atomic uint64_t teams, turns, churns;
};

extern struct trial trial;
extern struct totals totals;

void run_trial(uint64_t seed, unsigned size_bits);

/* Calls fn on `count` new threads, each with its own random stream, and joins them. */
void run_threads(unsigned count, void (*fn)(void *arg, uint64_t *random), void *arg,
		 uint64_t *random);

/* Whether an outside caller of a loop can do without the workers. */
static inline bool pool_takes_guests(void)
{
	return trial.options.topology != WPOOL_STATIC && !trial.options.no_guests;
}

/* Relaxed, so that counting orders nothing which the library should. Returns the new total. */
static inline uint64_t add_to(_Atomic uint64_t *total, uint64_t amount)
{
	return atomic_fetch_add_explicit(total, amount, memory_order_relaxed) + amount;
}

static inline uint64_t read_count(const _Atomic uint64_t *total)
{
	return atomic_load_explicit(total, memory_order_relaxed);
}

static inline bool one_in(uint64_t *random, uint64_t odds)
{
	return random_below(random, odds) == 0;
}

/* From 1 to 2^bits, with each order of magnitude as likely as another. */
static inline uint32_t random_size(uint64_t *random, unsigned bits)
{
	uint64_t bound = UINT64_C(1) << random_below(random, bits + 1);
	return 1 + (uint32_t)random_below(random, bound);
}

static inline wpool_priority random_priority(uint64_t *random)
{
	return (wpool_priority)((int)random_below(random, 3) - 1);
}

static inline wpool_group_options random_group_options(uint64_t *random)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = one_in(random, 4) ? random_size(random, 6) : 0;
	options.priority = one_in(random, 2) ? WPOOL_PRIORITY_NORMAL : random_priority(random);
	options.max_running = one_in(random, 4) ? random_size(random, 2) : 0;
	options.joinable = one_in(random, 6);
	return options;
}

/* From nothing to a millisecond. */
static inline int64_t random_task_ns(uint64_t *random)
{
	return one_in(random, 6) ? 1000000 : random_size(random, 20) - INT64_C(1);
}

#endif
