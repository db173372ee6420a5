/* Tasks are dealt to the workers in turn. There are no links, so nothing moves afterwards. */
#include "topology/topology.h"

static unsigned entry(const struct wp_shape *shape)
{
	(void)shape;
	return WP_EACH_IN_TURN;
}

static unsigned home(const struct wp_shape *shape, unsigned worker)
{
	(void)worker;
	return entry(shape);
}

const struct wp_topology wp_static = {
	.most_workers = WPOOL_MAX_STATIC_WORKERS,
	.entry = entry,
	.home = home,
};
