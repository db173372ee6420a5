/* The calls of common/progress.h, silent for a planning that is one of many. */
#ifndef BROADCAST_STAGE_H
#define BROADCAST_STAGE_H

#include "broadcast/planner.h"
#include "common/progress.h"

static inline void stage_begin(const struct planning *planning, const char *label, uint64_t steps)
{
	if (planning->show_progress)
		progress_begin(label, steps);
}

static inline void stage_advance(const struct planning *planning, uint64_t steps)
{
	if (planning->show_progress)
		progress_advance(steps);
}

static inline void stage_end(const struct planning *planning)
{
	if (planning->show_progress)
		progress_end();
}

#endif
