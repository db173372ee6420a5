/*
 * Built with ThreadSanitizer, against a library that is not. Plain memory passes through each way
 * of handing over work. Given an argument, two tasks also race.
 */
#include <workpool/workpool.h>

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
	COUNT = 300
};

static wpool *pool;
static long cells[COUNT], increments;

static void require(bool condition)
{
	if (!condition)
		abort();
}

static void check_cells(long added)
{
	increments += added;
	for (int i = 0; i < COUNT; i++)
		require(cells[i] == increments);
}

static int increment(wpool_context *context, void *cell)
{
	(void)context;
	++*(long *)cell;
	return 0;
}

static int increment_twice(wpool_context *context, void *cell)
{
	increment(context, cell);
	return wpool_spawn(context, increment, cell);
}

static void use_tasks(void)
{
	wpool_group *group;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.collect = true;
	options.max_queued = 20;
	int fd;
	require(!wpool_group_create(&group, pool, &options) && !wpool_group_fd(group, &fd));
	for (int i = 0; i < COUNT; i++)
		require(!wpool_submit(group, increment, &cells[i]));
	for (size_t left = COUNT, count; left > 0; left -= count) {
		wpool_completion done;
		poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1);
		require(!wpool_group_collect(group, &done, 1, &count) && count == 1);
		++*(long *)done.arg;
	}
	require(!wpool_group_destroy(group) && !wpool_group_create(&group, pool, NULL));
	for (int i = 0; i < COUNT; i++)
		require(!wpool_submit(group, increment_twice, &cells[i]));
	require(!wpool_group_wait(group));
	check_cells(4);
	require(!wpool_group_destroy(group));
}

static uintptr_t increment_from(wpool_cursor *at, uintptr_t first)
{
	if (first == COUNT)
		return 0;
	uintptr_t unused;
	cells[first]++;
	wpool_fork(at, increment_from, first + 1);
	sched_yield();
	if (!wpool_join(at, &unused))
		increment_from(at, first + 1);
	cells[COUNT - 1 - first]++;
	return 0;
}

static int increment_span(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at;
	(void)unused;
	for (int64_t i = span->begin; i < span->end; i++, sched_yield())
		cells[i]++;
	if (span->partial)
		++*(long *)span->partial;
	return 0;
}

static void add(void *into, const void *from, void *unused)
{
	(void)unused;
	*(long *)into += *(const long *)from;
}

static int pass_on(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	(void)unused;
	for (size_t i = 0; i < chunk->count; i++) {
		int cell = ((const int *)chunk->items)[i];
		increment(context, &cells[cell]);
		if (chunk->priority < 3)
			*(int *)wpool_emit(chunk, chunk->priority + 1,
					   (int)(cell + chunk->priority) % 4 - 1) = cell;
	}
	return 0;
}

static void use_patterns(void)
{
	long spans = 0;
	require(!wpool_run(pool, increment_from, 0, NULL));
	check_cells(2);
	require(!wpool_for(pool, 0, COUNT, 0, increment_span, NULL));
	require(!wpool_reduce(pool, 0, COUNT, 1, increment_span, add, NULL, &spans, sizeof spans));
	check_cells(2);
	wpool_worklist *list;
	require(!wpool_worklist_create(&list, pool, sizeof(int), pass_on, NULL, NULL));
	for (int i = 0; i < COUNT; i++)
		require(!wpool_worklist_add(list, &i, 1, 0, WPOOL_ANY_WORKER));
	require(!wpool_worklist_wait(list));
	check_cells(4);
	require(!wpool_worklist_destroy(list));
}

/* Each cell passes from the maker through a promise and two futures to a waiter. */
static int use_futures(wpool_context *context, void *group)
{
	(void)context;
	for (int i = 0; i < COUNT; i++) {
		wpool_future *steps[3];
		require(!wpool_promise_create(&steps[0], group) &&
			!wpool_async(&steps[1], group, increment, &cells[i], steps, 1) &&
			!wpool_async(&steps[2], group, increment, &cells[i], steps, 2));
		cells[i]++;
		require(!wpool_promise_complete(steps[0], 0));
		sched_yield();
		require(!wpool_future_wait(steps[2]));
		cells[i]++;
		for (int step = 0; step < 3; step++)
			wpool_future_release(steps[step]);
	}
	return 0;
}

static int increment_all(wpool_context *context, void *unused)
{
	(void)unused;
	wpool_blocking_begin();
	for (int i = 0; i < COUNT; i++)
		increment(context, &cells[i]);
	wpool_blocking_end();
	return 0;
}

static int await_sub_batch(wpool_context *context, void *unused)
{
	(void)unused;
	wpool_group *batch;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.joinable = true;
	require(!wpool_group_create(&batch, pool, &options));
	for (int i = 0; i < COUNT; i++, sched_yield())
		require(!wpool_submit(batch, increment, &cells[i]));
	require(!wpool_group_wait(batch));
	increment_all(context, NULL);
	use_futures(context, batch);
	return wpool_group_destroy(batch);
}

static void use_groups_with_queues(void)
{
	wpool_group *serial;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_running = 1;
	require(!wpool_group_create(&serial, pool, &options));
	for (int i = 0; i < 20; i++, sched_yield())
		require(!wpool_submit(serial, i == 10 ? await_sub_batch : increment_all, NULL));
	require(!wpool_group_wait(serial));
	wpool_group_release(serial);
	check_cells(19 + 6);
}

static int begin_token(wpool_cursor *at, wpool_token *token, void *counts)
{
	(void)at;
	token->end = ((long *)counts)[0]++ == COUNT;
	*(long **)token->slot = cells + token->number;
	return 0;
}

static int pass_token(wpool_cursor *at, wpool_token *token, void *counts)
{
	(void)at, (void)counts;
	sched_yield();
	return increment(NULL, *(long **)token->slot);
}

static int end_token(wpool_cursor *at, wpool_token *token, void *counts)
{
	((long *)counts)[1]++;
	return pass_token(at, token, counts);
}

static void increment_index(size_t index, unsigned participant, void *unused)
{
	(void)participant, (void)unused;
	sched_yield();
	cells[index]++;
}

static void use_combinations(void)
{
	const wpool_stage stages[] = {
		{.fn = begin_token}, {.fn = pass_token, .parallel = true}, {.fn = end_token}};
	long *slots[4], counts[2] = {0};
	require(!wpool_pipeline(pool, stages, 3, slots, sizeof *slots, 4, counts));
	require(counts[1] == COUNT);
	check_cells(2);
	wpool_apply(pool, COUNT, increment_index, NULL);
	wpool_invoke(pool, increment_from, 0);
	check_cells(3);
	wpool_group *group;
	require(!wpool_group_create(&group, pool, NULL));
	use_futures(NULL, group);
	check_cells(4);
	require(!wpool_group_destroy(group));
}

static void *steal_all(void *deque)
{
	void *cell;
	for (int left = COUNT; left > 0;)
		if (wpool_deque_steal(deque, &cell) == WPOOL_STOLEN)
			left -= increment(NULL, cell) + 1;
	return NULL;
}

static void use_deque(void)
{
	wpool_deque *deque;
	pthread_t thief;
	require(!wpool_deque_create(&deque) && !pthread_create(&thief, NULL, steal_all, deque));
	for (int i = 0; i < COUNT; i++) {
		cells[i]++;
		require(!wpool_deque_push(deque, &cells[i]));
	}
	wpool_deque_reclaim(deque);
	pthread_join(thief, NULL);
	wpool_deque_destroy(deque);
	check_cells(2);
}

/* Relaxed operations make the two overlap without ordering them. */
static int race(wpool_context *context, void *turn)
{
	int own = wpool_worker_index(context);
	atomic_int *arrived = turn;
	atomic_fetch_add_explicit(arrived, 1, memory_order_relaxed);
	while (atomic_load_explicit(arrived, memory_order_relaxed) < 2 + own)
		sched_yield();
	cells[0]++;
	atomic_fetch_add_explicit(arrived, 1, memory_order_relaxed);
	return 0;
}

static void plant_race(void)
{
	static atomic_int arrived;
	wpool_group *group;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	require(!wpool_group_create(&group, pool, NULL));
	for (options.worker = 0; options.worker < 2; options.worker++)
		require(!wpool_submit_with(group, race, &arrived, &options));
	require(!wpool_group_destroy(group));
}

int main(int argc, char **argv)
{
	(void)argv;
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = 3;
	use_deque();
	for (int topology = WPOOL_DISTRIBUTED; topology <= WPOOL_STATIC; topology++) {
		options.topology = (wpool_topology)topology;
		options.spare_workers = topology == WPOOL_STATIC ? 0 : 2;
		require(!wpool_create(&pool, &options));
		for (int round = 0; round < 3; round++) {
			use_tasks();
			use_patterns();
			use_groups_with_queues();
			use_combinations();
		}
		if (argc > 1)
			plant_race();
		require(!wpool_destroy(pool));
	}
	return 0;
}
