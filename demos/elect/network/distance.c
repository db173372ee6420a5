/* Hops between nodes, by breadth-first search. */
#include <stdlib.h>
#include <string.h>

#include "arithmetic.h"
#include "common/alloc.h"
#include "common/progress.h"
#include "network/network.h"

uint32_t network_distances(const struct network *network, uint32_t source, uint32_t *distances)
{
	uint32_t *queue = xmalloc(network->n, sizeof(*queue)), count = 0, v = source;

	memset(distances, 0xff, network->n * sizeof(*distances));
	distances[source] = 0;
	queue[count++] = source;
	for (uint32_t done = 0; done < count; done++) {
		v = queue[done];
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++) {
			uint32_t head = network->heads[arc];

			if (distances[head] == UNREACHED) {
				distances[head] = distances[v] + 1;
				queue[count++] = head;
			}
		}
	}
	free(queue);
	return v;
}

/* The first node that node 0 does not reach, or 0. */
static uint32_t first_unreached(const struct network *network)
{
	uint32_t *distances = xmalloc(network->n, sizeof(*distances)), v = 0;

	network_distances(network, 0, distances);
	while (v < network->n && distances[v] != UNREACHED)
		v++;
	free(distances);
	return v < network->n ? v : 0;
}

bool network_is_connected(const struct network *network, struct arc *gap)
{
	struct network reverse;

	*gap = (struct arc){0, first_unreached(network)};
	if (gap->head || network->back)
		return !gap->head;
	network_reverse(network, &reverse, NULL);
	gap->tail = first_unreached(&reverse);
	network_free(&reverse);
	return !gap->tail;
}

/*
 * A node's eccentricity is the distance to its farthest node, and the diameter is the greatest.
 * Searching from and to one pivot bounds every eccentricity, by the triangle inequality. Pivots
 * that may be peripheral raise the lower bound, and central ones cut the upper, so they alternate
 * (Takes and Kosters, 2011). Most networks need few pivots.
 */
struct eccentricities {
	uint32_t *least, *most; /* by node */
	uint32_t *from, *to;    /* the pivot */
	uint32_t lower, upper;  /* of the diameter */
	uint32_t peripheral, central;
};

static void narrow(struct eccentricities *known, uint32_t n, uint32_t pivots_eccentricity)
{
	uint32_t smallest = UINT32_MAX;

	known->upper = 0;
	for (uint32_t v = 0; v < n; v++) {
		uint64_t least = greater(known->to[v], pivots_eccentricity - known->from[v]);

		known->least[v] = (uint32_t)greater(known->least[v], least);
		known->most[v] =
			(uint32_t)lesser(known->most[v], known->to[v] + pivots_eccentricity);
		known->lower = (uint32_t)greater(known->lower, known->least[v]);
		if (known->most[v] > known->upper) {
			known->upper = known->most[v];
			known->peripheral = v;
		}
		if (known->least[v] < known->most[v] && known->least[v] < smallest) {
			smallest = known->least[v];
			known->central = v;
		}
	}
}

struct diameter network_diameter(const struct network *network, uint64_t effort, uint64_t enough)
{
	size_t n = network->n;
	struct network reverse = {0};

	if (network->diameter)
		return (struct diameter){network->diameter, network->diameter};

	uint32_t *arrays = xcalloc(4 * n, sizeof(*arrays));
	struct eccentricities known = {.least = arrays, .most = arrays + n, .from = arrays + 2 * n};
	uint64_t search = (n + network->arcs) * (network->back ? 1 : 2), pivots = 0;

	memset(known.most, 0xff, n * sizeof(*known.most));
	known.to = network->back ? known.from : arrays + 3 * n;
	if (!network->back)
		network_reverse(network, &reverse, NULL);
	progress_begin("finding the diameter", 0);
	do {
		uint32_t pivot = pivots++ % 2 ? known.peripheral : known.central;
		uint32_t farthest = network_distances(network, pivot, known.from);

		if (!network->back)
			network_distances(&reverse, pivot, known.to);
		narrow(&known, network->n, known.from[farthest]);
		progress_show("the diameter is from %u to %u", known.lower, known.upper);
	} while (greater(known.lower, enough) < known.upper && pivots * search < effort);
	progress_end();
	network_free(&reverse);
	free(arrays);
	return (struct diameter){known.lower, known.upper};
}
