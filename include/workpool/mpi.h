/*
 * Worklists across the ranks of an MPI communicator. This is a second library, workpool-mpi, so
 * workpool.h does not include it.
 *
 * Each rank makes a pool and a worklist, and attaches the list. The lists then act as one: owners
 * are numbered through all ranks, and items without an owner go to ranks that run dry. Items cross
 * as bytes, so they must hold no pointers, and all ranks must lay them out alike.
 */
#ifndef WORKPOOL_MPI_H
#define WORKPOOL_MPI_H

#include <workpool/pool.h>
#include <workpool/worklist.h>

#include <mpi.h>

WPOOL_BEGIN_DECLS

/* Zero selects each default. */
typedef struct wpool_mpi_options {
	size_t size;
	/*
	 * How items without an owner move between ranks; the same on each. With WPOOL_DISTRIBUTED
	 * a rank that runs dry polls the others, with WPOOL_CENTRAL it asks rank 0, the master,
	 * and with WPOOL_STATIC they never move.
	 */
	wpool_topology topology;
	wpool_polling polling; /* only WPOOL_DISTRIBUTED polls */
	/*
	 * Workers wait while this many bytes are on their way to other ranks' owners, and a rank
	 * stops receiving while it is as far behind. 0: 4 MiB.
	 */
	size_t max_buffered;
} wpool_mpi_options;

#define WPOOL_MPI_OPTIONS_INIT WPOOL_SIZED(wpool_mpi_options)

/* What one rank has done since its list was attached. */
typedef struct wpool_mpi_stats {
	size_t size;
	uint64_t messages_sent;
	uint64_t bytes_sent;
	uint64_t items_addressed; /* sent to an owner on another rank */
	uint64_t items_given;     /* without an owner, sent to a rank that had asked */
	uint64_t polls_tried;     /* requests for items to another rank */
	uint64_t reductions;      /* collectives that looked for the end; not among the messages */
	uint64_t peak_buffered;   /* the most bytes that counted against max_buffered */
} wpool_mpi_stats;

#define WPOOL_MPI_STATS_INIT WPOOL_SIZED(wpool_mpi_stats)

/*
 * Join this rank's empty list to those of the other ranks of `comm`, until it is destroyed. NULL
 * options select the defaults. Pools may differ in size. From then on:
 *
 * - wpool_worklist_wait() and wpool_worklist_destroy() are collective. Each returns once no item
 *   is left on any rank or between them, and leaves no request pending. A failure or a cancel on
 *   one rank ends the run on all, and every rank's wait returns the same status.
 * - Items cross between ranks only while this thread is in one of those calls, or in
 *   wpool_worklist_wait_for(), which must be repeated until it returns 0. Other threads get -EPERM
 *   from all three, and after MPI_Finalize() they return -ESHUTDOWN.
 * - wpool_emit() and wpool_worklist_add() block while max_buffered bytes are on their way. Outside
 *   the pool and with no wait in progress, an add does not block, and its items are all kept.
 *
 * Threads:   collective. MPI must grant MPI_THREAD_FUNNELED, and the caller is then its main
 *            thread. No other thread of the library calls MPI.
 * Ownership: the communicator is duplicated, with its error handler. If that handler lets an MPI
 *            call fail, the run fails with -EIO. Destroy the list before the pool, and before
 *            MPI_Finalize(). The options are copied.
 * Blocks:    until every rank has called.
 *
 * Returns the same on every rank: 0; -EINVAL for a NULL list, a bad option, or ranks that differ in
 * item size or topology; -EBUSY if a list has items or is attached already; -ENOTSUP at
 * MPI_THREAD_SINGLE; or -ENOMEM. Without a word to the others, it returns -EINVAL if MPI is not
 * running or `comm` is no intracommunicator, -EPERM on a thread that may not call MPI, and -EIO.
 */
WPOOL_API int wpool_mpi_attach(wpool_worklist *list, MPI_Comm comm,
			       const wpool_mpi_options *options);

/*
 * The owner that is worker 0 of that rank. Its other workers follow, up to the first owner of
 * rank + 1, which may be the size of the communicator.
 *
 * Any thread; never blocks. Returns -EINVAL for another rank, or a list that is not attached.
 */
WPOOL_API int wpool_mpi_first_owner(const wpool_worklist *list, int rank);

/*
 * Fill *stats, whose size must be set.
 *
 * The thread that attached the list; blocks briefly on a lock. Returns 0, -EINVAL or -EPERM.
 */
WPOOL_API int wpool_mpi_stats_of_rank(const wpool_worklist *list, wpool_mpi_stats *stats);

WPOOL_END_DECLS

#endif
