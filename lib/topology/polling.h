/* The two rules by which a worker that has nothing to do chooses whom to ask. */
#ifndef WP_TOPOLOGY_POLLING_H
#define WP_TOPOLOGY_POLLING_H

#include "os/cpu.h"

#include <workpool/pool.h>

/* What one worker remembers between polls. */
struct wp_poller {
	unsigned self, last;
	wpool_polling rule;
	uint64_t random;
	unsigned workers, regular; /* those to choose from, and how many of them are not spares */
};

/* Another of the workers, of which there must be at least two. */
static inline unsigned wp_poller_next(struct wp_poller *poller)
{
	if (poller->rule == WPOOL_POLL_RANDOM) {
		unsigned other = wp_random_below(&poller->random, poller->workers - 1);
		return other + (other >= poller->self);
	}
	do
		poller->last = poller->last + 1 < poller->workers ? poller->last + 1 : 0;
	while (poller->last == poller->self);
	return poller->last;
}

#endif
