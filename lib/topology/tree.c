/*
 * Workers are the leaves. Each `fanout` of them share a sub-master, each `fanout` sub-masters share
 * one a level higher, and so on up to the root, which serves no worker itself.
 */
#include "topology/topology.h"

enum {
	STOCK_PER_LEVEL = 32
};

static unsigned parents_of(const struct wp_shape *shape, unsigned children)
{
	return (children - 1) / shape->fanout + 1;
}

/* Sub-masters are numbered after the root, level by level from the lowest. */
static unsigned first_sub_master(const struct wp_shape *shape)
{
	return wp_root_master(shape) + 1;
}

static unsigned masters(const struct wp_shape *shape)
{
	unsigned width = parents_of(shape, shape->workers), count = 1 + width;
	while (width > shape->fanout) {
		width = parents_of(shape, width);
		count += width;
	}
	return count;
}

static unsigned home(const struct wp_shape *shape, unsigned worker)
{
	return first_sub_master(shape) + worker / shape->fanout;
}

static struct wp_feed feed(const struct wp_shape *shape, unsigned run_queue)
{
	if (run_queue < shape->workers)
		return (struct wp_feed){.upstream = home(shape, run_queue)};
	if (run_queue == wp_root_master(shape))
		return (struct wp_feed){.upstream = WP_NO_RUN_QUEUE};

	unsigned first = first_sub_master(shape), width = parents_of(shape, shape->workers);
	unsigned stock = STOCK_PER_LEVEL;
	while (run_queue >= first + width) {
		first += width;
		width = parents_of(shape, width);
		stock += STOCK_PER_LEVEL;
	}
	unsigned parent = first + width + (run_queue - first) / shape->fanout;
	return (struct wp_feed){width > shape->fanout ? parent : wp_root_master(shape), stock};
}

const struct wp_topology wp_tree = {
	.usual_fanout = 4,
	.least_fanout = 2,
	.most_workers = WPOOL_MAX_WORKERS,
	.moves_work = true,
	.entry = wp_root_master,
	.home = home,
	.masters = masters,
	.feed = feed,
};
