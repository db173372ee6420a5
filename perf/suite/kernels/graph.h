/*
 * Task graphs, written down before the clock starts. A task runs after the latest earlier task that
 * wrote each datum that it reads or writes. No datum is written again once it has been read.
 */
#ifndef PERF_GRAPH_H
#define PERF_GRAPH_H

#include <stddef.h>
#include <stdint.h>

enum {
	MOST_READS = 4
};

typedef struct graph_task {
	uint32_t writes, read_count, reads[MOST_READS];
} graph_task;

typedef struct task_graph {
	graph_task *tasks; /* the caller frees them */
	size_t task_count, data_count;
	void (*run)(const graph_task *task);
} task_graph;

/* Room for the tasks, zeroed. Exits without memory. */
task_graph graph_make(size_t task_count, size_t data_count, void (*run)(const graph_task *task));

/* Each has side * side empty tasks, which tally 1. */
task_graph graph_wavefront(uint32_t side);
task_graph graph_chain(uint32_t side);
task_graph graph_random(uint32_t side);

#endif
