#include "group/ring.h"

enum {
	FIRST_CAPACITY = 4,
	KEPT_CAPACITY = 64,
	SPARSE = 8
};

void wp_ring_destroy(struct wp_task_ring *ring, const struct wp_memory *memory)
{
	wp_release(memory, ring->entries, ring->capacity * sizeof *ring->entries);
}

static bool resize(struct wp_task_ring *ring, const struct wp_memory *memory, size_t capacity)
{
	struct wp_task_ring moved = {wp_allocate(memory, capacity * sizeof *ring->entries),
				     capacity, 0, 0};
	if (!moved.entries)
		return false;
	while (ring->count > 0)
		wp_ring_push(&moved, wp_ring_pop(ring));
	wp_ring_destroy(ring, memory);
	*ring = moved;
	return true;
}

bool wp_ring_reserve(struct wp_task_ring *ring, const struct wp_memory *memory, size_t needed)
{
	return needed <= ring->capacity ||
	       resize(ring, memory, ring->capacity ? 2 * ring->capacity : FIRST_CAPACITY);
}

void wp_ring_trim(struct wp_task_ring *ring, const struct wp_memory *memory, size_t needed)
{
	size_t capacity = ring->capacity;
	while (capacity > KEPT_CAPACITY && needed < capacity / SPARSE)
		capacity /= 2;
	if (capacity < ring->capacity)
		resize(ring, memory, capacity);
}
