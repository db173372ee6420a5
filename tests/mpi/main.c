/* The tests of workpool-mpi, for any number of ranks: test-mpi [PATTERN | --single-threaded] */
#include "rig.h"
#include "spy.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static int run_cases(const struct test_case *cases, const char *pattern)
{
	int count = 0;
	for (; cases->name; cases++) {
		if (fnmatch(pattern, cases->name, 0) != 0)
			continue;
		double began = MPI_Wtime();
		spy = (struct spy){.seed = scramble((uint64_t)rank)};
		if (rank == 0)
			fprintf(stderr, "%s: ", cases->name);
		cases->run();
		MPI_Barrier(MPI_COMM_WORLD);
		if (rank == 0)
			fprintf(stderr, "passed in %.2f s\n", MPI_Wtime() - began);
		count++;
	}
	return count;
}

int main(int argc, char **argv)
{
	const char *pattern = argc > 1 ? argv[1] : "*";
	bool single = strcmp(pattern, "--single-threaded") == 0;
	struct rig rig = {.fn = count_items};
	int granted;

	rig_prepare(&rig);
	CHECK_EQUAL(wpool_mpi_attach(rig.list, MPI_COMM_WORLD, NULL), -EINVAL);
	MPI_Init_thread(&argc, &argv, single ? MPI_THREAD_SINGLE : MPI_THREAD_FUNNELED, &granted);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	CHECK(ranks <= MOST_RANKS);
	if (!single)
		CHECK(run_cases(delivery_cases, pattern) + run_cases(balance_cases, pattern) +
		      run_cases(failure_cases, pattern) + run_cases(host_cases, pattern));

	bool attachable = granted >= MPI_THREAD_FUNNELED;
	CHECK_EQUAL(wpool_mpi_attach(rig.list, MPI_COMM_WORLD, NULL), attachable ? 0 : -ENOTSUP);
	MPI_Finalize();
	CHECK_EQUAL(wpool_worklist_destroy(rig.list), attachable ? -ESHUTDOWN : 0);
	return wpool_destroy(rig.pool);
}
