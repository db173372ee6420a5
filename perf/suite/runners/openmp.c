/* OpenMP: gcc compiles this for libgomp, and clang for libomp. */
#include "runtime.h"

#include <err.h>
#include <stdlib.h>

static int threads;

static uint64_t fib_task(unsigned n)
{
	uint64_t a, b;

	if (n < 2)
		return n;
#pragma omp task shared(a)
	a = fib_task(n - 1);
	b = fib_task(n - 2);
#pragma omp taskwait
	return a + b;
}

static uint64_t fib(unsigned n)
{
	uint64_t result = 0;

#pragma omp parallel num_threads(threads)
#pragma omp single
	result = fib_task(n);
	return result;
}

static void spawn_task(unsigned depth)
{
	tally_add(1);
	for (int i = 0; depth > 0 && i < 2; i++) {
#pragma omp task
		spawn_task(depth - 1);
	}
}

static void spawn_empty(unsigned depth)
{
#pragma omp parallel num_threads(threads)
#pragma omp single
	spawn_task(depth);
}

/*
 * From here on tasks own their inputs, so the region's end is the only wait. That is much faster,
 * in libgomp above all, than a taskwait in each parent.
 */
static void uts_visit(uts_node node);

static void uts_visit_child(const uts_node *parent, unsigned index)
{
	uts_node child;

	uts_child(parent, index, &child);
	uts_visit(child);
}

static void uts_visit(uts_node node)
{
	tally_add(1);
	for (unsigned i = 1; i < node.children; i++) {
#pragma omp task
		uts_visit_child(&node, i);
	}
	if (node.children)
		uts_visit_child(&node, 0);
}

static void uts(const uts_node *root)
{
#pragma omp parallel num_threads(threads)
#pragma omp single
	uts_visit(*root);
}

static void queens_task(queens_board board)
{
	if (!board.task_rows) {
		queens_serial(&board);
		return;
	}
	for (uint32_t squares = queens_safe(&board); squares; squares &= squares - 1) {
		queens_board next = queens_place(&board, squares);

		if (squares & (squares - 1)) {
#pragma omp task
			queens_task(next);
		} else {
			queens_task(next);
		}
	}
}

static void queens(const queens_board *board)
{
#pragma omp parallel num_threads(threads)
#pragma omp single
	queens_task(*board);
}

static void sort_task(sort_span span)
{
	sort_span low, high;

	if (span.count <= SORT_CUTOFF) {
		sort_serial(span);
		return;
	}
	sort_partition(span, &low, &high);
#pragma omp task
	sort_task(high);
	sort_task(low);
}

static void sort(sort_span span)
{
#pragma omp parallel num_threads(threads)
#pragma omp single
	sort_task(span);
}

static void fork_behind(unsigned short_task, unsigned long_task)
{
#pragma omp parallel num_threads(threads)
#pragma omp single
	{
		for (int i = 0; i < SHORT_FORKS; i++) {
#pragma omp task
			burn_microseconds(short_task);
		}
		burn_microseconds(long_task);
	}
}

static void even_loop(size_t count, runtime_body *body)
{
#pragma omp parallel for num_threads(threads) schedule(static)
	for (size_t i = 0; i < count; i++)
		body(i);
}

static void team_steps(size_t steps, size_t count, runtime_body *body)
{
#pragma omp parallel num_threads(threads)
	for (size_t step = 0; step < steps; step++) {
#pragma omp for schedule(static)
		for (size_t i = 0; i < count; i++)
			body(i);
	}
}

static void uneven_loop(size_t count, runtime_body *body)
{
#pragma omp parallel for num_threads(threads) schedule(dynamic, 16)
	for (size_t i = 0; i < count; i++)
		body(i);
}

static void run_graph(const task_graph *graph)
{
	char *data = malloc(graph->data_count); /* only their addresses matter */

	if (!data)
		err(EXIT_FAILURE, "graph");
#pragma omp parallel num_threads(threads)
#pragma omp single
	for (size_t i = 0; i < graph->task_count; i++) {
		const graph_task *task = &graph->tasks[i];

		/* clang-format off */
#pragma omp task depend(iterator(uint32_t k = 0 : task->read_count), in : data[task->reads[k]]) \
	depend(inout : data[task->writes])
		/* clang-format on */
		graph->run(task);
	}
	free(data);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	threads = (int)setup->workers;
	*offered = (runtime){
		.fib = fib,
		.spawn_empty = spawn_empty,
		.uts = uts,
		.queens = queens,
		.sort = sort,
		.fork_behind = fork_behind,
		.even_loop = even_loop,
		.team_steps = team_steps,
		.uneven_loop = uneven_loop,
		.run_graph = run_graph,
	};
}
