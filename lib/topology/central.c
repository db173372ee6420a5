/* Every task goes to one master, which serves each worker one at a time, oldest first. */
#include "topology/topology.h"

static struct wp_feed feed(const struct wp_shape *shape, unsigned run_queue)
{
	unsigned master = wp_root_master(shape);
	return (struct wp_feed){.upstream = run_queue == master ? WP_NO_RUN_QUEUE : master};
}

const struct wp_topology wp_central = {
	.most_workers = WPOOL_MAX_WORKERS,
	.moves_work = true,
	.entry = wp_root_master,
	.home = wp_home_at_root,
	.masters = wp_one_master,
	.feed = feed,
};
