/*
 * The trees of Unbalanced Tree Search (Olivier et al., LCPC 2006). A node is a SHA-1 digest, from
 * which its number of children and their digests follow, so a tree's shape cannot be foreseen.
 */
#ifndef PERF_UTS_H
#define PERF_UTS_H

#include <stdint.h>

typedef struct uts_tree {
	enum {
		UTS_GEOMETRIC,
		UTS_BINOMIAL
	} shape;
	uint32_t seed;
	unsigned branching; /* geometric: the mean number of children; binomial: the root's */
	unsigned depth;     /* geometric: nodes this deep are leaves */
	unsigned litter;    /* binomial: any other node has this many children, or none */
	double fertility;   /* binomial: the chance that it has them */
} uts_tree;

typedef struct uts_node {
	const uts_tree *tree;
	uint8_t digest[20];
	unsigned depth;
	unsigned children;
} uts_node;

void uts_root(const uts_tree *tree, uts_node *root);
void uts_child(const uts_node *parent, unsigned index, uts_node *child);

#endif
