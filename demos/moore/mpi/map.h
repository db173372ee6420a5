/*
 * Which worker of which rank owns a vertex. The graph's share deals stripes of vertices to the
 * ranks, and each rank deals narrower blocks of its rows to its workers.
 */
#ifndef MOORE_MPI_MAP_H
#define MOORE_MPI_MAP_H

#include <workpool/worklist.h>

#include "common/graph/graph.h"

struct block {
	int owner;
	uint32_t skipped; /* a vertex less this is its row */
};

struct map {
	unsigned block_bits;
	struct block *blocks;
	int first_owner; /* of this rank */
	unsigned owners;
};

/* Join a new list to those of the other ranks. Collective. The caller frees `blocks`. */
struct map map_attach(wpool_worklist *list, const struct graph *graph);

static inline struct block map_block(const struct map *map, uint32_t vertex)
{
	return map->blocks[vertex >> map->block_bits];
}

static inline bool map_is_local(const struct map *map, int owner)
{
	return (unsigned)(owner - map->first_owner) < map->owners;
}

static inline int rank_of_vertex(const struct graph *graph, uint32_t vertex)
{
	return (int)((vertex >> graph->share.stripe_bits) % graph->share.parts);
}

#endif
