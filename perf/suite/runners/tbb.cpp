/* oneTBB. Where its manual has two ways to write a work, a variant selects the second. */
#include "runtime.h"

#include <cstring>
#include <deque>
#include <optional>
#include <vector>

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

namespace
{

std::optional<tbb::global_control> thread_limit;
std::optional<tbb::task_arena> arena;
std::optional<tbb::task_group> group;
std::optional<tbb::task_group_context> context;

/*
 * The fastest fork and join that oneTBB has. parallel_invoke keeps its tasks on the stack, unlike a
 * task_group, and sharing one context saves the 40% that making one for each call would take.
 */
template <typename Forked, typename Here> void both(const Forked &forked, const Here &here)
{
	tbb::parallel_invoke(forked, here, *context);
}

uint64_t fib(unsigned n)
{
	uint64_t a = 0, b = 0;

	if (n < 2)
		return n;
	both([&] { a = fib(n - 1); }, [&] { b = fib(n - 2); });
	return a + b;
}

void spawn_into_group(unsigned depth)
{
	tally_add(1);
	for (int i = 0; depth > 0 && i < 2; i++)
		group->run([depth] { spawn_into_group(depth - 1); });
}

void spawn_empty(unsigned depth)
{
	group->run_and_wait([depth] { spawn_into_group(depth); });
}

/* Each task waits for its own children, so that threads share no counter. */
void spawn_nested(unsigned depth)
{
	tally_add(1);
	if (depth == 0)
		return;
	tbb::task_group children;
	for (int i = 0; i < 2; i++)
		children.run([depth] { spawn_nested(depth - 1); });
	children.wait();
}

void uts(const uts_node *node);

void uts_children(const uts_node *parent, unsigned first, unsigned count)
{
	if (count == 1) {
		uts_node child;
		uts_child(parent, first, &child);
		uts(&child);
		return;
	}
	unsigned half = count / 2;
	both([=] { uts_children(parent, first + half, count - half); },
	     [=] { uts_children(parent, first, half); });
}

void uts(const uts_node *node)
{
	tally_add(1);
	if (node->children)
		uts_children(node, 0, node->children);
}

void queens(const queens_board *board);

void queens_try(const queens_board *board, uint32_t squares)
{
	queens_board next = queens_place(board, squares);
	uint32_t others = squares & (squares - 1);

	if (others)
		both([=] { queens_try(board, others); }, [&] { queens(&next); });
	else
		queens(&next);
}

void queens(const queens_board *board)
{
	if (!board->task_rows)
		queens_serial(board);
	else if (uint32_t squares = queens_safe(board))
		queens_try(board, squares);
}

void sort(sort_span span)
{
	sort_span low, high;

	if (span.count <= SORT_CUTOFF) {
		sort_serial(span);
		return;
	}
	sort_partition(span, &low, &high);
	both([&] { sort(high); }, [&] { sort(low); });
}

void fork_behind(unsigned short_task, unsigned long_task)
{
	for (int i = 0; i < SHORT_FORKS; i++)
		group->run([=] { burn_microseconds(short_task); });
	group->run_and_wait([=] { burn_microseconds(long_task); });
}

void even_loop(size_t count, runtime_body *body)
{
	tbb::parallel_for(size_t{0}, count, body, tbb::static_partitioner(), *context);
}

void uneven_loop(size_t count, runtime_body *body)
{
	tbb::parallel_for(size_t{0}, count, body, *context);
}

void enqueue_empty(size_t count)
{
	for (size_t i = 0; i < count; i++)
		arena->enqueue(group->defer([] { tally_add(1); }));
}

/* The submitter joins the arena, fills a deque of its own there, and later helps to empty it. */
void run_empty(size_t count)
{
	arena->execute([count] {
		for (size_t i = 0; i < count; i++)
			group->run([] { tally_add(1); });
	});
}

void enqueue_each(size_t count, runtime_body *body)
{
	for (size_t i = 0; i < count; i++)
		arena->enqueue(group->defer([=] { body(i); }));
}

void drain()
{
	arena->execute([] { group->wait(); });
}

using message = tbb::flow::continue_msg;
using plain_node = tbb::flow::continue_node<message>;
/* It runs inside its predecessor's call, so a long chain of these overflows the stack. */
using lightweight_node = tbb::flow::continue_node<message, tbb::flow::lightweight>;

template <typename Node> void run_graph(const task_graph *graph)
{
	tbb::flow::graph flow;
	std::deque<Node> nodes;
	std::vector<Node *> writers(graph->data_count), sources;

	for (const graph_task *task = graph->tasks; task < graph->tasks + graph->task_count;
	     task++) {
		Node &node = nodes.emplace_back(flow, [=](message) noexcept { graph->run(task); });

		for (uint32_t i = 0; i < task->read_count; i++)
			tbb::flow::make_edge(*writers[task->reads[i]], node);
		if (writers[task->writes])
			tbb::flow::make_edge(*writers[task->writes], node);
		else if (task->read_count == 0)
			sources.push_back(&node);
		writers[task->writes] = &node;
	}
	for (Node *source : sources)
		source->try_put(message());
	flow.wait_for_all();
}

uint64_t pipeline(uint64_t tokens)
{
	alignas(128) uint64_t sent = 0;
	alignas(128) uint64_t in_order = 0;
	auto first = [&sent, tokens](tbb::flow_control &control) {
		if (sent == tokens)
			control.stop();
		return sent++;
	};
	auto middle = [](uint64_t number) { return number; };
	auto last = [&in_order](uint64_t number) { in_order += number == in_order; };

	tbb::parallel_pipeline(
		PIPELINE_SLOTS,
		tbb::make_filter<void, uint64_t>(tbb::filter_mode::serial_in_order, first) &
			tbb::make_filter<uint64_t, uint64_t>(tbb::filter_mode::parallel, middle) &
			tbb::make_filter<uint64_t, void>(tbb::filter_mode::serial_in_order, last));
	return in_order;
}

void stop()
{
	context.reset();
	group.reset();
	arena.reset();
	thread_limit.reset();
}

template <auto function, typename... Arguments> auto in_arena(Arguments... arguments)
{
	return arena->execute([&] { return function(arguments...); });
}

} // namespace

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	auto variant = [setup](const char *name) { return std::strcmp(setup->variant, name) == 0; };
	/* Both counts include the calling thread, for which the arena reserves a slot. */
	unsigned threads = setup->workers + (setup->fed ? 1 : 0);

	thread_limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
	arena.emplace(static_cast<int>(threads));
	group.emplace();
	context.emplace();

	offered->fib = in_arena<fib>;
	offered->spawn_empty = in_arena<spawn_empty>;
	if (variant("nested"))
		offered->spawn_empty = in_arena<spawn_nested>;
	offered->uts = in_arena<uts>;
	offered->queens = in_arena<queens>;
	offered->sort = in_arena<sort>;
	offered->fork_behind = in_arena<fork_behind>;
	offered->even_loop = in_arena<even_loop>;
	offered->uneven_loop = in_arena<uneven_loop>;
	offered->submit_empty = variant("inside") ? run_empty : enqueue_empty;
	offered->submit_each = enqueue_each;
	offered->drain = drain;
	offered->run_graph = in_arena<run_graph<plain_node>>;
	if (variant("lightweight"))
		offered->run_graph = in_arena<run_graph<lightweight_node>>;
	offered->pipeline = in_arena<pipeline>;
	offered->close = stop;
}
