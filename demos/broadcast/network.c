#include "broadcast/network.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"
#include "common/random.h"

/* Of the random model: microseconds, and bytes a second. */
enum {
	LEAST_LATENCY = 10,
	MOST_LATENCY = 1000,
	LEAST_RATE = 10000,
	MOST_RATE = 200000000
};
enum {
	MICROSECONDS_A_SECOND = 1000000,
	SHOWN_DIGITS_LIMIT = 1000000
};

struct network network_new(int nodes)
{
	return (struct network){
		.nodes = nodes,
		.costs = bulk_alloc((size_t)nodes * (size_t)nodes, sizeof(int64_t)),
		.names = xcalloc((size_t)nodes, sizeof(char *)),
	};
}

/* A radix sort, so that ranking a whole matrix takes time in proportion to its size. */
static void rank_by_cost(const int64_t *costs, int nodes, uint16_t *order)
{
	enum {
		BITS = 8,
		DIGITS = 1 << BITS
	};
	uint16_t sorted[MAX_NODES];
	int64_t used_bits = 0;
	int count = 0, unlinked = 0;

	for (int i = 0; i < nodes; i++) {
		if (costs[i] == NO_LINK) {
			sorted[unlinked++] = (uint16_t)i;
			continue;
		}
		order[count++] = (uint16_t)i;
		used_bits |= costs[i];
	}
	memcpy(order + count, sorted, (size_t)unlinked * sizeof *order);
	for (int shift = 0; shift < 64; shift += BITS) {
		if ((used_bits >> shift) % DIGITS == 0)
			continue;
		int starts[DIGITS + 1] = {0};

		for (int i = 0; i < count; i++)
			starts[(costs[order[i]] >> shift & (DIGITS - 1)) + 1]++;
		for (int digit = 1; digit < DIGITS; digit++)
			starts[digit] += starts[digit - 1];
		for (int i = 0; i < count; i++)
			sorted[starts[costs[order[i]] >> shift & (DIGITS - 1)]++] = order[i];
		memcpy(order, sorted, (size_t)count * sizeof *order);
	}
}

void network_prepare(struct network *network)
{
	size_t nodes = (size_t)network->nodes;

	network->ranked = bulk_alloc(nodes * nodes, sizeof *network->ranked);
	for (size_t from = 0; from < nodes; from++) {
		if (!network->names[from])
			network->names[from] = xasprintf("%zu", from);
		network->costs[from * nodes + from] = NO_LINK;
		rank_by_cost(&network->costs[from * nodes], network->nodes,
			     &network->ranked[from * nodes]);
	}
}

void network_free(struct network *network)
{
	for (int node = 0; node < network->nodes; node++)
		free(network->names[node]);
	free(network->names);
	free(network->costs);
	free(network->ranked);
	free(network->is_relay);
}

int count_receivers(const struct network *network)
{
	int count = 0;

	for (int node = 0; node < network->nodes; node++)
		count += node != network->root && needs_message(network, node);
	return count;
}

uint64_t greatest_message_bytes(int nodes)
{
	uint64_t bytes = (uint64_t)(greatest_cost(nodes) - MOST_LATENCY) /
			 (MICROSECONDS_A_SECOND / LEAST_RATE);

	return bytes < MAX_MESSAGE_BYTES ? bytes : MAX_MESSAGE_BYTES;
}

static int64_t random_cost(uint64_t *state, uint64_t bytes)
{
	uint64_t latency = LEAST_LATENCY + random_below(state, MOST_LATENCY - LEAST_LATENCY + 1);
	uint64_t rate = LEAST_RATE + random_below(state, MOST_RATE - LEAST_RATE + 1);

	return (int64_t)(latency + (bytes * MICROSECONDS_A_SECOND + rate - 1) / rate);
}

struct network network_random(int nodes, uint64_t seed, struct random_model model)
{
	struct network network = network_new(nodes);
	int64_t *cost = network.costs;

	for (int from = 0; from < nodes; from++) {
		for (int to = 0; to < nodes; to++, cost++) {
			if (model.symmetric && to < from)
				*cost = link_cost(&network, to, from);
			else if (to != from)
				*cost = random_cost(&seed, model.message_bytes);
		}
	}
	network.unit = MICROSECONDS;
	network_prepare(&network);
	return network;
}

struct decimal_text time_text(const struct network *network, int64_t time)
{
	return decimal_format(time, network->places);
}

struct decimal_text time_rounded(const struct network *network, int64_t time)
{
	int64_t divisor = 1;
	int places = network->places;

	for (; places > 0 && time / divisor >= SHOWN_DIGITS_LIMIT; places--)
		divisor *= 10;
	return decimal_format((time + divisor / 2) / divisor, places);
}

double time_value(const struct network *network, int64_t time)
{
	return strtod(time_text(network, time).text, NULL);
}
