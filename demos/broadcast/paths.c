#include "broadcast/paths.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/heap.h"

bool *reachable_nodes(const struct network *network, int root, const bool *allowed)
{
	bool *reached = xcalloc((size_t)network->nodes, sizeof *reached);
	int *queue = xmalloc((size_t)network->nodes, sizeof *queue), count = 1;

	queue[0] = root;
	reached[root] = true;
	for (int next = 0; next < count && count < network->nodes; next++) {
		int from = queue[next];

		for (const uint16_t *to = receivers_by_cost(network, from);
		     link_cost(network, from, *to) != NO_LINK; to++) {
			if (reached[*to] || (allowed && !allowed[*to]))
				continue;
			reached[*to] = true;
			queue[count++] = *to;
		}
	}
	free(queue);
	return reached;
}

int first_missed(const struct network *network, const bool *reached)
{
	for (int node = 0; node < network->nodes; node++)
		if (!reached[node] && needs_message(network, node))
			return node;
	return NO_NODE;
}

struct path *shortest_paths(const struct network *network)
{
	struct path *paths = xmalloc((size_t)network->nodes, sizeof *paths);
	bool *settled = xcalloc((size_t)network->nodes, sizeof *settled);

	for (int node = 0; node < network->nodes; node++)
		paths[node] = (struct path){node == network->root ? 0 : NEVER, NO_NODE};
	for (struct timed latest = {0, network->root}; latest.id != NO_NODE;) {
		struct timed nearest = {NEVER, NO_NODE};

		settled[latest.id] = true;
		for (int node = 0; node < network->nodes; node++) {
			int64_t through = latest.time + link_cost(network, latest.id, node);

			if (through < paths[node].length)
				paths[node] = (struct path){through, latest.id};
			if (!settled[node] && paths[node].length < nearest.time)
				nearest = (struct timed){paths[node].length, node};
		}
		latest = nearest;
	}
	free(settled);
	return paths;
}
