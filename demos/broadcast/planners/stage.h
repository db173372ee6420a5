/* The calls of common/progress.h, for a planning that may be one of many and must then be silent.
 */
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
