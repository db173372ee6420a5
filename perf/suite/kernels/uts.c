#include "uts.h"

#include <arpa/inet.h>
#include <math.h>
#include <nettle/sha1.h>
#include <string.h>

enum {
	MOST_GEOMETRIC_CHILDREN = 100
};

static void hash(const uint8_t *prefix, size_t length, uint32_t number, uint8_t *digest)
{
	uint8_t message[SHA1_DIGEST_SIZE + sizeof number];
	struct sha1_ctx context;

	number = htonl(number);
	memcpy(message, prefix, length);
	memcpy(message + length, &number, sizeof number);
	sha1_init(&context);
	sha1_update(&context, length + sizeof number, message);
	sha1_digest(&context, SHA1_DIGEST_SIZE, digest);
}

/* The digest's last 31 bits, as a number in [0, 1). */
static double uniform(const uts_node *node)
{
	uint32_t bits;

	memcpy(&bits, node->digest + sizeof node->digest - sizeof bits, sizeof bits);
	return (ntohl(bits) & INT32_MAX) * 0x1p-31;
}

static unsigned count_children(const uts_node *node)
{
	const uts_tree *tree = node->tree;

	if (tree->shape == UTS_BINOMIAL) {
		if (node->depth == 0)
			return tree->branching;
		return uniform(node) < tree->fertility ? tree->litter : 0;
	}
	if (node->depth >= tree->depth)
		return 0;
	double stop = 1.0 / (1 + tree->branching);
	unsigned children = (unsigned)(log(1 - uniform(node)) / log(1 - stop));
	return children < MOST_GEOMETRIC_CHILDREN ? children : MOST_GEOMETRIC_CHILDREN;
}

void uts_root(const uts_tree *tree, uts_node *root)
{
	static const uint8_t zeros[16];

	*root = (uts_node){.tree = tree};
	hash(zeros, sizeof zeros, tree->seed, root->digest);
	root->children = count_children(root);
}

void uts_child(const uts_node *parent, unsigned index, uts_node *child)
{
	child->tree = parent->tree;
	child->depth = parent->depth + 1;
	hash(parent->digest, sizeof parent->digest, index, child->digest);
	child->children = count_children(child);
}
