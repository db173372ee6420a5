/* A small random graph of futures, whose tasks check that they come after their prerequisites. */
#ifndef MODEL_GRAPH_H
#define MODEL_GRAPH_H

#include "pool.h"

enum {
	NODES = 4
};

struct node {
	wpool_future *future;
	struct node *after[NODES];
	unsigned after_count;
	int result; /* what its task returns */
	unsigned runs, discards;
};

struct graph {
	struct node nodes[NODES];
	wpool_group *group;
	wpool_future *gate; /* if set, it is a prerequisite of each node that has no other */
};

/* A group that counts the discards of a graph's nodes. */
wpool_group *start_graph_group(wpool *pool, wpool_group_options options);

/* Adds the nodes in order, until the group refuses one. Returns how many it took. */
unsigned graph_add_nodes(struct graph *graph);

/* After a wait for the node: it ran or was discarded, once, and `status` says which. */
void node_expect_ended(const struct node *node, int status);

/* Waits for the first `count` nodes, checks them, and releases their handles. */
void graph_end(struct graph *graph, unsigned count);

#endif
