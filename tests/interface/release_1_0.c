/*
 * A program written against release 1.0. It uses every public call, option and constant.
 * It is frozen: if it stops compiling or passing, mend the library.
 */
#include <workpool/workpool.h>

#include <stdatomic.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool condition, int line)
{
	if (condition)
		return;
	fprintf(stderr, "release_1_0.c:%d failed\n", line);
	abort();
}

static atomic_int count, blocks, threads;

static int on_start(unsigned worker, void **data, void *hook_arg)
{
	(void)worker;
	*data = hook_arg;
	threads++;
	return 0;
}

static void on_stop(unsigned worker, void *data, void *hook_arg)
{
	(void)worker;
	threads -= data == hook_arg;
}

static void *allocate(size_t size, size_t alignment, void *live)
{
	++*(atomic_int *)live;
	return aligned_alloc(alignment, size);
}

static void release(void *block, size_t size, void *live)
{
	(void)size;
	--*(atomic_int *)live;
	free(block);
}

static void use_deque(void)
{
	wpool_deque *deque;
	void *item = NULL;
	REQUIRE(wpool_deque_create(&deque) == 0);
	REQUIRE(wpool_deque_push(deque, &count) == 0 && wpool_deque_push(deque, &blocks) == 0);
	wpool_steal_result result = wpool_deque_steal(deque, &item);
	REQUIRE(result == WPOOL_STOLEN && item == &count);
	REQUIRE(wpool_deque_pop(deque) == &blocks &&
		wpool_deque_steal(deque, &item) == WPOOL_EMPTY);
	wpool_deque_reclaim(deque);
	wpool_deque_destroy(deque);
}

static uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	REQUIRE(wpool_worker_index_at(at) >= 0 && wpool_worker_data_at(at) == &threads);
	if (n < 2 || wpool_cancelled_at(at))
		return n;
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
	if (!wpool_join(at, &a))
		a = fib(at, n - 1);
	return a + b;
}

static int task(wpool_context *context, void *again)
{
	wpool_trace_label(context, "task");
	REQUIRE(wpool_worker_index(context) >= 0 && wpool_worker_data(context) == &threads);
	REQUIRE(!wpool_cancelled(context));
	count += (int)wpool_call(context, fib, 10);
	return again ? wpool_spawn(context, task, NULL) : 0;
}

static void on_discard(wpool_task_fn *fn, void *arg, void *discard_arg)
{
	REQUIRE(fn && arg == discard_arg);
}

static void use_group(wpool *pool, wpool_priority priority)
{
	wpool_group *group;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = 4;
	options.priority = priority;
	options.keep_going = options.collect = true;
	options.label = "group";
	options.on_discard = on_discard;
	options.discard_arg = NULL;
	wpool_submit_options addressed = WPOOL_SUBMIT_OPTIONS_INIT;
	addressed.timeout_ns = WPOOL_FOREVER;
	addressed.worker = 1;
	wpool_completion done[3];
	size_t collected = 0;
	int fd, status;
	count = 0;
	REQUIRE(wpool_group_create(&group, pool, &options) == 0 && wpool_group_fd(group, &fd) == 0);
	REQUIRE(wpool_submit(group, task, pool) == 0);
	REQUIRE(wpool_submit_with(group, task, pool, &addressed) == 0);
	REQUIRE(wpool_group_wait_for(group, WPOOL_FOREVER, &status) == 0 && status == 0);
	REQUIRE(count == 220 && wpool_group_collect(group, done, 3, &collected) == 0);
	REQUIRE(collected == 2 && done[1].fn == task && done[1].arg == pool &&
		done[1].status == 0 && !done[1].discarded);
	wpool_group_cancel(group);
	REQUIRE(wpool_group_wait(group) == -ECANCELED && wpool_group_destroy(group) == 0);
}

static int body(wpool_cursor *at, const wpool_span *span, void *pool)
{
	(void)at;
	count += (int)(span->end - span->begin);
	if (span->partial)
		*(int64_t *)span->partial += span->end - span->begin;
	return span->participant >= wpool_max_workers(pool);
}

static void combine(void *into, const void *from, void *pool)
{
	(void)pool;
	*(int64_t *)into += *(const int64_t *)from;
}

static uintptr_t loop_at(wpool_cursor *at, uintptr_t pool)
{
	int64_t sum = 0;
	REQUIRE(wpool_for_at(at, 0, 10, 1, body, (void *)pool) == 0);
	REQUIRE(wpool_reduce_at(at, 0, 10, 0, body, combine, (void *)pool, &sum, sizeof sum) == 0);
	return (uintptr_t)sum;
}

static void use_loops(wpool *pool)
{
	uintptr_t result;
	int64_t sum = 0;
	count = 0;
	REQUIRE(wpool_run(pool, loop_at, (uintptr_t)pool, &result) == 0 && result == 10);
	REQUIRE(wpool_for(pool, -5, 5, 0, body, pool) == 0);
	REQUIRE(wpool_reduce(pool, 0, 10, 3, body, combine, pool, &sum, sizeof sum) == 0);
	REQUIRE(sum == 10 && count == 40);
}

static int process(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	(void)context;
	(void)arg;
	for (size_t i = 0; i < chunk->count; i++) {
		count += ((const int *)chunk->items)[i];
		if (chunk->owner == WPOOL_ANY_WORKER)
			*(int *)wpool_emit(chunk, chunk->priority + 1, 1) = 10;
	}
	return 0;
}

static void use_worklist(wpool *pool)
{
	wpool_worklist *list;
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;
	options.chunk_items = 8;
	options.oldest_first = true;
	options.window = 2;
	options.label = "list";
	int items[] = {1, 2}, status;
	count = 0;
	REQUIRE(wpool_worklist_create(&list, pool, sizeof *items, process, NULL, &options) == 0);
	REQUIRE(wpool_worklist_owners(list) == wpool_workers(pool));
	REQUIRE(wpool_worklist_add(list, items, 2, -1, WPOOL_ANY_WORKER) == 0);
	REQUIRE(wpool_worklist_wait_for(list, WPOOL_FOREVER, &status) == 0 && count == 23);
	wpool_worklist_cancel(list);
	REQUIRE(wpool_worklist_wait(list) == -ECANCELED && wpool_worklist_destroy(list) == 0);
}

static void use_stats(wpool *pool)
{
	wpool_worker_stats worker = WPOOL_WORKER_STATS_INIT;
	wpool_link_stats link = WPOOL_LINK_STATS_INIT;
	REQUIRE(wpool_stats_of_worker(pool, 1, &worker) == 0);
	REQUIRE(worker.tasks_run >= worker.tasks_addressed && worker.tasks_discarded == 0);
	REQUIRE(worker.forks_taken + worker.forks_helped + worker.sleeps < 1000000);
	REQUIRE(worker.polls_won < 1000000 && worker.polls_tried < UINT64_MAX / 2);
	REQUIRE(worker.working_ns + worker.searching_ns + worker.asleep_ns > 0);
	for (size_t i = 0; i < wpool_links(pool); i++) {
		REQUIRE(wpool_stats_of_link(pool, i, &link) == 0);
		REQUIRE(link.from != link.to && link.transfers < 1000000);
	}
}

int main(void)
{
	const wpool_topology topologies[] = {WPOOL_DISTRIBUTED, WPOOL_CENTRAL, WPOOL_TREE,
					     WPOOL_LINE, WPOOL_STATIC};
	const wpool_priority priorities[] = {WPOOL_PRIORITY_LOW, WPOOL_PRIORITY_NORMAL,
					     WPOOL_PRIORITY_HIGH};
	_Static_assert(WPOOL_MAX_WORKERS >= 1024 && WPOOL_MAX_STATIC_WORKERS >= 65536, "workers");
	_Static_assert(WPOOL_MAX_ITEM_SIZE >= 4096 && WPOOL_MAX_CHUNK_ITEMS >= 65536, "items");
	_Static_assert(WPOOL_MAX_LABEL >= 39, "labels");
	_Static_assert(WPOOL_LOST_RACE == 2, "steals");
	use_deque();
	for (int i = 0; i < 5; i++) {
		wpool *pool = NULL;
		wpool_options options = WPOOL_OPTIONS_INIT;
		options.workers = 2;
		options.max_workers = 3;
		options.topology = topologies[i];
		options.polling = i ? WPOOL_POLL_RANDOM : WPOOL_POLL_ROUND_ROBIN;
		options.fanout = 2;
		options.pin_workers = false;
		options.no_guests = i % 2;
		options.stack_size = 2 << 20;
		options.name = "frozen";
		options.on_start = on_start;
		options.on_stop = on_stop;
		options.hook_arg = &threads;
		options.allocate = allocate;
		options.release = release;
		options.allocator_arg = &blocks;
		REQUIRE(wpool_usable_cpus() >= 1 && wpool_create(&pool, &options) == 0);
		REQUIRE(wpool_resize(pool, 3) == (topologies[i] == WPOOL_STATIC ? -ENOTSUP : 0));
		REQUIRE(wpool_trace_start(pool, 100) == 0);
		use_group(pool, priorities[i % 3]);
		use_loops(pool);
		use_worklist(pool);
		use_stats(pool);
		REQUIRE(wpool_trace_stop(pool, NULL) == 0 && wpool_destroy(pool) == 0);
		REQUIRE(threads == 0 && blocks == 0);
	}
	return 0;
}
