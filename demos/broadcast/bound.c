#include "broadcast/bound.h"

#include <stdlib.h>

#include "broadcast/paths.h"
#include "common/alloc.h"
#include "common/heap.h"

static int64_t greatest_distance(const struct network *network)
{
	struct path *paths = shortest_paths(network);
	int64_t greatest = 0;

	for (int node = 0; node < network->nodes; node++)
		if (needs_message(network, node) && paths[node].length > greatest)
			greatest = paths[node].length;
	free(paths);
	return greatest;
}

/* Lower each spans[k] to the time that the node needs for its k + 1 cheapest transfers. */
static void lower_spans(const struct network *network, int node, int64_t *spans)
{
	const uint16_t *receivers = receivers_by_cost(network, node);
	int64_t sum = 0;

	for (int k = 0; link_cost(network, node, receivers[k]) != NO_LINK; k++) {
		sum += link_cost(network, node, receivers[k]);
		spans[k] = sum < spans[k] ? sum : spans[k];
	}
}

struct ideal_sender {
	int64_t informed_at;
	const int64_t *next_span;
};

static struct timed next_arrival(const struct ideal_sender *senders, int id)
{
	return (struct timed){senders[id].informed_at + *senders[id].next_span, id};
}

/*
 * A node sends one message at a time, so its k-th transfer ends no sooner than the sum of its k
 * cheapest links after it was informed. Let every node but the root be as quick as the quickest,
 * for each k, and never run out of receivers. No real broadcast spreads faster than that one.
 */
static int64_t ideal_completion(const struct network *network)
{
	size_t nodes = (size_t)network->nodes;
	int64_t *root_spans = xmalloc(2 * nodes, sizeof *root_spans), *spans = root_spans + nodes;
	struct ideal_sender *senders = xmalloc(nodes, sizeof *senders);
	struct heap arrivals = {0};
	bool has_root = network->root != NO_NODE;
	int receivers = count_receivers(network) - !has_root; /* one of them may be chosen */
	int64_t now = 0;

	for (size_t k = 0; k < 2 * nodes; k++)
		root_spans[k] = NEVER;
	for (int node = 0; node < network->nodes; node++)
		lower_spans(network, node, node == network->root ? root_spans : spans);

	senders[0] = (struct ideal_sender){0, has_root ? root_spans : spans};
	heap_push(&arrivals, next_arrival(senders, 0));
	for (int informed = 1; informed <= receivers; informed++) {
		struct timed first = arrivals.entries[0];

		now = first.time;
		senders[first.id].next_span++;
		heap_replace_first(&arrivals, next_arrival(senders, first.id));
		senders[informed] = (struct ideal_sender){now, spans};
		heap_push(&arrivals, next_arrival(senders, informed));
	}
	free(arrivals.entries);
	free(senders);
	free(root_spans);
	return now;
}

int64_t lower_bound(const struct network *network)
{
	int64_t by_distance = network->root == NO_NODE ? 0 : greatest_distance(network);
	int64_t by_spread = ideal_completion(network);

	return by_distance > by_spread ? by_distance : by_spread;
}
