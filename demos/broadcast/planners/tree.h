/* A broadcast tree whose nodes always serve their children in the best order. */
#ifndef BROADCAST_TREE_H
#define BROADCAST_TREE_H

#include "broadcast/schedule.h"

/*
 * A place in the tree, which one node holds. Nodes can exchange places; the links between places
 * stay. Times are counted from when the place has the message. In a multicast, a relay that is not
 * used has a place with no parent, and a subtree without receivers takes no time.
 */
struct place {
	int node;
	int parent, first_child, next_sibling; /* places, children in serving order; or NO_NODE */
	int size;        /* the nodes in its subtree that need the message, itself included */
	int64_t cost;    /* of the link from its parent */
	int64_t tail;    /* until its whole subtree has the message */
	int64_t end_sum; /* of the transfers in its subtree */
};

struct tree {
	const struct network *network;
	struct place *places;
	int *place_of;  /* each node's */
	uint64_t steps; /* places visited so far: a measure of time that repeats */
};

/* Compared in this order; less is better. */
struct merit {
	int64_t completion, end_sum;
};

static inline struct merit tree_merit(const struct tree *tree)
{
	const struct place *root = &tree->places[tree->network->root];

	return (struct merit){root->tail, root->end_sum};
}

static inline bool is_better(struct merit a, struct merit b)
{
	return a.completion < b.completion ||
	       (a.completion == b.completion && a.end_sum < b.end_sum);
}

static inline bool tree_has(const struct tree *tree, int node)
{
	return node == tree->network->root || tree->places[tree->place_of[node]].parent != NO_NODE;
}

/* Of a node in the tree, other than the root. */
static inline int tree_parent(const struct tree *tree, int node)
{
	return tree->places[tree->places[tree->place_of[node]].parent].node;
}

struct tree tree_from_schedule(const struct network *network, const struct schedule *schedule);
void tree_free(struct tree *tree);

/* Make `copy`, a tree of the same network, equal to `tree`. */
void tree_copy(struct tree *copy, const struct tree *tree);

/* Senders breadth first, and each one's transfers in serving order. */
struct schedule tree_schedule(const struct tree *tree);

/*
 * The two changes, to nodes other than the root. Each revisits only the paths up to the root, and
 * returns false, with nothing changed, if it would make a cycle or need a link that is missing.
 * A move takes the node's subtree along, and may bring a relay in. A relay may be exchanged for one
 * that is outside.
 */
bool tree_move(struct tree *tree, int node, int new_parent);
bool tree_exchange(struct tree *tree, int first, int second);

/* Take the node out if it is a relay that serves nobody, and so on up the tree. */
void tree_trim(struct tree *tree, int node);

#endif
