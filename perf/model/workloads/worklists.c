/*
 * A worklist shaped like a search for shortest paths. One item widens into a front, as a binary
 * tree, and then each item of the front makes one successor: item i makes item i + width.
 */
#include "workloads.h"

enum {
	WIDTH_A_WORKER = 256,
	LEAST_LENGTH = 8, /* of a chain of successors */
	LONGEST_STEP = 4, /* in priority, from an item to the next */
	ITEMS_A_STRAY = 8
};

static _Alignas(LINE_SIZE) struct {
	uint64_t items, width;
	unsigned owners; /* 0: items have none */
} front;

/* Each owner has an equal stretch of the front, but some items stray from it. */
static int owner_of(uint64_t item)
{
	uint64_t hash = trial_hash(~item);

	if (!front.owners)
		return WPOOL_ANY_WORKER;
	if (hash % ITEMS_A_STRAY == 0)
		return (int)(hash / ITEMS_A_STRAY % front.owners);
	return (int)(item % front.width * front.owners / front.width);
}

static void emit(wpool_chunk *chunk, uint64_t item)
{
	int64_t priority = chunk->priority + 1 + (int64_t)(trial_hash(item) % LONGEST_STEP);

	*(uint64_t *)wpool_emit(chunk, priority, owner_of(item)) = item;
}

static int process(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	(void)unused;
	for (size_t i = 0; i < chunk->count; i++) {
		uint64_t item = ((const uint64_t *)chunk->items)[i];

		trial_check(!front.owners || owner_of(item) == wpool_worker_index(context),
			    "an item missed its owner");
		trial_work(item, TASK_LENGTH);
		for (uint64_t child = 2 * item + 1; child <= 2 * item + 2; child++)
			if (child < front.width)
				emit(chunk, child);
		if (item + front.width < front.items)
			emit(chunk, item + front.width);
	}
	return 0;
}

void run_worklist(struct setting setting)
{
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;
	wpool_worklist *list;
	uint64_t first = 0;

	front.items = (uint64_t)(setting.work / TASK_LENGTH) + LEAST_LENGTH;
	front.width = (uint64_t)WIDTH_A_WORKER * setting.workers;
	if (front.width > front.items / LEAST_LENGTH)
		front.width = front.items / LEAST_LENGTH;
	front.owners = setting.variant & OWNERS ? setting.workers : 0;
	options.window = setting.variant & WINDOW ? LONGEST_STEP : 0;
	REQUIRE(wpool_worklist_create(&list, setting.pool, sizeof first, process, NULL, &options));
	trial_start();
	REQUIRE(wpool_worklist_add(list, &first, 1, 0, owner_of(first)));
	REQUIRE(wpool_worklist_wait(list));
	trial_stop(front.items, 1);
	REQUIRE(wpool_worklist_destroy(list));
}
