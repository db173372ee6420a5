/*
 * What a runtime must offer to be measured. Each is linked into a *runner* of its own, a program
 * that carries out one trial, so that no runtime ever meets another's threads.
 */
#ifndef PERF_RUNTIME_H
#define PERF_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "../kernels/burn.h"
#include "../kernels/graph.h"
#include "../kernels/queens.h"
#include "../kernels/sort.h"
#include "../kernels/tally.h"
#include "../kernels/uts.h"

enum {
	SHORT_FORKS = 10,
	FAN_OUT = 10,
	PIPELINE_SLOTS = 16
};

typedef struct runtime_setup {
	unsigned workers;    /* threads that run tasks, the caller included if it runs any */
	bool fed;            /* the caller only submits, so it is not one of the workers */
	const char *variant; /* a topology, or another way to write the work; may be empty */
	unsigned spares;     /* tasks that may be blocked at once */
	bool counted;        /* allocations() will be asked */
	bool tracing;
} runtime_setup;

typedef void runtime_body(size_t index);

/* Calls return when their work is done, unless they say otherwise. NULL: not offered. */
typedef struct runtime {
	uint64_t (*fib)(unsigned n);
	/* The sum of the leaves' numbers, from 0, in a tree whose nodes have FAN_OUT children. */
	uint64_t (*fan_out)(uint64_t leaves);
	/* These tally 1 for each task, node or solution. */
	void (*spawn_empty)(unsigned depth); /* a binary tree with 2^depth leaves */
	void (*uts)(const uts_node *root);
	void (*queens)(const queens_board *board);

	void (*sort)(sort_span span);
	/* Fork SHORT_FORKS short tasks, do the long one, then join. Lengths are in microseconds. */
	void (*fork_behind)(unsigned short_task, unsigned long_task);
	void (*even_loop)(size_t count, runtime_body *body);
	void (*uneven_loop)(size_t count, runtime_body *body);
	/* That many even loops, by threads that stay together and meet at a barrier after each. */
	void (*team_steps)(size_t steps, size_t count, runtime_body *body);
	/* A binary tree of `count` spawned tasks, each of which calls the body. */
	void (*spawn_each)(size_t count, runtime_body *body);

	/* These submit from outside and return at once; drain() waits. */
	void (*submit_empty)(size_t count);
	void (*submit_each)(size_t count, runtime_body *body);
	void (*drain)(void);

	/* Queue `count` empty tasks while none can start, then let them all run. */
	void (*backlog_submitted)(size_t count);
	void (*backlog_spawned)(size_t count);
	void (*backlog_waiting)(size_t count); /* as futures, which wait for one promise */

	void (*run_graph)(const task_graph *graph); /* build, run and free it */
	/* Three empty stages, the second parallel. Returns how many tokens ended in order. */
	uint64_t (*pipeline)(uint64_t tokens);
	uint64_t (*allocations)(void);

	/* Submit a task that calls block() until that returns false. drain() does not wait for it.
	 */
	void (*submit_blocking)(bool (*block)(void));
	void (*drain_blocking)(void);

	const char *gzip_command[3];

	void (*prepare)(void); /* untimed, before each repeat */
	void (*close)(void);
} runtime;

/* Start the runtime and fill in what it offers. This and all the calls above exit on failure. */
void runtime_open(const runtime_setup *setup, runtime *offered);

#ifdef __cplusplus
}
#endif

#endif
