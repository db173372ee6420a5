/*
 * Who is linked to whom. Each node numbers its outgoing arcs from 1: those are its *ports*. Any
 * number of threads may read a network. Calls that return false say why in *problem, and leave
 * the network for network_free().
 */
#ifndef ELECT_NETWORK_H
#define ELECT_NETWORK_H

#include <stdbool.h>
#include <stdint.h>

#include "common/error.h"

enum {
	NETWORK_MAX_NODES = 10 * 1000 * 1000,
	NETWORK_MAX_ARCS = 50 * 1000 * 1000
};

#define UNREACHED UINT32_MAX

struct network {
	uint32_t n, arcs;
	uint32_t *first; /* n + 1 entries: where each node's arcs start */
	uint32_t *heads;
	uint32_t *back; /* for each arc, the port of its head that leads back; NULL if not paired */
	uint32_t diameter; /* where the shape tells it; else 0 */
};

static inline unsigned network_degree(const struct network *network, uint32_t node)
{
	return network->first[node + 1] - network->first[node];
}

static inline uint32_t network_arc(const struct network *network, uint32_t node, unsigned port)
{
	return network->first[node] + port - 1;
}

static inline unsigned network_port(const struct network *network, uint32_t node, uint32_t arc)
{
	return arc - network->first[node] + 1;
}

/* The first port that leads from one node to the other, or 0. */
unsigned network_port_to(const struct network *network, uint32_t from, uint32_t to);

/* Room for n nodes and that many arcs, with `first` all zeros. */
void network_allocate(struct network *network, uint32_t n, uint32_t arcs);
void network_free(struct network *network);

/* Arcs in any order. It starts as zeros. */
struct arc_list {
	struct arc {
		uint32_t tail, head;
	} * arcs;
	size_t count, capacity;
};

void arc_list_add(struct arc_list *list, uint32_t tail, uint32_t head);
void arc_list_add_edge(struct arc_list *list, uint32_t a, uint32_t b);

/* Ports follow ascending neighbour; loops and repeated arcs are left out. Frees the list. */
void network_from_arcs(struct network *network, uint32_t n, struct arc_list *list);

/* Add the missing reverse arcs, and number the ports as network_from_arcs() does. */
void network_make_undirected(struct network *network);

/* The same, into a copy. */
void network_undirected(const struct network *network, struct network *copy);

/* The network with all arcs turned round. *origins, if asked for, tells which arc each one was. */
void network_reverse(const struct network *network, struct network *reverse, uint32_t **origins);

/* Set `back`. False unless every arc has one reverse, and none is a loop. */
bool network_pair_ports(struct network *network, struct problem *problem);

/* shapes.c */

enum ring_kind {
	RING_ONE_WAY,  /* NEXT alone */
	RING_TWO_WAY,  /* NEXT and PREVIOUS, which are separate links even if n is 1 or 2 */
	RING_OF_EDGES, /* likewise, but a simple graph: one edge if n is 2, and none if it is 1 */
};

void network_ring(struct network *network, uint32_t n, enum ring_kind kind);

/* Whether each node has an arc to the next position, and none but to the next and previous. */
bool network_is_ring(const struct network *network);

/* From text such as "star:5" or "grid:3x4". *phrase names it in a sentence: "a star". */
bool network_shape(struct network *network, const char *text, uint64_t seed, const char **phrase,
		   struct problem *problem);

/* parse.c */

/* From each node's neighbours in port order, such as "1 / 0 2 / 1". */
bool network_parse(struct network *network, const char *text, struct problem *problem);

struct graph;
bool network_from_graph(struct network *network, const struct graph *graph, const char *path,
			struct problem *problem);

/* distance.c */

/* Fill in the hops from `source` to each node, or UNREACHED. Returns a farthest node. */
uint32_t network_distances(const struct network *network, uint32_t source, uint32_t *distances);

/* Whether every node can reach every other. If not, *gap is two that have no path. */
bool network_is_connected(const struct network *network, struct arc *gap);

struct diameter {
	uint32_t least, most; /* equal if it is settled */
};

/*
 * The diameter of a connected network. The search gives up after following `effort` arcs, or once
 * it knows that the diameter is at most `enough`.
 */
struct diameter network_diameter(const struct network *network, uint64_t effort, uint64_t enough);

/* symmetry.c, for networks whose ports are paired */

/* Give each node the rank of its view, from 0 for the smallest. Returns the number of ranks. */
uint32_t network_rank_views(const struct network *network, uint32_t *ranks);

/* numberings.c */

/* Number each node's ports at random, and pair them. */
void network_shuffle_ports(struct network *network, uint64_t *random);

/* Show `visit` every connected simple network on n named nodes, with every numbering of ports. */
void network_for_each(uint32_t n, void (*visit)(const struct network *network, void *data),
		      void *data);

#endif
