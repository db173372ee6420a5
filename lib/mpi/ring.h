/* A first-in first-out queue of ranks, in which each stands at most once. */
#ifndef WP_MPI_RING_H
#define WP_MPI_RING_H

#include "os/memory.h"

#include <stdbool.h>

struct wp_ring_place {
	int rank;    /* at this position */
	bool queued; /* of the rank with this number */
};

struct wp_rank_ring {
	struct wp_ring_place *places;
	int capacity, first, count;
};

/* Returns false without memory. Destroying zeroed memory is harmless. */
static inline bool wp_ranks_init(struct wp_rank_ring *ring, int ranks,
				 const struct wp_memory *memory)
{
	*ring = (struct wp_rank_ring){
		wp_allocate_lines(memory, (size_t)ranks, sizeof *ring->places), ranks, 0, 0};
	return ring->places != NULL;
}

static inline void wp_ranks_destroy(struct wp_rank_ring *ring, const struct wp_memory *memory)
{
	wp_release_lines(memory, ring->places, (size_t)ring->capacity, sizeof *ring->places);
}

static inline bool wp_ranks_have(const struct wp_rank_ring *ring, int rank)
{
	return ring->places[rank].queued;
}

static inline void wp_ranks_put(struct wp_rank_ring *ring, int rank)
{
	if (wp_ranks_have(ring, rank))
		return;
	ring->places[rank].queued = true;
	ring->places[(ring->first + ring->count++) % ring->capacity].rank = rank;
}

/* The ring must not be empty. */
static inline int wp_ranks_take(struct wp_rank_ring *ring)
{
	int rank = ring->places[ring->first].rank;
	ring->places[rank].queued = false;
	ring->first = (ring->first + 1) % ring->capacity;
	ring->count--;
	return rank;
}

#endif
