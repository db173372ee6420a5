/* Graphs of short futures. */
#include "workloads.h"

#include <string.h>

#define FUTURE_LENGTH (5 * MICROSECOND)

enum {
	STRIPS_A_WORKER = 2,
	BLOCK_SIDE = 4,
	BLOCK_TASKS = BLOCK_SIDE * BLOCK_SIDE + 1, /* with its builder */
	WAVEFRONT_SIDE = 256
};

/*
 * The growing graph is a grid of blocks, whose columns are called strips. In a block, each future
 * follows two of the row above. Above the first row lie half of the last row of the block above,
 * and half of that block's right neighbour's, so edges cross between the strips. A block is made by
 * a future of its own, its builder, which also makes the builder of the block below.
 */
struct graph_block {
	_Alignas(LINE_SIZE) wpool_future *builder; /* the builder on its left releases it */
	wpool_future *last_row[BLOCK_SIDE];        /* the builders below release these */
};

static _Alignas(LINE_SIZE) struct {
	wpool_group *group;
	struct graph_block *blocks;
	uint64_t strips, count;
} graph;

static int short_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work((uintptr_t)number, FUTURE_LENGTH);
	return 0;
}

static struct graph_block *right_of(uint64_t block)
{
	return &graph.blocks[block - block % graph.strips + (block + 1) % graph.strips];
}

static void release_row(wpool_future *const *row)
{
	for (int i = 0; i < BLOCK_SIDE; i++)
		wpool_future_release(row[i]);
}

/* Replaces a row of handles, which may all be NULL, with those of the row below. */
static void add_row(wpool_future **row, uint64_t first_task)
{
	wpool_future *made[BLOCK_SIDE];

	for (int i = 0; i < BLOCK_SIDE; i++)
		REQUIRE(wpool_async(&made[i], graph.group, short_task, (void *)(first_task + i),
				    (wpool_future *[]){row[i], row[(i + 1) % BLOCK_SIDE]},
				    row[0] ? 2 : 0));
	release_row(row);
	for (int i = 0; i < BLOCK_SIDE; i++)
		row[i] = made[i];
}

static int build_block(wpool_context *context, void *number)
{
	uint64_t block = (uintptr_t)number, below = block + graph.strips;
	wpool_future **row = graph.blocks[block].last_row, *neighbour = right_of(block)->builder;

	short_task(context, (void *)(block * BLOCK_TASKS));
	for (int i = 0; i < BLOCK_SIDE && block >= graph.strips; i++)
		row[i] = i % 2 ? right_of(block - graph.strips)->last_row[i]
			       : graph.blocks[block - graph.strips].last_row[i];
	for (uint64_t i = 0; i < BLOCK_SIDE; i++)
		add_row(row, block * BLOCK_TASKS + 1 + i * BLOCK_SIDE);
	/* The next builder reads the handles that the neighbour stores, so it must follow that. */
	if (below < graph.count)
		REQUIRE(wpool_async(&graph.blocks[below].builder, graph.group, build_block,
				    (void *)below, (wpool_future *[]){row[0], neighbour}, 2));
	else
		release_row(row);
	wpool_future_release(neighbour);
	return 0;
}

void run_growing_graph(struct setting setting)
{
	uint64_t strips = (uint64_t)STRIPS_A_WORKER * setting.workers;
	wpool_future *gate;
	bool fresh;

	graph.strips = strips;
	graph.count =
		((uint64_t)(setting.work / FUTURE_LENGTH) / BLOCK_TASKS / strips + 1) * strips;
	graph.blocks = memory_allocate(graph.count * sizeof *graph.blocks, &fresh);
	if (!fresh)
		memset(graph.blocks, 0, graph.count * sizeof *graph.blocks);
	REQUIRE(wpool_group_create(&graph.group, setting.pool, NULL));
	trial_start();
	REQUIRE(wpool_promise_create(&gate, graph.group));
	for (uintptr_t block = 0; block < strips; block++)
		REQUIRE(wpool_async(&graph.blocks[block].builder, graph.group, build_block,
				    (void *)block, &gate, 1));
	REQUIRE(wpool_promise_complete(gate, 0));
	wpool_future_release(gate);
	REQUIRE(wpool_group_wait(graph.group));
	trial_stop(graph.count * BLOCK_TASKS, 1);
	REQUIRE(wpool_group_destroy(graph.group));
}

static int empty_task(wpool_context *context, void *number)
{
	(void)context;
	trial_work((uintptr_t)number, 0);
	return 0;
}

/* As in the suite, the handles are released after the last is made. */
void run_wavefront(struct setting setting)
{
	static _Alignas(LINE_SIZE) wpool_future *nodes[WAVEFRONT_SIDE * WAVEFRONT_SIDE];
	const uintptr_t count = sizeof nodes / sizeof(wpool_future *);
	wpool_group *group;

	REQUIRE(wpool_group_create(&group, setting.pool, NULL));
	trial_start();
	for (uintptr_t i = 0; i < count; i++) {
		wpool_future *after[2];
		size_t edges = 0;

		if (i >= WAVEFRONT_SIDE)
			after[edges++] = nodes[i - WAVEFRONT_SIDE];
		if (i % WAVEFRONT_SIDE > 0)
			after[edges++] = nodes[i - 1];
		REQUIRE(wpool_async(&nodes[i], group, empty_task, (void *)i, after, edges));
	}
	for (uintptr_t i = 0; i < count; i++)
		wpool_future_release(nodes[i]);
	REQUIRE(wpool_group_wait(group));
	trial_stop(count, count);
	REQUIRE(wpool_group_destroy(group));
}
