/* What the parts of workpool's runner share. */
#ifndef PERF_WORKPOOL_H
#define PERF_WORKPOOL_H

#include "runtime.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <workpool/workpool.h>

static inline void require(int result, const char *call)
{
	if (result)
		errx(EXIT_FAILURE, "%s: %s", call, strerror(abs(result)));
}

int empty_task(wpool_context *context, void *arg);

void offer_forks_and_loops(wpool *on, runtime *offered);
/* With `inside`, a task builds each graph. */
void offer_combined(wpool *on, wpool_group *own_group, bool inside, runtime *offered);

#endif
