/* Starting a job's first process, in a group of its own that the guard knows. */
#ifndef FLOW_SPAWN_H
#define FLOW_SPAWN_H

#include "flow/system/guard.h"

enum {
	STREAMS = 2 /* standard output and standard error: a descriptor each */
};

/*
 * How many jobs, up to `wanted`, may run at once within the limit on open files, if `spare` are
 * left for all else. At least 1. Raises our own limit as far as needed; jobs keep the old one.
 * Call it before any other thread exists, and before spawn_job().
 */
size_t spawn_prepare(size_t wanted, size_t spare);

/*
 * Any thread that outlives the job, as workers and spares do. Blocks until the program has been
 * loaded. `folder` may be NULL. The pipes from its streams do not block. Returns the process, or a
 * negative errno value.
 */
pid_t spawn_job(char **arguments, const char *folder, struct guard_entry *entry,
		int pipes[STREAMS]);

#endif
