/* Which nodes look alike, found centrally: ranks by the views of one depth give the next's. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "network/network.h"

struct ranking {
	const struct network *network;
	const uint32_t *ranks;
};

static int compare_numbers(uint32_t a, uint32_t b)
{
	return (a > b) - (a < b);
}

static int compare_nodes(const void *left, const void *right, void *data)
{
	const struct ranking *ranking = data;
	const struct network *network = ranking->network;
	uint32_t v = *(const uint32_t *)left, w = *(const uint32_t *)right;
	uint32_t a = network->first[v], b = network->first[w];
	int order = compare_numbers(ranking->ranks[v], ranking->ranks[w]);

	for (; !order && a < network->first[v + 1] && b < network->first[w + 1]; a++, b++) {
		order = compare_numbers(network->back[a], network->back[b]);
		if (!order)
			order = compare_numbers(ranking->ranks[network->heads[a]],
						ranking->ranks[network->heads[b]]);
	}
	/* A missing port comes after any that is present. */
	return order ? order
		     : compare_numbers(network_degree(network, w), network_degree(network, v));
}

uint32_t network_rank_views(const struct network *network, uint32_t *ranks)
{
	uint32_t n = network->n, count = 1, before = 0;
	uint32_t *nodes = xmalloc(n, sizeof(*nodes)), *shallower = xmalloc(n, sizeof(*shallower));
	struct ranking ranking = {network, shallower};

	for (uint32_t v = 0; v < n; v++) {
		nodes[v] = v;
		ranks[v] = 0;
	}
	/* Once a depth splits no class, no later one does. */
	while (before < count && count < n) {
		memcpy(shallower, ranks, n * sizeof(*ranks));
		qsort_r(nodes, n, sizeof(*nodes), compare_nodes, &ranking);
		before = count;
		count = 0;
		for (uint32_t i = 0; i < n; i++) {
			count += i == 0 || compare_nodes(&nodes[i - 1], &nodes[i], &ranking) != 0;
			ranks[nodes[i]] = count - 1;
		}
	}
	free(nodes);
	free(shallower);
	return count;
}
