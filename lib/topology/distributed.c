/* Each worker keeps what it makes. An idle one polls the others, in turn or at random. */

#include "topology/topology.h"

static unsigned entry(const struct wp_shape *shape)
{
	(void)shape;
	return WP_BY_SUBMITTER;
}

static unsigned home(const struct wp_shape *shape, unsigned worker)
{
	(void)shape;
	return worker;
}

const struct wp_topology wp_distributed = {
	.most_workers = WPOOL_MAX_WORKERS,
	.moves_work = true,
	.entry = entry,
	.home = home,
	.has_peer_links = true,
};
