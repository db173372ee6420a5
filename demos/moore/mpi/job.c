#include "moore/mpi/job.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/alloc.h"

enum {
	CARRY_ON = -1 /* in place of an exit status */
};

int job_rank, job_ranks;
static pthread_t main_thread;
static bool running, leading;

static int broadcast_status(int status)
{
	MPI_Bcast(&status, 1, MPI_INT, LEADER, MPI_COMM_WORLD);
	return status;
}

static void exit_on_all_ranks(int status, void *unused)
{
	(void)unused;
	/* Only the main thread may call MPI. A launcher also ends a job when a rank just exits. */
	if (!pthread_equal(pthread_self(), main_thread) || !running)
		return;
	if (leading) {
		broadcast_status(status);
		job_finish();
	} else {
		MPI_Abort(MPI_COMM_WORLD, status);
	}
}

void job_start(void)
{
	int granted;

	MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
	MPI_Comm_rank(MPI_COMM_WORLD, &job_rank);
	MPI_Comm_size(MPI_COMM_WORLD, &job_ranks);
	main_thread = pthread_self();
	running = true;
	on_exit(exit_on_all_ranks, NULL);
}

void job_finish(void)
{
	/* A launcher kills all ranks once one has exited with a status other than 0. */
	fflush(stdout);
	MPI_Barrier(MPI_COMM_WORLD);
	running = false;
	MPI_Finalize();
}

bool job_lead(void)
{
	return leading = job_rank == LEADER;
}

static _Noreturn void exit_together(int status)
{
	job_finish();
	exit(status);
}

void job_rejoin(void)
{
	int status = broadcast_status(CARRY_ON);

	leading = false;
	if (status != CARRY_ON)
		exit_together(status);
}

void job_require(bool holds, const struct problem *problem)
{
	int64_t first = job_least(holds ? job_ranks : job_rank);

	if (first == job_ranks)
		return;
	if (first == LEADER && job_rank == LEADER)
		notice("%s", problem->text);
	else if (first == job_rank)
		notice("%s (on rank %d)", problem->text, job_rank);
	exit_together(STATUS_ERROR);
}

uint64_t job_sum(uint64_t value)
{
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
	return value;
}

int64_t job_least(int64_t value)
{
	MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
	return value;
}

bool job_any(bool holds)
{
	return job_sum(holds) > 0;
}

void *job_gather(const void *own, size_t size)
{
	void *all = xmalloc((size_t)job_ranks, size);

	MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD);
	return all;
}

unsigned job_cpus(void)
{
	cpu_set_t own = {0}, anyones;
	MPI_Comm machine;
	int neighbours;

	sched_getaffinity(0, sizeof own, &own);
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	MPI_Comm_size(machine, &neighbours);
	MPI_Allreduce(&own, &anyones, sizeof own, MPI_BYTE, MPI_BOR, machine);
	MPI_Comm_free(&machine);

	int sharers =
		CPU_COUNT(&own) ? neighbours * CPU_COUNT(&own) / CPU_COUNT(&anyones) : neighbours;
	unsigned cpus = wpool_usable_cpus() / (unsigned)(sharers > 1 ? sharers : 1);

	return cpus < 1 ? 1 : cpus < WPOOL_MAX_WORKERS ? cpus : WPOOL_MAX_WORKERS;
}
