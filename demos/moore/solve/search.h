/* One run of the algorithms, in one kind of arithmetic. */
#ifndef MOORE_SEARCH_H
#define MOORE_SEARCH_H

#include <workpool/workpool.h>

#include "moore/solve/cycle.h"
#include "moore/solve/distances.h"

/* A key for a vertex, by way of an arc from another. */
struct offer {
	uint32_t vertex, from;
	int64_t key;
};

/* Vertices whose arcs are yet to be relaxed. An entry whose key has since fallen is stale. */
struct frontier {
	struct offer *entries;
	size_t count, capacity;
};

struct search {
	const struct graph *graph;
	wpool *pool;
	struct distances distances;
	struct frontier frontier; /* where an algorithm starts, and what it leaves undone */
	double delta;             /* the width of a bucket, in the unit of the graph's weights */
	bool may_hand_back;       /* a parallel algorithm stops if its chunks are nearly empty */
	uint64_t relaxations;
	struct cycle cycle;
};

enum outcome {
	SEARCH_DONE,
	SEARCH_PAUSED,   /* the frontier holds the rest, for another algorithm */
	SEARCH_CYCLE,    /* a negative one, in `cycle` */
	SEARCH_OUTGROWN, /* a sum does not fit the arithmetic */
};

/* These block, and run on the pool. They fail the program when memory runs out. */
enum outcome search_fifo(struct search *search); /* the frontier holds the source alone */
enum outcome search_buckets(struct search *search);
enum outcome search_owner(struct search *search);

/* For weights of which none is negative. Pauses rather than let the frontier pass `widest`. */
enum outcome search_dijkstra(struct search *search, size_t widest);

/* For a frontier that holds the source alone. */
enum outcome search_tarjan(struct search *search);

/* A width of bucket that suits the graph, from a sample of its arcs. */
double choose_delta(const struct graph *graph);

#endif
