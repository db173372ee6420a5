#include "support/ledger.h"
#include "support/tasks.h"

#include <stdlib.h>

TestSuite(worklists, .timeout = TIMEOUT);

#define LIST(pool, item_size, fn, arg, ...) \
	make_list(pool, item_size, fn, arg, \
		  (wpool_worklist_options){sizeof(wpool_worklist_options), __VA_ARGS__})

static wpool_worklist *make_list(wpool *pool, size_t item_size, wpool_chunk_fn *fn, void *arg,
				 wpool_worklist_options options)
{
	wpool_worklist *list = NULL;
	CHECK_OK(wpool_worklist_create(&list, pool, item_size, fn, arg, &options));
	return list;
}

static int finish_list(wpool_worklist *list)
{
	int status = wpool_worklist_wait(list);
	CHECK_OK(wpool_worklist_destroy(list));
	return status;
}

/* Item n makes 2n and 2n + 1. Its priority and owner follow from n, so both can be checked. */
struct family {
	uint32_t size;
	uint64_t priorities;
	unsigned owners, owned_in_three;
	atomic_uchar *seen;
};

static int64_t priority_of(const struct family *family, uint32_t item)
{
	return (int64_t)(item * UINT64_C(0x9e3779b97f4a7c15) % family->priorities - 3);
}

static int owner_of(const struct family *family, uint32_t item)
{
	return item % 3 < family->owned_in_three ? (int)(item / 3 % family->owners)
						 : WPOOL_ANY_WORKER;
}

static int breed(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	const struct family *family = arg;
	const uint32_t *items = chunk->items;
	if (chunk->count == 0 || chunk->count > 64 ||
	    (chunk->owner != WPOOL_ANY_WORKER && chunk->owner != wpool_worker_index(context)))
		return 1;
	for (size_t i = 0; i < chunk->count; i++) {
		if (chunk->priority != priority_of(family, items[i]) ||
		    chunk->owner != owner_of(family, items[i]))
			return 2;
		family->seen[items[i]]++;
		for (uint32_t n = 2 * items[i]; n < 2 * items[i] + 2 && n < family->size; n++)
			*(uint32_t *)wpool_emit(chunk, priority_of(family, n),
						owner_of(family, n)) = n;
	}
	return 0;
}

static wpool_worklist *family_list(const struct trial *trial, struct family *family, unsigned form)
{
	const uint64_t priorities[] = {1, 50, UINT64_MAX};
	*family = (struct family){SCALED(40000), priorities[form % 3], trial->workers,
				  form / 3 % 3 * 3 / 2, calloc(SCALED(40000), 1)};
	return LIST(trial->pool, sizeof(uint32_t), breed, family, .oldest_first = form % 2,
		    .window = form % 6 == 1 ? 20 : 0);
}

static void start_family(wpool_worklist *list, const struct family *family)
{
	CHECK_OK(wpool_worklist_add(list, &(uint32_t){1}, 1, priority_of(family, 1),
				    owner_of(family, 1)));
}

static void check_family(struct family *family, int times)
{
	for (uint32_t n = 1; n < family->size; n++)
		CHECK_EQ(family->seen[n], times);
	free(family->seen);
}

Test(worklists, process_each_item_once_at_its_priority_and_owner_and_can_be_reused)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (unsigned form = 0; form < 9; form++) {
			struct family family;
			wpool_worklist *list = family_list(&trial, &family, form);
			CHECK_EQ(wpool_worklist_owners(list), trial.workers);
			CHECK_OK(wpool_worklist_wait(list));
			start_family(list, &family);
			CHECK_OK(wpool_worklist_wait(list));
			start_family(list, &family);
			CHECK_OK(finish_list(list));
			check_family(&family, 2);
		}
	}
}

Test(worklists, share_a_pool_with_each_other_and_with_tasks_through_resizes)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct family families[3];
		wpool_worklist *lists[3];
		wpool_group *group = make_group(trial.pool, NULL);
		tree_nodes = 0;
		for (unsigned i = 0; i < 3; i++) {
			lists[i] = family_list(&trial, &families[i], 3 * i + 2 - i);
			start_family(lists[i], &families[i]);
			CHECK_OK(wpool_submit(group, tree_task, (void *)9));
		}
		for (unsigned i = 0; i < 3; i++) {
			CHECK_EQ(wpool_resize(trial.pool, i % 2 ? trial.workers : 1),
				 trial.is_static ? -ENOTSUP : 0);
			CHECK_OK(finish_list(lists[i]));
			check_family(&families[i], 1);
		}
		FINISH(group, 0);
		CHECK_EQ(tree_nodes, 3 * 1023);
	}
}

struct order {
	int owner;
	int64_t last_priority, last_item, count;
	bool checks_age;
};

static int check_order(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	(void)context;
	struct order *order = arg;
	const int64_t *items = chunk->items;
	if (chunk->priority == INT64_MIN) {
		for (int64_t i = 0; i < 5000; i++)
			*(int64_t *)wpool_emit(chunk, i * 7 % 10 - 5, order->owner) = i;
		return 0;
	}
	if (chunk->priority < order->last_priority)
		return 1;
	if (order->checks_age && chunk->priority == order->last_priority &&
	    items[0] < order->last_item)
		return 2;
	order->last_priority = chunk->priority;
	order->last_item = items[chunk->count - 1];
	order->count += (int64_t)chunk->count;
	return 0;
}

Test(worklists, one_worker_takes_the_lowest_priority_first)
{
	FOR_POOLS(trial, ONE_WORKER) {
		for (int owner = WPOOL_ANY_WORKER; owner <= 0; owner++) {
			struct order order = {owner, INT64_MIN, 0, 0, owner == 0};
			wpool_worklist *list = LIST(trial.pool, sizeof(int64_t), check_order,
						    &order, .oldest_first = order.checks_age);
			CHECK_OK(wpool_worklist_add(list, &(int64_t){0}, 1, INT64_MIN, owner));
			CHECK_OK(finish_list(list));
			CHECK_EQ(order.count, 5000);
		}
	}
}

/* In first-in first-out order, item n of a binary tree is the n-th to be processed. */
static int count_out_of_turn(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	(void)context;
	uint32_t *counts = arg;
	for (size_t i = 0; i < chunk->count; i++) {
		uint32_t item = ((const uint32_t *)chunk->items)[i];
		counts[1] += item > 2 * ++counts[0];
		for (uint32_t n = 2 * item; n < 2 * item + 2 && n < 100000; n++)
			*(uint32_t *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) = n;
	}
	return 0;
}

Test(worklists, oldest_first_goes_level_by_level_on_every_topology)
{
	FOR_POOLS(trial, ONE_WORKER) {
		uint32_t counts[2] = {0};
		wpool_worklist *list = LIST(trial.pool, sizeof(uint32_t), count_out_of_turn, counts,
					    .oldest_first = true);
		CHECK_OK(wpool_worklist_add(list, &(uint32_t){1}, 1, 0, WPOOL_ANY_WORKER));
		CHECK_OK(finish_list(list));
		CHECK_EQ(counts[0], 99999);
		/* The turns that keep tasks from starving may bring a few chunks forward. */
		CHECK(counts[1] < counts[0] / 10);
	}
}

static int hop(wpool_context *context, wpool_chunk *chunk, void *owners)
{
	(void)context;
	int left = *(const int *)chunk->items;
	if (left == 0)
		return 77;
	*(int *)wpool_emit(chunk, -left, (chunk->owner + 1) % *(int *)owners) = left - 1;
	return 0;
}

Test(worklists, do_not_end_while_one_item_hops_between_owners)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_worklist *list =
			LIST(trial.pool, sizeof(int), hop, &trial.workers, .window = 1);
		CHECK_OK(wpool_worklist_add(list, &(int){500}, 1, 0, 0));
		CHECK_EQ(wpool_worklist_wait(list), 77);
		CHECK_EQ(wpool_worklist_add(list, &(int){500}, 1, 0, 0), -ECANCELED);
		CHECK_EQ(finish_list(list), 77);
	}
}

static int meet(wpool_context *context, wpool_chunk *chunk, void *arrived)
{
	(void)context;
	(void)chunk;
	++*(atomic_long *)arrived;
	await_count(arrived, 2);
	return 0;
}

Test(worklists, split_a_lone_chunk_for_idle_workers)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		atomic_long arrived = 0;
		wpool_worklist *list = LIST(trial.pool, 1, meet, &arrived, .label = "meet");
		await_asleep(trial.pool);
		CHECK_OK(wpool_worklist_add(list, "ab", 2, 0, WPOOL_ANY_WORKER));
		CHECK_OK(finish_list(list));
	}
}

static atomic_long endless_items;

static int multiply(wpool_context *context, wpool_chunk *chunk, void *owners)
{
	(void)context;
	long number = atomic_fetch_add(&endless_items, (long)chunk->count);
	for (size_t i = 0; i < chunk->count + (number < 5000 ? 3 : 0); i++)
		memset(wpool_emit(chunk, number % 7, (int)(i % (*(unsigned *)owners + 1)) - 1), 1,
		       24);
	return 0;
}

Test(worklists, a_cancel_drops_and_frees_what_remains)
{
	static struct ledger ledger;
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		endless_items = 0;
		wpool_worklist *list = LIST(trial.pool, 24, multiply, &trial.workers, .window = 0);
		CHECK_OK(wpool_worklist_add(list, (char[24]){0}, 1, 0, WPOOL_ANY_WORKER));
		await_count(&endless_items, 10000);
		CHECK_EQ(wpool_worklist_wait_for(list, 0, NULL), -ETIMEDOUT);
		wpool_worklist_cancel(list);
		CHECK_EQ(finish_list(list), -ECANCELED);
	}
	CHECK_EQ(ledger.bytes, 0);
}

static int emit_distinct_priorities(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	(void)context;
	(void)unused;
	for (int64_t i = 1; chunk->priority == 0 && i <= 50000; i++)
		*(int64_t *)wpool_emit(chunk, i, WPOOL_ANY_WORKER) = i;
	return 0;
}

Test(worklists, an_item_with_a_priority_to_itself_costs_no_whole_chunk)
{
	static struct ledger ledger;
	FOR_POOLS(trial, ONE_WORKER, WITH_LEDGER(&ledger)) {
		wpool_worklist *list = LIST(trial.pool, sizeof(int64_t), emit_distinct_priorities,
					    NULL, .chunk_items = 1024);
		CHECK_OK(wpool_worklist_add(list, &(int64_t){0}, 1, 0, WPOOL_ANY_WORKER));
		CHECK_OK(finish_list(list));
		CHECK(ledger.peak < 50000L * 128);
	}
}

static int emit_to(wpool_context *context, wpool_chunk *chunk, void *owner)
{
	(void)context;
	memset(wpool_emit(chunk, 0, *(int *)owner), 0, WPOOL_MAX_ITEM_SIZE);
	return 0;
}

Test(worklists, refuse_bad_sizes_and_owners)
{
	static const char item[WPOOL_MAX_ITEM_SIZE];
	FOR_POOLS(trial, TWO_WORKERS) {
		wpool_worklist *list = NULL;
		CHECK_EQ(wpool_worklist_create(&list, trial.pool, 0, emit_to, NULL, NULL), -EINVAL);
		CHECK_EQ(wpool_worklist_create(&list, trial.pool, sizeof item + 1, emit_to, NULL,
					       NULL),
			 -EINVAL);
		CHECK_EQ(wpool_worklist_create(&list, trial.pool, 1, NULL, NULL, NULL), -EINVAL);
		CHECK(list == NULL);
		for (int owner = -2; owner <= 2; owner += 4) {
			list = LIST(trial.pool, sizeof item, emit_to, &owner, .chunk_items = 1);
			CHECK_EQ(wpool_worklist_add(list, item, 1, 0, owner), -EINVAL);
			CHECK_EQ(wpool_worklist_add(list, item, SIZE_MAX, 0, 0), -EINVAL);
			CHECK_OK(wpool_worklist_add(list, NULL, 0, 0, 0));
			CHECK_OK(wpool_worklist_add(list, item, 1, 0, 1));
			CHECK_EQ(finish_list(list), -EINVAL);
		}
	}
}
