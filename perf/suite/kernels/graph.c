#include "graph.h"

#include "burn.h"
#include "tally.h"

#include <err.h>
#include <stdlib.h>

task_graph graph_make(size_t task_count, size_t data_count, void (*run)(const graph_task *task))
{
	task_graph graph = {calloc(task_count, sizeof(graph_task)), task_count, data_count, run};

	if (!graph.tasks)
		err(EXIT_FAILURE, "graph");
	return graph;
}

static void empty_task(const graph_task *task)
{
	(void)task;
	tally_add(1);
}

task_graph graph_wavefront(uint32_t side)
{
	task_graph graph = graph_make((size_t)side * side, (size_t)side * side, empty_task);

	for (uint32_t row = 0, i = 0; row < side; row++)
		for (uint32_t column = 0; column < side; column++, i++) {
			graph_task *task = &graph.tasks[i];

			task->writes = i;
			if (row > 0)
				task->reads[task->read_count++] = i - side;
			if (column > 0)
				task->reads[task->read_count++] = i - 1;
		}
	return graph;
}

task_graph graph_chain(uint32_t side)
{
	return graph_make((size_t)side * side, 1, empty_task);
}

task_graph graph_random(uint32_t side)
{
	task_graph graph = graph_make((size_t)side * side, (size_t)side * side, empty_task);
	uint64_t random = 1;

	for (uint32_t i = 0; i < graph.task_count; i++) {
		graph_task *task = &graph.tasks[i];
		uint32_t earlier = i;

		task->writes = i;
		random = burn_steps(random, 1);
		for (uint64_t left = 1 + (random >> 32) % MOST_READS; left > 0; left--) {
			random = burn_steps(random, 1);
			uint32_t gap = 1 + (uint32_t)(random >> 32) % side;

			if (gap <= earlier)
				task->reads[task->read_count++] = earlier -= gap;
		}
	}
	return graph;
}
