/* One run of the algorithms, in one kind of arithmetic. */
#ifndef MOORE_SEARCH_H
#define MOORE_SEARCH_H

#include "moore/solve/solve.h"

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

enum {
	NO_HORIZON = 0
};

struct search {
	const struct graph *graph;
	wpool *pool;
	struct distances distances;
	struct frontier frontier; /* where an algorithm starts, and what it leaves undone */
	double delta;             /* the width of a bucket, in the unit of the graph's weights */
	bool may_stop_early;      /* a parallel algorithm stops if starved or wasteful */
	bool is_shared; /* with other processes: a vertex is a row, and the team seeks no cycle */
	uint64_t relaxations, offers_sent;

	/* For buckets with SUMS_32; see horizon.c. */
	uint32_t horizon_ahead;   /* how far ahead of the search it will be set; 0: never */
	_Atomic uint32_t horizon; /* the least key that is no longer offered, or NO_HORIZON */
	struct cycle cycle;
};

enum outcome {
	SEARCH_DONE,
	SEARCH_CYCLE,    /* a negative one, in `cycle` */
	SEARCH_OVERFLOW, /* a sum does not fit the arithmetic */

	/* After these the frontier holds the rest, for another algorithm. */
	SEARCH_WIDE,     /* the frontier has outgrown the heap */
	SEARCH_STARVED,  /* the chunks are nearly empty */
	SEARCH_WASTEFUL, /* a worker has relaxed far more than its share of the arcs */
	SEARCH_PAUSED,   /* the caller wants to look for a cycle */
};

/* These block, and run on the pool. They fail the program when memory runs out. */
enum outcome search_fifo(struct search *search); /* the frontier holds the source alone */
enum outcome search_buckets(struct search *search);
enum outcome search_owner(struct search *search);

/* For weights of which none is negative. Stops once the frontier is wider than `widest`. */
enum outcome search_dijkstra(struct search *search, size_t widest);

/* By a serial algorithm and the pool in turn. It chooses delta if that is 0. */
enum outcome search_adaptively(struct search *search, enum algorithm *chosen);

/* For a frontier that holds the source alone. */
enum outcome search_tarjan(struct search *search);

/* Make up for the offers that the horizon dropped, which may add to the frontier, and lift it.
 * Returns false if there is none. */
bool search_past_horizon(struct search *search);

/* A width of bucket that suits the graph, from a sample of its arcs. */
double choose_delta(const struct graph *graph);

/* Likewise, how far ahead to set a horizon; 0 if none would pay. For SUMS_32. */
uint32_t choose_horizon(const struct graph *graph);

/* Likewise, whether its negative weights are mild enough for buckets to pay. */
bool buckets_keep_order(const struct graph *graph);

/* From the unit of the file to that of the graph's weights; 0 stays 0. */
double scale_delta(const struct graph *graph, double delta);

#endif
