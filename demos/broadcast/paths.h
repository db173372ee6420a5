/* Where the links of a network lead. The caller frees each result, which has an item a node. */
#ifndef BROADCAST_PATHS_H
#define BROADCAST_PATHS_H

#include "broadcast/network.h"

/* Whether a path leads there from the root. It passes only `allowed` nodes, unless that is NULL. */
bool *reachable_nodes(const struct network *network, int root, const bool *allowed);

/* The lowest node that needs the message and is not among those reached, or NO_NODE. */
int first_missed(const struct network *network, const bool *reached);

struct path {
	int64_t length; /* NEVER if there is none */
	int previous;   /* NO_NODE for the root, too */
};

/* From the network's root, by Dijkstra's method. */
struct path *shortest_paths(const struct network *network);

#endif
