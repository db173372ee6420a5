/* A worker's access to the listed queues of one lane, wherever they are. Only that worker calls. */
#ifndef WP_QUEUES_LANES_H
#define WP_QUEUES_LANES_H

#include "queues/handle.h"

/*
 * Takes from the next of the lane's queues that has work, in rotation, and looks at `most` of them
 * at most. Returns the run queue, or NULL. Without `task` it only looks.
 */
struct wp_run_queue *wp_lane_take_next(struct wp_handle *handle, enum wp_lane lane, unsigned most,
				       struct wp_task *task);

/*
 * The same, but first from the queue to which this worker itself adds, and then from run queue
 * `hint` or, if there is no such, from the one where it last found work. It goes on from a random
 * queue, and leaves the rotation where it is.
 */
struct wp_run_queue *wp_lane_take_nearest(struct wp_handle *handle, enum wp_lane lane,
					  unsigned hint, unsigned most, struct wp_task *task);

static inline bool wp_lane_is_listed(const struct wp_handle *handle, enum wp_lane lane)
{
	return wp_roster_count(&handle->network->rosters[lane]) > 0;
}

/* Whether the lane has work that this worker may take. A hint, unless the caller has fenced. */
static inline bool wp_lane_has_work(struct wp_handle *handle, enum wp_lane lane)
{
	return wp_lane_is_listed(handle, lane) && wp_lane_take_next(handle, lane, UINT_MAX, NULL);
}

/* The same for the tasks and the groups of one priority. */
static inline bool wp_lanes_have_work(struct wp_handle *handle, enum wp_priority priority)
{
	return wp_lane_has_work(handle, wp_task_lane(priority)) ||
	       wp_lane_has_work(handle, wp_group_lane(priority));
}

#endif
