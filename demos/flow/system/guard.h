/*
 * The guard is a small process that outlives this one by a moment, however this one ends, even by
 * SIGKILL. It then kills the jobs that still run and removes the scratch folders.
 *
 * It keeps the descriptors that were open when it started until the jobs are dead. So whoever
 * waits for an agent's pipe to close, or for a journal's lock, never overlaps those jobs.
 *
 * A process has one guard. Only a process with one thread may start it.
 */
#ifndef FLOW_GUARD_H
#define FLOW_GUARD_H

#include <stdbool.h>
#include <sys/types.h>

/* A job's entry in memory shared with the guard. The job fills it in before it executes. */
struct guard_entry {
	_Atomic pid_t group;
	volatile int start_error;
	bool taken;
};

/*
 * Make a scratch folder under $TMPDIR and, with `staging`, another in the current directory, from
 * which files can be renamed into place. `lock` is a descriptor to close before the folders are
 * removed, or -1. Fails the program on an error.
 */
void guard_start(bool staging, int lock);

/* Have the guard act now, and wait for it. exit() does this too. */
void guard_stop(void);

/* A job that finds this false after its vfork() holds the lifeline, so the guard will know it. */
bool guard_is_stopping(void);

/* Stop the process groups of all jobs, and the run's clock; or let them go on. */
void guard_suspend_jobs(bool suspended);

/* Whether a process group is that of a job. Any thread. */
bool guard_knows_group(pid_t group);

/* NULL if too many jobs run. */
struct guard_entry *guard_take_entry(void);
void guard_release_entry(struct guard_entry *entry);

/* A new name in one of the two folders, for any thread. The caller frees it. */
char *guard_scratch_path(void);
char *guard_staging_path(void);

#endif
