/* A rank of wpool-moore --mpi on which a thread other than the main one runs out of memory. */
#include <pthread.h>
#include <stdio.h>

#include "common/alloc.h"
#include "moore/mpi/job.h"

/* Through MPI's profiling interface, this takes the place of the library's. */
int MPI_Abort(MPI_Comm communicator, int status)
{
	fputs("a worker called MPI_Abort\n", stderr);
	return PMPI_Abort(communicator, status);
}

static void *run_out_of_memory(void *unused)
{
	(void)unused;
	fail_out_of_memory();
}

int main(void)
{
	pthread_t worker;

	job_start();
	if (job_rank != LEADER && pthread_create(&worker, NULL, run_out_of_memory, NULL) == 0)
		pthread_join(worker, NULL);
	job_finish();
	return 0;
}
