/* Graph files, in the formats that docs/moore-formats.md describes. */
#ifndef COMMON_GRAPH_READ_H
#define COMMON_GRAPH_READ_H

#include "common/decimal.h"
#include "common/error.h"
#include "common/graph/graph.h"

struct wpool;

enum graph_format {
	GRAPH_DETECT, /* by the extension, else by the first lines */
	GRAPH_DIMACS,
	GRAPH_MTX,
	GRAPH_METIS,
	GRAPH_EDGES,
	GRAPH_CSV,
	GRAPH_TNTP,
	GRAPH_PAJEK,
	GRAPH_GRAPHML,
	GRAPH_MATRIX,
	GRAPH_NETWORKX,
};

/* Indexed by enum graph_format; ends with NULL. */
extern const char *const graph_format_names[];

/* The format that an extension names, after any .gz; else GRAPH_DETECT. */
enum graph_format graph_format_of_path(const char *path);

/* Zero selects each default. */
struct graph_options {
	enum graph_format format;
	struct links_options links;
	bool undirected; /* add the reverse of each arc that is not a loop */
	bool reversed;   /* turn every arc round */
	bool has_default_weight;
	struct decimal default_weight; /* of an arc whose weight is missing */
	uint32_t max_vertices;         /* if below GRAPH_MAX_VERTICES; more are refused at once */
	uint32_t block_bytes;          /* read at a time */
	struct graph_share share;
	struct wpool *pool; /* parses and builds; NULL: the calling thread does */
};

/*
 * Read a file, gzipped or not; "-" is standard input. Shows progress. Call it from one thread at
 * a time, outside the pool's tasks. The caller releases the graph, which has at least one vertex,
 * with graph_free().
 *
 * Returns false on bad input, with *graph zeroed. Fails the program when memory runs out.
 */
bool graph_read(struct graph *graph, const char *path, const struct graph_options *options,
		struct problem *problem);

#endif
