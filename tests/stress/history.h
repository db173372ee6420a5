/* Histories of the public deque: recording them, and checking that they are linearizable. */
#ifndef STRESS_HISTORY_H
#define STRESS_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum {
	HISTORY_THREADS = 4, /* the owner first */
	HISTORY_MOST_CALLS = 2000
};

enum call_kind {
	PUSH,
	POP,
	STEAL,
	LOST_RACE
};

/* The times come from one counter. Each item is pushed once; item 0 stands for "empty". */
struct call {
	enum call_kind kind;
	uint32_t item;
	uint32_t began, ended;
};

struct thread_log {
	unsigned count;
	struct call calls[HISTORY_MOST_CALLS];
};

struct history {
	struct thread_log threads[HISTORY_THREADS];
};

/* Runs an owner and thieves on a new deque, through growth and shrinking. The caller frees it. */
struct history *history_record(uint64_t seed);

/*
 * Whether the calls have an order which a sequential deque allows, and in which each comes after
 * those that ended before it began. A lost race must overlap a call that took an item.
 */
bool history_is_linearizable(const struct history *history);

#endif
