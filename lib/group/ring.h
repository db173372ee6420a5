/* A growing ring of tasks, oldest first, for a caller that holds a lock. It starts as zero. */
#ifndef WP_GROUP_RING_H
#define WP_GROUP_RING_H

#include "os/memory.h"
#include "queues/task.h"

#include <workpool/group.h>

union wp_ring_entry {
	struct wp_task task;
	wpool_completion completion;
	struct wpool_future *future;
};

struct wp_task_ring {
	union wp_ring_entry *entries;
	size_t capacity, first, count;
};

/* Makes room for `needed` in all, which is at most one more than it has. False without memory. */
bool wp_ring_reserve(struct wp_task_ring *ring, const struct wp_memory *memory, size_t needed);

/* Gives back what a burst left, and keeps room for `needed`. */
void wp_ring_trim(struct wp_task_ring *ring, const struct wp_memory *memory, size_t needed);
void wp_ring_destroy(struct wp_task_ring *ring, const struct wp_memory *memory);

static inline void wp_ring_push(struct wp_task_ring *ring, union wp_ring_entry entry)
{
	ring->entries[(ring->first + ring->count++) & (ring->capacity - 1)] = entry;
}

static inline const union wp_ring_entry *wp_ring_oldest(const struct wp_task_ring *ring)
{
	return &ring->entries[ring->first & (ring->capacity - 1)];
}

static inline union wp_ring_entry wp_ring_pop(struct wp_task_ring *ring)
{
	ring->count--;
	return ring->entries[ring->first++ & (ring->capacity - 1)];
}

#endif
