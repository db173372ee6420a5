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
		require(!wpool_create(&pool, &options));
		for (int round = 0; round < 3; round++) {
			use_tasks();
			use_patterns();
		}
		if (argc > 1)
			plant_race();
		require(!wpool_destroy(pool));
	}
	return 0;
}
