/*
 * The ranks as one program, which gives one message and one exit status. MPI's own errors end the
 * job, so no call checks for them. Every call here is collective, and for the main thread.
 */
#ifndef MOORE_MPI_JOB_H
#define MOORE_MPI_JOB_H

#include <stdint.h>
#include <workpool/mpi.h>

#include "common/error.h"

enum {
	LEADER = 0 /* the rank that writes */
};

/* Set once, by job_start(). */
extern int job_rank, job_ranks;

/* After it, a rank that fails alone, as for lack of memory, ends the job. */
void job_start(void);
void job_finish(void);

/*
 *	if (job_lead())
 *		what the leader does alone;
 *	job_rejoin();
 *
 * If the leader exits in between, all ranks exit with its status.
 */
bool job_lead(void);
void job_rejoin(void);

/* Unless it holds on every rank, the first on which it does not prints its problem, and all exit.
 */
void job_require(bool holds, const struct problem *problem);

uint64_t job_sum(uint64_t value);
int64_t job_least(int64_t value);
bool job_any(bool holds);

/* Every rank's bytes, in the order of the ranks. The caller frees them. */
void *job_gather(const void *own, size_t size);

/* The CPUs that this rank may use, divided among the ranks that may use them too. */
unsigned job_cpus(void);

#endif
