/* Arcs in the order in which a reader or a generator lists them, before they become a graph. */
#ifndef COMMON_GRAPH_ARCS_H
#define COMMON_GRAPH_ARCS_H

#include <pthread.h>

#include "common/graph/graph.h"
#include "common/graph/weight.h"

struct wpool;

struct listed_arc {
	uint64_t tail, head; /* vertices, by the time that the arc is stored */
	int64_t digits;
	int32_t places; /* or WEIGHT_INEXACT */
	uint32_t line;  /* for the reader's use */
};

static inline void arc_set_weight(struct listed_arc *arc, const struct decimal *number)
{
	bool exact = number->exact && number->places <= WEIGHT_MAX_PLACES;

	arc->digits = exact ? number->digits : real_to_bits(number->value);
	arc->places = exact ? number->places : WEIGHT_INEXACT;
}

/* What decides the form of a graph's weights. It covers the arcs that a share leaves out. */
struct weight_range {
	int places; /* or WEIGHT_INEXACT */
	int64_t least, greatest;
};

struct vertex_range {
	uint32_t least, greatest;
};

/* Consecutive arcs, packed: 12 bytes each, or 16 if a weight of theirs is not narrow. */
struct arc_block {
	uint32_t listed, loops; /* counted before the share was applied */
	uint32_t kept;
	uint32_t *ends[2]; /* the tails, then the heads */
	struct vertex_range span[2];
	struct weight_range weights;
	int32_t *narrow; /* one of these two is NULL */
	int64_t *wide;
};

struct arc_list {
	struct graph_share share;
	bool mirrored; /* each arc but a loop stands for its reverse too */
	bool reversed; /* each arc is turned round as it is stored */
	struct arc_block *blocks;
	size_t count, capacity;

	pthread_mutex_t slab_lock;
	struct slab *slabs;
};

void arc_list_init(struct arc_list *list, struct graph_share share, bool mirrored);
void arc_list_free(struct arc_list *list);

/* Append empty blocks and return the index of the first. Only arc_list_pack() may overlap. */
size_t arc_list_extend(struct arc_list *list, size_t blocks);

/*
 * Fill a block with those of the arcs that the share needs; the array is used as scratch space.
 * Threads may fill different blocks at once.
 */
void arc_list_store(struct arc_list *list, size_t block, struct listed_arc *arcs, size_t count);

/* The same for a block that the caller adds later. It may overlap any call but arc_list_free(). */
struct arc_block arc_list_pack(struct arc_list *list, struct listed_arc *arcs, size_t count);

struct arc_totals {
	uint64_t listed, loops;
};

struct arc_totals arc_list_totals(const struct arc_list *list);

/* The weights of both ranges in one form. */
struct weight_range weight_range_join(struct weight_range a, struct weight_range b);

static inline bool weight_range_is_narrow(struct weight_range range)
{
	return range.places != WEIGHT_INEXACT && range.least >= INT32_MIN &&
	       range.greatest <= INT32_MAX;
}

/*
 * Make a graph of at most GRAPH_MAX_ARCS arcs from the list, which stays the caller's. Its
 * listed_arcs are the list's, and it has no names. The pool may be NULL.
 */
void graph_build(struct graph *graph, const struct arc_list *list, uint32_t vertices,
		 struct wpool *pool);

#endif
