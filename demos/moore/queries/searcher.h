/* One thread's searches, one after another, each of which stops at its last target. */
#ifndef MOORE_QUERIES_SEARCHER_H
#define MOORE_QUERIES_SEARCHER_H

#include <stdalign.h>

#include "common/heap.h"
#include "moore/solve/solve.h"

enum {
	SEARCHER_BUCKETS = 256
};

struct vertex_list {
	uint32_t *vertices;
	size_t count;
};

/* What all searchers of a graph share. */
struct search_plan {
	const struct graph *graph;
	enum sums sums; /* to start with */
	double delta;   /* the width of a bucket, in the unit of the graph's weights */
	/* NULL unless a weight is negative. Distance less potential never falls along an arc. */
	const struct distances *potentials;
};

/* Starts zeroed. */
struct searcher {
	alignas(128) struct distances distances; /* after a search, right for its targets */
	uint64_t relaxations;                    /* of all its searches */
	bool avoids_buckets;                     /* as they have wasted work on this graph */

	/* Entries are vertices with their keys. */
	struct bucket {
		struct timed *entries;
		size_t count, capacity;
	} ring[SEARCHER_BUCKETS];
	struct heap heap; /* of those beyond the ring, or of all */

	uint32_t *touched; /* the vertices that have a key, while they are few */
	size_t touched_count;
};

/* Returns false if a sum does not fit wide weights or doubles. */
bool searcher_run(struct searcher *searcher, const struct search_plan *plan, uint32_t source,
		  struct vertex_list targets);
void searcher_free(struct searcher *searcher);

/*
 * potentials.c: the distances from an extra vertex that has an arc to each source, as in Johnson's
 * algorithm. The graph's weights may become doubles. If a source reaches a negative cycle, that
 * source becomes *cycle_source. The caller frees the keys. Returns false as solve() does.
 */
bool find_potentials(struct graph *graph, struct vertex_list sources, wpool *pool,
		     struct distances *potentials, uint32_t *cycle_source, struct problem *problem);

#endif
