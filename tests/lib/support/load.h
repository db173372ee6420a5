/* Work that never runs out, and a count of how much of it gets ahead of a submitted task. */
#ifndef TESTS_LOAD_H
#define TESTS_LOAD_H

#include <workpool/workpool.h>

/* Each worker gets a strand of the load, in which every task makes the next. */
enum load_kind {
	LOAD_SPAWNS,
	LOAD_FUTURES, /* that are ready at once */
	LOAD_CHAINS,  /* of futures */
	LOAD_WORKLIST,
	LOAD_ADDRESSED,
	LOAD_SUBMITS,
	LOAD_SERIAL_GROUPS,
	LOAD_JOINABLE_GROUPS,
	/* Worker 0 calls these and gives no turns, so they need a second worker that can help. */
	LOAD_PIPELINE,
	LOAD_LOOP,
	LOAD_KINDS
};

struct load;

/* Younger tasks that a worker began before the submitted one started, and how many it may. */
struct turn {
	long passed, most;
};

const char *load_name(enum load_kind kind);

/* The pool must have no other work. Returns once the load runs. */
struct load *load_start(wpool *pool, enum load_kind kind, wpool_priority priority, int64_t task_ns);

/*
 * Submits a task, which must be low or as urgent as the load, and waits for it. That of a serial
 * group waits in another kind of queue.
 */
struct turn load_measure_turn(struct load *load, wpool_topology topology, wpool_priority priority,
			      bool is_serial);

/* Waits until a worker other than worker 0 has begun more of the load. */
void load_await_helper(struct load *load);

void load_stop(struct load *load);

/* Spins through a short time, and sleeps through a long one to spare the CPUs. */
void take_time(int64_t nanoseconds);

#endif
