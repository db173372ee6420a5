/*
 * A directed, weighted graph in compressed rows. Vertices are numbered from 0: in the order of
 * their ids where a format declares 1..n, else in the order in which the file first mentions them.
 * Loops and parallel arcs are kept. Any number of threads may read a graph.
 *
 *	for (uint32_t arc = graph->first[v]; arc < graph->first[v + 1]; arc++)
 *		visit(graph_head(graph, arc));
 */
#ifndef COMMON_GRAPH_GRAPH_H
#define COMMON_GRAPH_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/links/options.h"

#define GRAPH_MAX_VERTICES UINT32_C(2000000000)
#define GRAPH_MAX_ARCS UINT32_C(4000000000) /* once edges have become two arcs each */
#define GRAPH_SPARE_ARCS 3 /* that follow the last narrow arc, so that vectors may load them */
#define NO_VERTEX UINT32_MAX

/* For inner loops, which the compiler specialises for the constants that a caller passes. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* The smallest form that holds every weight. */
enum weight_kind {
	WEIGHTS_NARROW, /* 32-bit multiples of 10^-places, in `narrow` */
	WEIGHTS_WIDE,   /* 64-bit multiples of 10^-places, in `wide` */
	WEIGHTS_REAL,   /* doubles, in `wide`; places is 0 */
};

struct narrow_arc {
	uint32_t head;
	int32_t weight;
};

struct __attribute__((packed, aligned(4))) wide_arc {
	uint32_t head;
	union {
		int64_t weight;
		double real;
	};
};

/*
 * The vertices whose arcs one process keeps. Stripes of 2^stripe_bits consecutive vertices are
 * dealt to the parts in turn, and a part's vertices are its *rows*, numbered from 0. With one
 * part, or all fields 0, every vertex is kept and is its own row.
 */
struct graph_share {
	uint32_t part, parts;
	unsigned stripe_bits;
	unsigned stripes_a_part; /* if not 0, a declared count of vertices resets stripe_bits */
};

/* Choose stripe_bits so that a part has at most stripes_a_part stripes, unless that is 0. */
void share_fit(struct graph_share *share, uint64_t vertices);

static inline bool share_keeps(struct graph_share share, uint32_t vertex)
{
	return share.parts <= 1 || (vertex >> share.stripe_bits) % share.parts == share.part;
}

/* The row of a vertex in the part that keeps it. */
static inline uint32_t share_row(struct graph_share share, uint32_t vertex)
{
	uint32_t stripe = vertex >> share.stripe_bits;

	if (share.parts <= 1)
		return vertex;
	return vertex - ((stripe - stripe / share.parts) << share.stripe_bits);
}

/* The vertex of one of the part's rows. */
static inline uint32_t share_vertex(struct graph_share share, uint32_t row)
{
	uint32_t own_stripe = row >> share.stripe_bits;

	if (share.parts <= 1)
		return row;
	return row + ((own_stripe * (share.parts - 1) + share.part) << share.stripe_bits);
}

/* How many of the vertices below `vertices` the part keeps. */
uint32_t share_rows(struct graph_share share, uint32_t vertices);

/* Apart from `rows`, `first` and the arcs, the fields describe the whole graph, not the share. */
struct graph {
	uint32_t vertices;
	uint64_t listed_arcs; /* before the option `undirected` doubles them */

	struct graph_share share;
	uint32_t rows;
	uint32_t *first; /* rows + 1 entries: where each row's arcs start */
	union {
		struct narrow_arc *narrow;
		struct wide_arc *wide;
	};

	enum weight_kind kind;
	int places;
	double lightest, heaviest; /* in multiples of 10^-places, rounded; 0 if there is no arc */

	bool symmetric; /* each arc is known to have an opposite of the same weight */
	uint32_t zones; /* a path may start or end at a vertex below this, but not pass */

	struct vertex_names *names;  /* NULL: vertex v is called v + 1 */
	struct vertex_names *labels; /* a second name for each vertex, or NULL */
	const char *format;          /* of the file, or NULL */
	char *columns[ROLE_COUNT]; /* that were read, as the option `columns` would say; or NULL */
	char *remark;              /* a choice of the reader's that the user should see, or NULL */
};

static inline uint32_t graph_head(const struct graph *graph, uint32_t arc)
{
	return graph->kind == WEIGHTS_NARROW ? graph->narrow[arc].head : graph->wide[arc].head;
}

/* For a graph whose weights are not WEIGHTS_REAL. */
static inline int64_t graph_weight(const struct graph *graph, uint32_t arc)
{
	return graph->kind == WEIGHTS_NARROW ? graph->narrow[arc].weight : graph->wide[arc].weight;
}

struct vertex_text {
	char digits[24];
};

/* What the file calls a vertex. The result lies in the graph or in *scratch. */
const char *graph_vertex_name(const struct graph *graph, uint32_t vertex,
			      struct vertex_text *scratch);

/* The same for its label, which is NULL if it has none besides its name. */
const char *graph_vertex_label(const struct graph *graph, uint32_t vertex,
			       struct vertex_text *scratch);

/* The vertex of that name or, failing that, label; or NO_VERTEX. */
uint32_t graph_find_vertex(const struct graph *graph, const char *name);

/* Turn the weights into WEIGHTS_REAL, for when their sums outgrow 63 bits. */
void graph_make_real(struct graph *graph);

/*
 * Remove the arcs that leave a zone, so that any search obeys the zones. If `source` is a zone, it
 * loses the arcs that enter it instead.
 */
void graph_close_zones(struct graph *graph, uint32_t source);

/* Release what the graph holds. A zeroed graph holds nothing. */
void graph_free(struct graph *graph);

#endif
