/*
 * A graph of futures and promises in a few groups, with a record of what became of each node.
 * Tasks wait only for earlier nodes, and the builder settles every promise without a worker's help,
 * so every graph can end.
 */
#ifndef STRESS_GRAPH_H
#define STRESS_GRAPH_H

#include "trial.h"

enum {
	GRAPH_BITS = 9,
	MOST_GROUPS = 3,
	MOST_EDGES = 6,
	NODE_FAILURE = 9
};

struct graph_group {
	wpool_group *group;
	wpool_group_options options;
	_Atomic uint64_t cancels;
};

struct node {
	struct graph *graph;
	struct graph_group *home;
	struct node *after[MOST_EDGES];
	unsigned edge_count;
	uint64_t needs[(1 << GRAPH_BITS) /
		       64]; /* a bit for itself and for all that it comes after */
	bool is_promise;
	bool is_kept;      /* its handle lasts to the end, so that tasks can use it */
	uint32_t last_use; /* otherwise it is released once this node has been made */
	int status;        /* what its task returns, or it is completed with */

	wpool_future *future;
	_Atomic(wpool_future *) published; /* the same, for tasks that may run before it is made */
	bool accepted;
	uint8_t runs, discards;
	_Atomic uint64_t completions, cancels, late_cancels;
};

struct graph {
	struct graph_group groups[MOST_GROUPS];
	unsigned group_count;
	bool may_stop;     /* only then do nodes fail, and are nodes and groups cancelled */
	bool is_abandoned; /* its open promises are left to wpool_destroy() */
	uint32_t count, whim_odds;
	uint64_t seed;
	struct node nodes[];
};

struct graph_rules {
	unsigned size_bits;
	bool joinable, keeps_all_handles, may_limit;
};

/* Makes the groups too. Returns NULL without memory. */
struct graph *graph_plan(const struct graph_rules *rules, uint64_t *random);

/* Makes the futures, and leaves some promises open. It blocks only if a group has a limit. */
void graph_build(struct graph *graph, uint64_t *random);

/* Completes or cancels each promise. */
void graph_close_promises(struct graph *graph, uint64_t *random);

/* Waits for a kept node, and checks its result. Returns false if the time ran out. */
bool graph_await_node(const struct node *node, int64_t timeout_ns);

/* Waits for a group of a graph that is built, and returns its status. */
int graph_await_group(const struct graph_group *home);

/* Once all has ended. */
void graph_check_group(const struct graph *graph, const struct graph_group *home, int status);

/* Once all has ended: checks each node, releases the handles, and frees all but the groups. */
void graph_settle(struct graph *graph);

#endif
