/*
 * Moore's method on one thread, with Tarjan's subtree disassembly (1981).
 *
 * When a vertex improves, the keys of all below it in the tree of parents are out of date. They
 * leave the tree, and are not scanned until the improvement reaches them. If the vertex that made
 * the offer is among them, the offer closes a negative cycle.
 */
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "moore/solve/search.h"

enum {
	PREFETCH_AHEAD = 8
};

/* The tree is a circular list in preorder, so a subtree is the run of deeper vertices. */
struct node {
	uint32_t previous, next;
	uint32_t depth; /* 0 until it is reached, and 1 at the source */
	bool in_tree, queued;
};

struct tree {
	struct node *nodes;
	uint32_t *queue; /* a ring, in which each vertex is at most once */
	size_t mask, front, back;
};

/* Take a vertex and its subtree out. Returns false, with the list whole, if `scanned` is there. */
static inline bool disassemble(struct node *nodes, uint32_t root, uint32_t scanned)
{
	uint32_t depth = nodes[root].depth, at = root;

	do {
		if (at == scanned)
			return false;
		nodes[at].in_tree = false;
		at = nodes[at].next;
	} while (nodes[at].depth > depth);
	nodes[nodes[root].previous].next = at;
	nodes[at].previous = nodes[root].previous;
	return true;
}

static inline void attach(struct tree *tree, uint32_t child, uint32_t parent)
{
	struct node *nodes = tree->nodes;

	tree->queue[tree->back & tree->mask] = child;
	tree->back += !nodes[child].queued;
	nodes[child] =
		(struct node){parent, nodes[parent].next, nodes[parent].depth + 1, true, true};
	nodes[nodes[parent].next].previous = child;
	nodes[parent].next = child;
}

/* In preorder, a vertex's parent is the nearest shallower one before it. */
static struct cycle trace_cycle(const struct node *nodes, uint32_t top, uint32_t bottom)
{
	struct cycle cycle = cycle_create(nodes[bottom].depth - nodes[top].depth + 1);
	uint32_t at = bottom;

	for (uint32_t i = cycle.length; i-- > 0;) {
		while (nodes[at].depth > nodes[top].depth + i)
			at = nodes[at].previous;
		cycle.vertices[i] = at;
	}
	return cycle;
}

static ALWAYS_INLINE void prefetch_ahead(enum sums sums, const struct distances *distances,
					 const struct tree *tree)
{
	if (tree->back - tree->front <= 2 * (size_t)PREFETCH_AHEAD)
		return;

	uint32_t soon = tree->queue[(tree->front + PREFETCH_AHEAD) & tree->mask];
	uint32_t later = tree->queue[(tree->front + 2 * (size_t)PREFETCH_AHEAD) & tree->mask];

	__builtin_prefetch(&distances->first[later]);
	__builtin_prefetch(&tree->nodes[later]);
	__builtin_prefetch(key_address(sums, distances, later));
	__builtin_prefetch(arc_address(sums, distances, distances->first[soon]));
}

static ALWAYS_INLINE enum outcome run(enum sums sums, struct search *search, struct tree tree)
{
	const struct distances distances = search->distances;

	while (tree.front != tree.back) {
		uint32_t vertex = tree.queue[tree.front++ & tree.mask];

		prefetch_ahead(sums, &distances, &tree);
		tree.nodes[vertex].queued = false;
		if (!tree.nodes[vertex].in_tree)
			continue;

		int64_t key = key_at(sums, &distances, vertex);
		uint32_t arc = distances.first[vertex], end = distances.first[vertex + 1];

		if (!has_room(&distances, key))
			return SEARCH_OVERFLOW;
		search->relaxations += end - arc;
		for (; arc < end; arc++) {
			uint32_t head = head_of(sums, &distances, arc);
			int64_t offer = extend(sums, &distances, key, arc);
			int64_t held = key_at(sums, &distances, head);

			/* Rounding can swallow an improvement on its way down a lost subtree. */
			bool returns = sums == SUMS_REAL && offer == held &&
				       tree.nodes[head].depth && !tree.nodes[head].in_tree;

			if (offer >= held && !returns)
				continue;
			if (tree.nodes[head].in_tree && !disassemble(tree.nodes, head, vertex)) {
				search->cycle = trace_cycle(tree.nodes, head, vertex);
				return SEARCH_CYCLE;
			}
			set_key(sums, &distances, head, offer);
			attach(&tree, head, vertex);
		}
	}
	return SEARCH_DONE;
}

enum outcome search_tarjan(struct search *search)
{
	uint32_t vertices = search->graph->vertices, source = search->frontier.entries->vertex;
	struct tree tree = {.nodes = bulk_alloc(vertices, sizeof *tree.nodes), .back = 1};

	while (tree.mask < vertices)
		tree.mask = 2 * tree.mask + 1;
	tree.queue = bulk_alloc(tree.mask + 1, sizeof *tree.queue);
	tree.queue[0] = source;
	memset(tree.nodes, 0, vertices * sizeof *tree.nodes);
	tree.nodes[source] = (struct node){source, source, 1, true, true};
	search->frontier.count = 0;

	enum outcome outcome = WITH_SUMS(search->distances.sums, run, search, tree);

	free(tree.nodes);
	free(tree.queue);
	return outcome;
}
