/* Taskflow's dependent_async. The variant "inside" builds the graph from a task. */
#include "runtime.h"

#include <cstring>
#include <optional>
#include <vector>

#include <taskflow/taskflow.hpp>

namespace
{

std::optional<tf::Executor> executor;

/* The silent form makes no std::future, and is the faster. */
void build(const task_graph *graph)
{
	std::vector<tf::AsyncTask> writers(graph->data_count), after;

	for (const graph_task *task = graph->tasks; task < graph->tasks + graph->task_count;
	     task++) {
		tf::AsyncTask &writer = writers[task->writes];

		for (uint32_t i = 0; i < task->read_count; i++)
			after.push_back(writers[task->reads[i]]);
		if (!writer.empty())
			after.push_back(std::move(writer));
		writer = executor->silent_dependent_async([=] { graph->run(task); }, after.begin(),
							  after.end());
		after.clear();
	}
}

void run_graph(const task_graph *graph)
{
	build(graph);
	executor->wait_for_all();
}

void run_graph_inside(const task_graph *graph)
{
	executor->silent_async([graph] { build(graph); });
	executor->wait_for_all();
}

} // namespace

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	executor.emplace(setup->workers);
	offered->run_graph =
		std::strcmp(setup->variant, "inside") == 0 ? run_graph_inside : run_graph;
	offered->close = [] { executor.reset(); };
}
