/* Engines: which thread gives a process its turn. One thread at a time may use an engine. */
#ifndef ELECT_ENGINE_H
#define ELECT_ENGINE_H

#include <stddef.h>
#include <stdint.h>
#include <workpool/workpool.h>

enum {
	/* A thread takes two of the 65,530 memory mappings that Linux allows by default. */
	MAX_THREADS = 30000,
	THREAD_STACK_SIZE = 256 * 1024
};

/* A run that goes by a clock. */
struct schedule {
	void *run;
	/* Close the round, and list who is due in the next. Runs alone; 0 ends the run. */
	size_t (*advance)(void *run, const uint32_t **due);
	/* The turns of one round may overlap. */
	void (*take_turn)(void *run, uint32_t position);
};

struct engine {
	wpool *pool;
	/* Follow a schedule to its end. Blocks; fails the program if memory runs out. */
	void (*drive)(const struct engine *engine, const struct schedule *schedule);
};

/* A thread to a process: process i is worker i of a static pool, which must have that many. */
void drive_on_threads(const struct engine *engine, const struct schedule *schedule);

/* Many processes to a worker, on any pool. */
void drive_on_pool(const struct engine *engine, const struct schedule *schedule);

/* Ready this program, and the options of a pool, for a thread to each of n processes. */
void engine_prepare_threads(wpool_options *options, uint32_t n);

/* Address a task to a worker. Any thread; fails the program if memory runs out. */
void engine_address(wpool_group *group, uint32_t worker, wpool_task_fn *task, void *arg);

#endif
