/* Works whose figure is the time that they take. */
#include "works.h"

#include <string.h>

static void stop_per_item(perf_trial *trial, uint64_t items)
{
	perf_stop(trial);
	trial->value /= (double)items;
}

static void fib(const runtime *on, work_input input, perf_trial *trial)
{
	uint64_t current = 0, next = 1;

	for (uint64_t i = 0; i < input.size; i++) {
		next += current;
		current = next - current;
	}
	OFFERED(on->fib);
	perf_start(trial);
	trial->answer = on->fib((unsigned)input.size);
	/* fib(n) forks fib(n + 1) - 1 times. */
	stop_per_item(trial, next - 1);
	expect(trial->answer, current);
}

/* The size is a power of FAN_OUT. */
static void fan_out(const runtime *on, work_input input, perf_trial *trial)
{
	OFFERED(on->fan_out);
	perf_start(trial);
	trial->answer = on->fan_out(input.size);
	perf_stop(trial);
	expect(trial->answer, input.size * (input.size - 1) / 2);
}

static void spawn(const runtime *on, work_input input, perf_trial *trial)
{
	uint64_t tasks = (UINT64_C(2) << input.size) - 1;

	OFFERED(on->spawn_empty);
	perf_start(trial);
	on->spawn_empty((unsigned)input.size);
	stop_per_item(trial, tasks);
	expect(trial->answer = tally_take(), tasks);
}

static void submit(const runtime *on, work_input input, perf_trial *trial)
{
	OFFERED(on->submit_empty);
	perf_start(trial);
	on->submit_empty(input.size);
	on->drain();
	stop_per_item(trial, input.size);
	expect(trial->answer = tally_take(), input.size);
}

static void search(const runtime *on, const uts_tree *tree, perf_trial *trial)
{
	uts_node root;

	uts_root(tree, &root);
	OFFERED(on->uts);
	perf_start(trial);
	on->uts(&root);
	perf_stop(trial);
	trial->answer = tally_take();
}

/* At depth 10 this is the published tree T1. */
static void uts_geometric(const runtime *on, work_input input, perf_trial *trial)
{
	uts_tree tree = {UTS_GEOMETRIC, .seed = 19, .branching = 4, .depth = (unsigned)input.size};

	search(on, &tree, trial);
	if (tree.depth == 10)
		expect(trial->answer, 4130071);
}

/* With 2,000 children of the root this is the published tree T3. */
static void uts_binomial(const runtime *on, work_input input, perf_trial *trial)
{
	uts_tree tree = {UTS_BINOMIAL, .seed = 42, .branching = (unsigned)input.size, .litter = 8,
			 .fertility = 0.124875};

	search(on, &tree, trial);
	if (tree.branching == 2000)
		expect(trial->answer, 4112897);
}

static void queens(const runtime *on, work_input input, perf_trial *trial)
{
	unsigned rows = (unsigned)input.size;
	bool cut_off = input.detail && input.detail < rows;
	queens_board board = {.unused = (1U << rows) - 1,
			      .task_rows = cut_off ? (unsigned)input.detail : rows};

	OFFERED(on->queens);
	perf_start(trial);
	on->queens(&board);
	perf_stop(trial);
	trial->answer = tally_take();
	if (rows == 12)
		expect(trial->answer, 14200);
}

static uint64_t scramble(uint64_t number)
{
	number = (number + 1) * 0x9e3779b97f4a7c15U;
	number = (number ^ number >> 32) * 0x9e3779b97f4a7c15U;
	return number ^ number >> 32;
}

static void sort(const runtime *on, work_input input, perf_trial *trial)
{
	sort_span span = {malloc(input.size * sizeof *span.keys), input.size};
	uint64_t checksum = 0, descents = 0;

	if (!span.keys)
		err(EXIT_FAILURE, "keys");
	for (size_t i = 0; i < span.count; i++) {
		span.keys[i] = (uint32_t)scramble(i);
		checksum += scramble(span.keys[i]);
	}
	OFFERED(on->sort);
	perf_start(trial);
	on->sort(span);
	perf_stop(trial);
	for (size_t i = 0; i < span.count; i++) {
		trial->answer += scramble(span.keys[i]);
		descents += i > 0 && span.keys[i - 1] > span.keys[i];
	}
	free(span.keys);
	expect(descents, 0);
	expect(trial->answer, checksum);
}

enum {
	TINY_ROWS = 16,
	TINY_COLUMNS = 64
};
static _Alignas(128) uint32_t tiny_table[TINY_ROWS][TINY_COLUMNS];

static void add_to_row(size_t row)
{
	for (uint32_t column = 0; column < TINY_COLUMNS; column++)
		tiny_table[row][column] += column;
}

static void tiny_loop(const runtime *on, work_input input, perf_trial *trial)
{
	memset(tiny_table, 0, sizeof tiny_table);
	OFFERED(on->even_loop);
	perf_start(trial);
	for (uint64_t call = 0; call < input.size; call++)
		on->even_loop(TINY_ROWS, add_to_row);
	stop_per_item(trial, input.size);
	for (size_t row = 0; row < TINY_ROWS; row++)
		for (size_t column = 0; column < TINY_COLUMNS; column++)
			expect(tiny_table[row][column], (uint32_t)(input.size * column));
}

/* The input of the bodies below, which get only an index. */
static work_input load;

static void uneven_iteration(size_t index)
{
	uint64_t steps = 150;

	if (index < load.size / 8)
		steps *= 16;
	if (scramble(index) % 64 == 0)
		steps *= 100;
	tally_add(burn_steps(index, steps));
}

static void even_task(size_t index)
{
	tally_add(burn_steps(index, load.detail));
}

/* The same mean length, but every fourth task is 37 times as long as the others. */
static void skewed_task(size_t index)
{
	tally_add(burn_steps(index, (load.detail * (index % 4 ? 1 : 37) + 5) / 10));
}

static void time_bodies(void (*start)(size_t, runtime_body *), runtime_body *body,
			void (*drain)(void), work_input input, perf_trial *trial)
{
	load = input;
	OFFERED(start);
	perf_start(trial);
	start(input.size, body);
	if (drain)
		drain();
	perf_stop(trial);
	trial->answer = tally_take();
}

static void uneven_loop(const runtime *on, work_input input, perf_trial *trial)
{
	time_bodies(on->uneven_loop, uneven_iteration, NULL, input, trial);
}

static void sweep_even(const runtime *on, work_input input, perf_trial *trial)
{
	time_bodies(on->submit_each, even_task, on->drain, input, trial);
	trial->value /= (double)input.size;
}

static void sweep_skewed(const runtime *on, work_input input, perf_trial *trial)
{
	time_bodies(on->submit_each, skewed_task, on->drain, input, trial);
	trial->value /= (double)input.size;
}

static void sweep_spawned(const runtime *on, work_input input, perf_trial *trial)
{
	time_bodies(on->spawn_each, even_task, NULL, input, trial);
	trial->value /= (double)input.size;
}

static void behind(const runtime *on, work_input input, perf_trial *trial)
{
	unsigned long_task = (unsigned)input.size, short_task = long_task / SHORT_FORKS;

	OFFERED(on->fork_behind);
	perf_start(trial);
	on->fork_behind(short_task, long_task);
	perf_stop(trial);
	expect(trial->answer = tally_take(), long_task + SHORT_FORKS * short_task);
}

const work throughput_works[] = {
	{"fib", fib, .warm_up_size = 22},
	{"fan-out", fan_out, .warm_up_size = 100000},
	{"spawn", spawn, .warm_up_size = 13},
	{"submit", submit, 20000, .fed = true},
	{"uts-geometric", uts_geometric, .warm_up_size = 6},
	{"uts-binomial", uts_binomial, .warm_up_size = 20},
	{"queens", queens, .warm_up_size = 9},
	{"sort", sort, .warm_up_size = 100000},
	{"tiny-loop", tiny_loop, .warm_up_size = 1000},
	{"uneven-loop", uneven_loop, .warm_up_size = 2000},
	{"behind", behind, .warm_up_size = 2000},
	{"sweep-even", sweep_even, 8, .fed = true},
	{"sweep-skewed", sweep_skewed, 8, .fed = true},
	{"sweep-spawned", sweep_spawned, .warm_up_size = 8},
	{0},
};
