/* A network: the time that the message takes from each node to each other, and who has it first. */
#ifndef BROADCAST_NETWORK_H
#define BROADCAST_NETWORK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "broadcast/units.h"
#include "common/decimal.h"

enum {
	MAX_NODES = 10000,
	NO_NODE = -1,
	DEFAULT_MESSAGE_BYTES = 1000000
};

/* Later than any schedule ends, and safe to add a cost to. */
#define NEVER (INT64_C(1) << 62)
#define NO_LINK NEVER
#define MAX_MESSAGE_BYTES UINT64_C(1000000000000)

/* Once prepared, it is only read, so threads may share it. */
struct network {
	int nodes;
	int root;          /* NO_NODE: planning is to choose it */
	bool *is_relay;    /* for each node: it need not get the message. NULL in a broadcast */
	int64_t *costs;    /* [from * nodes + to]; NO_LINK on the diagonal */
	int places;        /* a cost of 1 is 10^-places of the unit */
	enum unit_id unit; /* NO_UNIT: the table does not say */
	bool has_names, is_from_list;
	char **names;     /* without names of their own, their row numbers */
	uint16_t *ranked; /* see receivers_by_cost() */
};

static inline int64_t link_cost(const struct network *network, int from, int to)
{
	return network->costs[(size_t)from * (size_t)network->nodes + (size_t)to];
}

static inline void set_link_cost(struct network *network, int from, int to, int64_t cost)
{
	network->costs[(size_t)from * (size_t)network->nodes + (size_t)to] = cost;
}

static inline bool needs_message(const struct network *network, int node)
{
	return !network->is_relay || !network->is_relay[node];
}

/* Nodes other than the root that need the message. */
int count_receivers(const struct network *network);

/* All nodes, by the cost from `from` and then by number. At least the last has no link. */
static inline const uint16_t *receivers_by_cost(const struct network *network, int from)
{
	return &network->ranked[(size_t)from * (size_t)network->nodes];
}

/* With no cost above this, even the sum of all ends in a schedule stays below NEVER. */
static inline int64_t greatest_cost(int nodes)
{
	return NEVER / nodes / nodes - 1;
}

/* A network whose costs, and any names, are yet to be set; network_prepare() comes after that. */
struct network network_new(int nodes);
void network_prepare(struct network *network);
void network_free(struct network *network);

struct random_model {
	bool symmetric;
	uint64_t message_bytes; /* at most greatest_message_bytes() */
};

uint64_t greatest_message_bytes(int nodes);

/* A prepared network with root 0, in microseconds. docs/broadcast.md has the formula. */
struct network network_random(int nodes, uint64_t seed, struct random_model model);

/* A time in the network's unit: whole, or for people, with no decimals past its sixth digit. */
struct decimal_text time_text(const struct network *network, int64_t time);
struct decimal_text time_rounded(const struct network *network, int64_t time);
double time_value(const struct network *network, int64_t time);

#endif
