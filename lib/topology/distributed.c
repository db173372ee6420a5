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

/* A linear congruential step, of which only the high half is random enough. */
static unsigned random_below(struct wp_poller *poller, unsigned bound)
{
	poller->random = poller->random * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)((poller->random >> 32) * bound >> 32);
}

static unsigned next_peer(struct wp_poller *poller, unsigned workers)
{
	if (poller->rule == WPOOL_POLL_RANDOM) {
		unsigned other = random_below(poller, workers - 1);
		return other + (other >= poller->self);
	}
	do
		poller->last = poller->last + 1 < workers ? poller->last + 1 : 0;
	while (poller->last == poller->self);
	return poller->last;
}

const struct wp_topology wp_distributed = {
	.most_workers = WPOOL_MAX_WORKERS,
	.moves_work = true,
	.entry = entry,
	.home = home,
	.next_peer = next_peer,
};
