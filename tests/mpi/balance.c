/* Items without an owner. */
#include "rig.h"
#include "spy.h"

static const wpool_topology pool_topologies[] = {WPOOL_DISTRIBUTED, WPOOL_CENTRAL, WPOOL_TREE,
						 WPOOL_LINE, WPOOL_STATIC};

enum {
	DEPTH_BITS = 8,
	DEPTH_MASK = (1 << DEPTH_BITS) - 1,
	ROOT = 4 << DEPTH_BITS | 14, /* a node is a seed above the levels that are left */
};

static int children_of(int64_t node)
{
	return node & DEPTH_MASK ? 1 + (int)(scramble((uint64_t)node) % 3) : 0;
}

static int64_t child_of(int64_t node, int index)
{
	uint64_t seed = scramble((uint64_t)node * 3 + (uint64_t)index) >> 32;
	return (int64_t)(seed << DEPTH_BITS) | ((node & DEPTH_MASK) - 1);
}

static int64_t sum_of_tree(int64_t node)
{
	int64_t sum = node;
	for (int i = 0; i < children_of(node); i++)
		sum += sum_of_tree(child_of(node, i));
	return sum;
}

static int expand(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	CHECK(chunk->count > 0);
	for (size_t i = 0; i < chunk->count; i++) {
		int64_t node = item_at(chunk, i);
		rig->sum += node;
		for (int child = 0; child < children_of(node); child++)
			emit(chunk, child_of(node, child), WPOOL_ANY_WORKER);
		/* Slow enough for other ranks to ask. */
		if (scramble((uint64_t)node + 1) % 256 == 0)
			pause_for(50);
	}
	return count_items(context, chunk, rig);
}

static void search_tree(struct rig *rig)
{
	rig->fn = expand;
	rig_start(rig);
	if (rank == ranks - 1)
		add(rig, ROOT, WPOOL_ANY_WORKER);
	CHECK_EQUAL(rig_wait(rig), 0);
	CHECK_EQUAL(total(rig->sum), sum_of_tree(ROOT));
}

static void each_node_of_a_tree_is_visited_once(void)
{
	for (size_t i = 0; i < COUNT_OF(balancings) * COUNT_OF(pool_topologies); i++) {
		struct rig rig = {
			.mpi_options = balancings[i % COUNT_OF(balancings)],
			.pool_options.topology = pool_topologies[i / COUNT_OF(balancings)],
			.list_options = {.chunk_items = 1 + i % 4 * 5, .oldest_first = i % 2},
		};
		spy.delay_one_in = i % 4 * 2;
		search_tree(&rig);
		rig_stop(&rig);
	}
}

static void static_items_stay(void)
{
	struct rig rig = {.mpi_options.topology = WPOOL_STATIC};
	search_tree(&rig);
	CHECK_EQUAL(rig.count > 0, rank == ranks - 1);
	CHECK_EQUAL(spy.sent, 0);
	rig_stop(&rig);
}

enum item {
	SEED,
	WORK,
	GOT_WORK
};

/* Work renews itself until every rank has said that it got some. */
static int work_until_all_have(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	(void)context;
	for (size_t i = 0; i < chunk->count; i++) {
		enum item item = (enum item)item_at(chunk, i);
		rig->sum += item == GOT_WORK;
		for (int copy = 0; item == SEED && copy < 64; copy++)
			emit(chunk, WORK, WPOOL_ANY_WORKER);
		if (item != WORK)
			continue;
		for (int to = rig->count++ ? ranks : 0; to < ranks; to++)
			*(int64_t *)wpool_emit(chunk, -1, first_owner(rig, to)) = GOT_WORK;
		if (rig->sum < ranks)
			emit(chunk, WORK, WPOOL_ANY_WORKER);
	}
	pause_for(20);
	return 0;
}

static void work_reaches_every_rank(void)
{
	for (size_t i = 0; i < 2 * COUNT_OF(balancings) * COUNT_OF(pool_topologies); i++) {
		struct rig rig = {
			.fn = work_until_all_have,
			.mpi_options = balancings[i / 2 % COUNT_OF(balancings)],
			.pool_options.topology = pool_topologies[i / 2 / COUNT_OF(balancings)],
			.list_options.chunk_items = i % 2 ? 1 : 64,
		};
		rig_start(&rig);
		/* It starts on a rank that has already asked for work. */
		if (rank == 0)
			add(&rig, SEED, first_owner(&rig, ranks - 1));
		CHECK_EQUAL(rig_wait(&rig), 0);
		CHECK(rig.count > 0);
		CHECK(total(rig_stats(&rig).items_given) >= ranks - 1);
		rig_stop(&rig);
	}
}

static void central_traffic_all_touches_the_master(void)
{
	struct rig rig = {.mpi_options.topology = WPOOL_CENTRAL};
	search_tree(&rig);
	if (rank != 0)
		CHECK_EQUAL(spy.sent_to[0], spy.sent);
	rig_stop(&rig);
}

static int hold_until_released(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	while (((struct rig *)arg)->sum == 0)
		pause_for(200);
	return count_items(context, chunk, arg);
}

/* One worker of each rank is held, so the run lasts; the other makes the rank hungry. */
static void round_robin_asks_the_next_rank_first(void)
{
	struct rig rig = {.fn = hold_until_released,
			  .pool_options.workers = 2,
			  .mpi_options.polling = WPOOL_POLL_ROUND_ROBIN};
	rig_start(&rig);
	add(&rig, 0, first_owner(&rig, rank));
	while (spy.asks < ranks - 1)
		CHECK_EQUAL(wpool_worklist_wait_for(rig.list, 1000000, NULL), -ETIMEDOUT);
	rig.sum = 1;
	CHECK_EQUAL(rig_wait(&rig), 0);
	for (int i = 0; i < ranks - 1; i++)
		CHECK_EQUAL(spy.first_asked[i], (rank + 1 + i) % ranks);
	rig_stop(&rig);
}

const struct test_case balance_cases[] = {
	CASE(each_node_of_a_tree_is_visited_once),
	CASE(static_items_stay),
	CASE(work_reaches_every_rank),
	CASE(central_traffic_all_touches_the_master),
	CASE(round_robin_asks_the_next_rank_first),
	{0},
};
