/*
 * Every task goes to the master at the head, and shifts down a line of one-task buffers. Each
 * worker has `fanout` successors.
 */
#include "topology/topology.h"

static struct wp_feed feed(const struct wp_shape *shape, unsigned run_queue)
{
	unsigned master = wp_root_master(shape);
	if (run_queue == master)
		return (struct wp_feed){.upstream = WP_NO_RUN_QUEUE};
	unsigned predecessor = run_queue == 0 ? master : (run_queue - 1) / shape->fanout;
	return (struct wp_feed){.upstream = predecessor, .stock = 1};
}

const struct wp_topology wp_line = {
	.usual_fanout = 1,
	.most_workers = WPOOL_MAX_WORKERS,
	.moves_work = true,
	.entry = wp_root_master,
	.home = wp_home_at_root,
	.masters = wp_one_master,
	.feed = feed,
};
