/* A whole gzip program. PROGRAM is its path, and WORKERS_FLAG comes before a number of workers. */
#include "runtime.h"

#include <stdio.h>

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	static char workers[32];

	snprintf(workers, sizeof workers, WORKERS_FLAG "%u", setup->workers);
	*offered = (runtime){.gzip_command = {PROGRAM, workers}};
}
