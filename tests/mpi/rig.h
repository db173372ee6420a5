/* What the cases share. Criterion forks, which a rank must not, so they are plain functions. */
#ifndef TESTS_MPI_RIG_H
#define TESTS_MPI_RIG_H

#include <workpool/mpi.h>
#include <workpool/workpool.h>

#include <stdatomic.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Any thread. A check that fails ends the job. */
#define CHECK(holds) CHECK_EQUAL(!!(holds), 1)
#define CHECK_EQUAL(actual, expected) \
	check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
void check_equal(int64_t actual, int64_t expected, const char *what, const char *file, int line);

struct test_case {
	const char *name;
	void (*run)(void);
};

#define CASE(function)              \
	{                           \
#function, function \
	}

/* Each ends with a zeroed case. */
extern const struct test_case delivery_cases[], balance_cases[], failure_cases[], host_cases[];

extern int rank, ranks;

/* The ways to move items that have no owner. */
extern const wpool_mpi_options balancings[3];

/* Zero selects each default, and the sizes of the options are filled in. */
struct rig {
	wpool_options pool_options; /* workers: 1 on even ranks, 2 on odd ones */
	wpool_worklist_options list_options;
	wpool_mpi_options mpi_options;
	size_t item_size; /* 8 */
	wpool_chunk_fn *fn;

	wpool *pool;
	wpool_worklist *list;
	_Atomic int64_t count, sum; /* for the callback, whose argument is the rig */

	/* Of the pool's allocator. */
	_Atomic int64_t bytes, peak_bytes;
	_Atomic int failing_allocation; /* its number from now, from 1 */
};

/* Makes the pool and the list. rig_start() also attaches it. */
void rig_prepare(struct rig *rig);
void rig_start(struct rig *rig);

/* Waits, and checks that all ranks got the same status, and left no request or message behind. */
int rig_wait(struct rig *rig);

/* Destroys both, and checks that no memory or communicator is left. */
void rig_stop(struct rig *rig);

wpool_mpi_stats rig_stats(const struct rig *rig);
int first_owner(const struct rig *rig, int of_rank);

/* For items of 8 bytes. */
void add(struct rig *rig, int64_t item, int owner);
void emit(wpool_chunk *chunk, int64_t item, int owner);
int64_t item_at(const wpool_chunk *chunk, size_t index);

/* A callback that only counts the items. */
int count_items(wpool_context *context, wpool_chunk *chunk, void *rig);

/* Collective. */
int64_t total(int64_t value);
void check_same_everywhere(int64_t value);

uint64_t scramble(uint64_t value);
void pause_for(unsigned microseconds);

#endif
