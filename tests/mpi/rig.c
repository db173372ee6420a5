#include "rig.h"

#include "spy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int rank, ranks;

const wpool_mpi_options balancings[] = {
	{.topology = WPOOL_DISTRIBUTED, .polling = WPOOL_POLL_RANDOM},
	{.topology = WPOOL_DISTRIBUTED, .polling = WPOOL_POLL_ROUND_ROBIN},
	{.topology = WPOOL_CENTRAL},
};

void check_equal(int64_t actual, int64_t expected, const char *what, const char *file, int line)
{
	if (actual == expected)
		return;
	fprintf(stderr, "%s:%d: on rank %d of %d, %s is %" PRId64 "; expected %" PRId64 "\n", file,
		line, rank, ranks, what, actual, expected);
	_exit(1);
}

static void *allocate(size_t size, size_t alignment, void *arg)
{
	struct rig *rig = arg;
	if (rig->failing_allocation > 0 && --rig->failing_allocation == 0)
		return NULL;
	int64_t bytes = atomic_fetch_add(&rig->bytes, (int64_t)size) + (int64_t)size;
	int64_t peak = rig->peak_bytes;
	while (bytes > peak && !atomic_compare_exchange_weak(&rig->peak_bytes, &peak, bytes))
		continue;
	return aligned_alloc(alignment, size);
}

static void release(void *block, size_t size, void *arg)
{
	((struct rig *)arg)->bytes -= (int64_t)size;
	free(block);
}

void rig_prepare(struct rig *rig)
{
	wpool_options *options = &rig->pool_options;
	options->size = sizeof *options;
	options->workers = options->workers ? options->workers : 1U + rank % 2;
	options->allocate = allocate;
	options->release = release;
	options->allocator_arg = rig;
	rig->list_options.size = sizeof rig->list_options;
	rig->mpi_options.size = sizeof rig->mpi_options;
	rig->item_size = rig->item_size ? rig->item_size : sizeof(int64_t);
	CHECK_EQUAL(wpool_create(&rig->pool, options), 0);
	CHECK_EQUAL(wpool_worklist_create(&rig->list, rig->pool, rig->item_size, rig->fn, rig,
					  &rig->list_options),
		    0);
}

void rig_start(struct rig *rig)
{
	rig_prepare(rig);
	CHECK_EQUAL(wpool_mpi_attach(rig->list, MPI_COMM_WORLD, &rig->mpi_options), 0);
}

int rig_wait(struct rig *rig)
{
	int status = wpool_worklist_wait(rig->list);
	CHECK_EQUAL(spy.pending, 0);
	CHECK_EQUAL(total(spy.sent - spy.received), 0);
	check_same_everywhere(status);
	return status;
}

void rig_stop(struct rig *rig)
{
	CHECK_EQUAL(wpool_worklist_destroy(rig->list), 0);
	CHECK_EQUAL(wpool_destroy(rig->pool), 0);
	CHECK_EQUAL(rig->bytes, 0);
	CHECK_EQUAL(spy.pending, 0);
	CHECK_EQUAL(spy.communicators, 0);
}

wpool_mpi_stats rig_stats(const struct rig *rig)
{
	wpool_mpi_stats stats = WPOOL_MPI_STATS_INIT;
	CHECK_EQUAL(wpool_mpi_stats_of_rank(rig->list, &stats), 0);
	return stats;
}

int first_owner(const struct rig *rig, int of_rank)
{
	return wpool_mpi_first_owner(rig->list, of_rank);
}

void add(struct rig *rig, int64_t item, int owner)
{
	CHECK_EQUAL(wpool_worklist_add(rig->list, &item, 1, 0, owner), 0);
}

void emit(wpool_chunk *chunk, int64_t item, int owner)
{
	*(int64_t *)wpool_emit(chunk, 0, owner) = item;
}

int64_t item_at(const wpool_chunk *chunk, size_t index)
{
	return ((const int64_t *)chunk->items)[index];
}

int count_items(wpool_context *context, wpool_chunk *chunk, void *rig)
{
	(void)context;
	((struct rig *)rig)->count += (int64_t)chunk->count;
	return 0;
}

int64_t total(int64_t value)
{
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
	return value;
}

void check_same_everywhere(int64_t value)
{
	int64_t of_rank_0 = total(rank == 0 ? value : 0);
	CHECK_EQUAL(value, of_rank_0);
}

uint64_t scramble(uint64_t value)
{
	for (int round = 0; round < 2; round++) {
		value = (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
		value ^= value >> 32;
	}
	return value;
}

void pause_for(unsigned microseconds)
{
	if (microseconds > 0)
		usleep(microseconds);
}
