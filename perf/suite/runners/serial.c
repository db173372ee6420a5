/* The serial twins: each work on the calling thread, with no runtime at all. */
#include "fib.h"
#include "runtime.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* A call that the compiler cannot see through stands for a task. */
static void empty_task(size_t index)
{
	(void)index;
	tally_add(1);
}
static runtime_body *volatile const opaque_empty_task = empty_task;

static void spawn_empty(unsigned depth)
{
	opaque_empty_task(depth);
	if (depth > 0) {
		spawn_empty(depth - 1);
		spawn_empty(depth - 1);
	}
}

static uint64_t sum_leaves(uint64_t first, uint64_t count)
{
	uint64_t sum = 0;

	if (count == 1)
		return first;
	for (uint64_t i = 0; i < FAN_OUT; i++)
		sum += sum_leaves(first + i * (count / FAN_OUT), count / FAN_OUT);
	return sum;
}

static uint64_t fan_out(uint64_t leaves)
{
	return sum_leaves(0, leaves);
}

static void uts(const uts_node *node)
{
	tally_add(1);
	for (unsigned i = 0; i < node->children; i++) {
		uts_node child;

		uts_child(node, i, &child);
		uts(&child);
	}
}

static void fork_behind(unsigned short_task, unsigned long_task)
{
	burn_microseconds(long_task);
	for (int i = 0; i < SHORT_FORKS; i++)
		burn_microseconds(short_task);
}

static void loop(size_t count, runtime_body *body)
{
	for (size_t i = 0; i < count; i++)
		body(i);
}

static void submit_empty(size_t count)
{
	loop(count, opaque_empty_task);
}

static void drain(void)
{
}

/* The least that a queue can hold: a function and an argument for each task. */
static void backlog(size_t count)
{
	struct task {
		runtime_body *body;
		size_t index;
	} *queue = malloc(count * sizeof *queue);

	if (!queue)
		err(EXIT_FAILURE, "backlog");
	for (size_t i = 0; i < count; i++)
		queue[i] = (struct task){opaque_empty_task, i};
	for (size_t i = 0; i < count; i++)
		queue[i].body(queue[i].index);
	free(queue);
}

static void run_graph(const task_graph *graph)
{
	for (size_t i = 0; i < graph->task_count; i++)
		graph->run(&graph->tasks[i]);
}

static uint64_t pipeline(uint64_t tokens)
{
	submit_empty(3 * tokens);
	return tally_take() / 3;
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	*offered = (runtime){
		.fib = strcmp(setup->variant, "real-calls") == 0 ? fib_real_calls : fib_plain,
		.fan_out = fan_out,
		.spawn_empty = spawn_empty,
		.uts = uts,
		.queens = queens_serial,
		.sort = sort_serial,
		.fork_behind = fork_behind,
		.even_loop = loop,
		.uneven_loop = loop,
		.spawn_each = loop,
		.submit_empty = submit_empty,
		.submit_each = loop,
		.drain = drain,
		.backlog_submitted = backlog,
		.backlog_spawned = backlog,
		.backlog_waiting = backlog,
		.run_graph = run_graph,
		.pipeline = pipeline,
		.gzip_command = {"gzip"},
	};
}
