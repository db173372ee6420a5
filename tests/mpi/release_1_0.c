/*
 * A program written against release 1.0 of workpool-mpi, for two ranks or more. It uses every
 * public call, option and statistic. It is frozen: if it stops compiling or passing, mend the
 * library.
 */
#include <workpool/mpi.h>

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, __LINE__)

enum {
	LEVELS = 10,
	FAILING_ITEM = -1,
	FAILURE = 7
};

static int rank, ranks;

static void require(bool condition, int line)
{
	if (condition)
		return;
	fprintf(stderr, "release_1_0.c:%d failed on rank %d\n", line, rank);
	abort();
}

static uint64_t total(uint64_t value)
{
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
	return value;
}

/* An item is the number of levels below it in a binary tree. */
static int halve(wpool_context *context, wpool_chunk *chunk, void *count)
{
	const int *items = chunk->items;
	(void)context;
	for (size_t i = 0; i < chunk->count; i++) {
		if (items[i] == FAILING_ITEM)
			return FAILURE;
		for (int half = 0; half < 2 && items[i] > 0; half++)
			*(int *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) = items[i] - 1;
	}
	*(atomic_size_t *)count += chunk->count;
	return 0;
}

static void add_on_next_rank(wpool_worklist *list, int item)
{
	int owner = wpool_mpi_first_owner(list, (rank + 1) % ranks);
	REQUIRE(wpool_worklist_add(list, &item, 1, 0, owner) == 0);
}

static void check_stats(const wpool_worklist *list, wpool_topology topology)
{
	wpool_mpi_stats stats = WPOOL_MPI_STATS_INIT;
	REQUIRE(stats.size == sizeof stats && wpool_mpi_stats_of_rank(list, &stats) == 0);
	REQUIRE(stats.items_addressed == 1 && stats.messages_sent >= 1 && stats.reductions >= 1);
	REQUIRE(stats.peak_buffered >= sizeof(int) && stats.bytes_sent >= stats.peak_buffered);
	if (topology == WPOOL_STATIC)
		REQUIRE(stats.items_given == 0 && stats.polls_tried == 0);
	else
		REQUIRE(total(stats.polls_tried) >= 1);
}

static void run(wpool *pool, const wpool_mpi_options *options)
{
	wpool_worklist *list;
	atomic_size_t count = 0;
	REQUIRE(wpool_worklist_create(&list, pool, sizeof(int), halve, &count, NULL) == 0);
	REQUIRE(wpool_mpi_first_owner(list, 0) == -EINVAL);
	REQUIRE(wpool_mpi_attach(list, MPI_COMM_WORLD, options) == 0);
	REQUIRE(wpool_mpi_attach(list, MPI_COMM_WORLD, options) == -EBUSY);
	REQUIRE(wpool_mpi_first_owner(list, rank) == 2 * rank);
	REQUIRE(wpool_mpi_first_owner(list, ranks) == (int)wpool_worklist_owners(list));

	add_on_next_rank(list, LEVELS - 1);
	REQUIRE(wpool_worklist_wait(list) == 0);
	REQUIRE(total(count) == (uint64_t)ranks * ((1 << LEVELS) - 1));
	check_stats(list, options ? options->topology : WPOOL_DISTRIBUTED);

	int error, status = 0;
	if (rank == 0)
		add_on_next_rank(list, FAILING_ITEM);
	while ((error = wpool_worklist_wait_for(list, 1000000, &status)) == -ETIMEDOUT)
		continue;
	REQUIRE(error == 0 && status == FAILURE);
	REQUIRE(wpool_worklist_destroy(list) == 0);
}

int main(int argc, char **argv)
{
	int granted;
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	wpool *pool;
	wpool_options pool_options = WPOOL_OPTIONS_INIT;
	pool_options.workers = 2;
	REQUIRE(wpool_create(&pool, &pool_options) == 0);
	run(pool, NULL);

	wpool_mpi_options options = WPOOL_MPI_OPTIONS_INIT;
	REQUIRE(options.size == sizeof options && options.topology == WPOOL_DISTRIBUTED &&
		options.polling == WPOOL_POLL_RANDOM);
	options.polling = WPOOL_POLL_ROUND_ROBIN;
	options.max_buffered = 1 << 16;
	run(pool, &options);
	options.topology = WPOOL_CENTRAL;
	run(pool, &options);
	options.topology = WPOOL_STATIC;
	run(pool, &options);

	REQUIRE(wpool_destroy(pool) == 0);
	MPI_Finalize();
	return 0;
}
