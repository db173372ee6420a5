/* Items with owners, and the end of a run. */
#include "rig.h"
#include "spy.h"

#include <stdlib.h>
#include <string.h>

static void a_run_with_no_items_ends(void)
{
	for (size_t i = 0; i < COUNT_OF(balancings); i++) {
		struct rig rig = {.fn = count_items, .mpi_options = balancings[i]};
		rig_start(&rig);
		for (spy.delay_one_in = 0; spy.delay_one_in < 3; spy.delay_one_in++)
			CHECK_EQUAL(rig_wait(&rig), 0);
		CHECK_EQUAL(rig.count, 0);
		rig_stop(&rig);
	}
}

/* The item is the number of hops left. */
static int hop(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	CHECK_EQUAL(chunk->count, 1);
	if (item_at(chunk, 0) > 0)
		emit(chunk, item_at(chunk, 0) - 1, first_owner(rig, (rank + 1) % ranks));
	return count_items(context, chunk, rig);
}

static void one_item_hops_10000_times(void)
{
	struct rig rig = {.fn = hop};
	spy.delay_one_in = 50;
	rig_start(&rig);
	if (rank == 0)
		add(&rig, 10000, 0);
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(total(rig.count), 10001);
	CHECK_EQUAL(total(rig_stats(&rig).items_addressed), ranks > 1 ? 10000 : 0);
	rig_stop(&rig);
}

static int hop_slowly(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	pause_for(scramble((uint64_t)((struct rig *)arg)->count) % 300);
	return hop(context, chunk, arg);
}

/* No collective of the test's parts the runs, so one rank may begin while another is ending. */
static void delays_never_end_a_run_early_or_mix_two(void)
{
	struct rig rig = {.fn = hop_slowly};
	int64_t expected = 0;
	rig_start(&rig);
	for (int run = 0; run < 48; run++) {
		int hops = run % 4, from = run / 4 % ranks, to = (from + 1) % ranks;
		spy.delay_one_in = 1 + run % 3;
		if (rank == from)
			add(&rig, hops, first_owner(&rig, to));
		CHECK_EQUAL(wpool_worklist_wait(rig.list), 0);
		for (int i = 0; i <= hops; i++)
			expected += (to + i) % ranks == rank;
		CHECK_EQUAL(rig.count, expected);
		CHECK_EQUAL(spy.pending, 0);
	}
	rig_stop(&rig);
}

enum {
	FLOOD_FANOUT = 3
};

/* Byte 0 is the generations to come; the rest repeat the owner and the priority. */
static void fill(unsigned char *item, size_t size, int generations, int64_t priority, int owner)
{
	item[0] = (unsigned char)generations;
	memset(item + 1, owner * 16 + (int)priority + 2, size - 1);
}

static int flood(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	size_t size = rig->item_size;
	uint64_t draw = (uint64_t)atomic_fetch_add(&rig->sum, 1) << 32;
	unsigned char expected[WPOOL_MAX_ITEM_SIZE];

	CHECK_EQUAL(chunk->owner, first_owner(rig, rank) + wpool_worker_index(context));
	fill(expected, size, 0, chunk->priority, chunk->owner);
	for (size_t i = 0; i < chunk->count; i++) {
		const unsigned char *item = (const unsigned char *)chunk->items + i * size;
		CHECK(memcmp(item + 1, expected + 1, size - 1) == 0);
		for (int child = 0; item[0] > 0 && child < FLOOD_FANOUT; child++) {
			int owner = (int)(scramble(draw++) % wpool_worklist_owners(rig->list));
			int64_t priority = (int64_t)(scramble(draw++) % 5) - 2;
			fill(wpool_emit(chunk, priority, owner), size, item[0] - 1, priority,
			     owner);
		}
	}
	return count_items(context, chunk, rig);
}

static void flood_with(size_t item_size, int generations, size_t max_buffered, uint64_t window)
{
	struct rig rig = {.fn = flood,
			  .item_size = item_size,
			  .list_options.window = window,
			  .mpi_options.max_buffered = max_buffered};
	unsigned char first[WPOOL_MAX_ITEM_SIZE];
	int64_t descendants = 1;

	rig_start(&rig);
	CHECK_EQUAL(wpool_worklist_owners(rig.list), ranks + ranks / 2);
	fill(first, item_size, generations, 0, 0);
	CHECK_EQUAL(wpool_worklist_add(rig.list, first, 1, 0, 0), 0);
	CHECK_EQUAL(rig_wait(&rig), 0);
	while (generations-- > 0)
		descendants = descendants * FLOOD_FANOUT + 1;
	CHECK_EQUAL(total(rig.count), ranks * descendants);
	rig_stop(&rig);
}

static void items_reach_their_owners_whole(void)
{
	spy.delay_one_in = 10;
	flood_with(3, 9, 0, 0);
	flood_with(16, 9, 0, 1);
	flood_with(WPOOL_MAX_ITEM_SIZE, 5, 0, 0);
}

static void ranks_that_flood_each_other_do_not_deadlock(void)
{
	flood_with(24, 6, 1, 0);
}

static void items_travel_in_batches(void)
{
	enum {
		ITEMS = 100000
	};
	struct rig rig = {.fn = count_items, .mpi_options = {.topology = WPOOL_STATIC}};
	rig_start(&rig);
	for (int i = 0; rank == 0 && i < ITEMS; i++)
		add(&rig, i, first_owner(&rig, ranks - 1));
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(rig.count, rank == ranks - 1 ? ITEMS : 0);
	CHECK_EQUAL(rig_stats(&rig).messages_sent, spy.sent);
	CHECK(spy.sent < ITEMS / 1000);
	rig_stop(&rig);
}

static void a_large_add_does_not_wait_for_the_receiver(void)
{
	enum {
		ITEMS = 50000
	};
	struct rig rig = {.fn = count_items, .mpi_options.max_buffered = 1000};
	int64_t *items = calloc(ITEMS, sizeof *items);
	rig_start(&rig);
	for (int to = 0; to < ranks; to++)
		CHECK_EQUAL(wpool_worklist_add(rig.list, items, ITEMS, 0, first_owner(&rig, to)),
			    0);
	free(items);
	MPI_Barrier(MPI_COMM_WORLD);
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(rig.count, (int64_t)ranks * ITEMS);
	rig_stop(&rig);
}

enum {
	STREAM_ITEM_BYTES = 1024,
	STREAM_ITEMS = 16384,
	STREAM_LIMIT = 64 << 10,
};

static int produce_or_dawdle(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	if (rank != 0) {
		pause_for(500);
		return count_items(context, chunk, arg);
	}
	for (int i = 0; i < STREAM_ITEMS; i++)
		memset(wpool_emit(chunk, 0, first_owner(arg, 1)), 0, STREAM_ITEM_BYTES);
	return 0;
}

static void a_slow_receiver_holds_the_sender_back(void)
{
	if (ranks == 1)
		return;
	struct rig rig = {.fn = produce_or_dawdle,
			  .item_size = STREAM_ITEM_BYTES,
			  .list_options.chunk_items = 32,
			  .mpi_options.max_buffered = STREAM_LIMIT};
	static const char start[STREAM_ITEM_BYTES];
	rig_start(&rig);
	int64_t at_rest = rig.bytes;
	if (rank == 0)
		CHECK_EQUAL(wpool_worklist_add(rig.list, start, 1, 0, 0), 0);
	else
		pause_for(50000); /* at first it does not even wait */
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(total(rig.count), STREAM_ITEMS);
	CHECK(rig_stats(&rig).peak_buffered < 2 * (size_t)STREAM_LIMIT);
	CHECK(rig.peak_bytes - at_rest < STREAM_ITEMS * STREAM_ITEM_BYTES / 16);
	rig_stop(&rig);
}

/* Rank 0 stays busy, at one priority, until it has an answer from the last rank. */
static int spin_until_answered(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	enum {
		START,
		SPIN,
		QUESTION,
		ANSWER
	};
	struct rig *rig = arg;
	for (size_t i = 0; i < chunk->count; i++) {
		int64_t item = item_at(chunk, i);
		if (item == START)
			emit(chunk, QUESTION, first_owner(rig, ranks - 1));
		if (item == QUESTION)
			emit(chunk, ANSWER, 0);
		rig->sum += item == ANSWER;
		if (item <= SPIN && rig->sum == 0)
			emit(chunk, SPIN, 0);
	}
	return count_items(context, chunk, rig);
}

static void a_busy_worker_sends_a_part_filled_batch(void)
{
	struct rig rig = {.fn = spin_until_answered, .list_options.oldest_first = true};
	rig_start(&rig);
	if (rank == 0)
		add(&rig, 0, 0);
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(total(rig.sum), 1);
	rig_stop(&rig);
}

const struct test_case delivery_cases[] = {
	CASE(a_run_with_no_items_ends),
	CASE(one_item_hops_10000_times),
	CASE(delays_never_end_a_run_early_or_mix_two),
	CASE(items_reach_their_owners_whole),
	CASE(ranks_that_flood_each_other_do_not_deadlock),
	CASE(items_travel_in_batches),
	CASE(a_large_add_does_not_wait_for_the_receiver),
	CASE(a_slow_receiver_holds_the_sender_back),
	CASE(a_busy_worker_sends_a_part_filled_batch),
	{0},
};
