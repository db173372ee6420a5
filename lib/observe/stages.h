/* What a pool remembers of its pipelines' serial stages, for the report. It starts as zero. */
#ifndef WP_OBSERVE_STAGES_H
#define WP_OBSERVE_STAGES_H

#include "os/lock.h"
#include "util/label.h"

#include <workpool/stats.h>

struct wp_serial_stages {
	struct wp_lock lock;
	uint64_t total, longest;
	char label[WPOOL_MAX_LABEL + 1];
};

/* Records the slowest serial stage of a pipeline that has ended. */
static inline void wp_serial_stages_add(struct wp_serial_stages *stages, const char *label,
					uint64_t time)
{
	wp_lock(&stages->lock);
	stages->total += time;
	if (time > stages->longest) {
		stages->longest = time;
		wp_copy_label(stages->label, sizeof stages->label, label);
	}
	wp_unlock(&stages->lock);
}

static inline void wp_serial_stages_read(struct wp_serial_stages *stages, wpool_pool_stats *stats)
{
	wp_lock(&stages->lock);
	stats->serial_stage_ns = stages->total;
	memcpy(stats->serial_stage, stages->label, sizeof stages->label);
	wp_unlock(&stages->lock);
}

#endif
