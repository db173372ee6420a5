/* Rounds in the common heap, whose times are signed. A round may take all 64 bits. */
#ifndef ELECT_TIMED_H
#define ELECT_TIMED_H

#include "common/heap.h"

/* Flipping this bit keeps the order: round 0 becomes the least time. */
#define TIME_SIGN ((uint64_t)1 << 63)

/* `id` is a position or an arc, and the network's limits keep both within an int. */
static inline struct timed timed_at(uint64_t round, uint32_t id)
{
	return (struct timed){.time = (int64_t)(round ^ TIME_SIGN), .id = (int)id};
}

static inline uint64_t round_of(struct timed entry)
{
	return (uint64_t)entry.time ^ TIME_SIGN;
}

/* UINT64_MAX for an empty heap. */
static inline uint64_t first_round_in(const struct heap *heap)
{
	return heap->count ? round_of(heap->entries[0]) : UINT64_MAX;
}

static inline bool is_due_by(const struct heap *heap, uint64_t round)
{
	return heap->count && round_of(heap->entries[0]) <= round;
}

#endif
