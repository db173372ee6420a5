#include "common/heap.h"

#include "common/alloc.h"

void heap_push(struct heap *heap, struct timed entry)
{
	size_t hole = heap->count++;

	heap->entries = xgrow(heap->entries, &heap->capacity, heap->count, sizeof entry);
	for (; hole && comes_before(entry, heap->entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
		heap->entries[hole] = heap->entries[(hole - 1) / 2];
	heap->entries[hole] = entry;
}

void heap_replace_first(struct heap *heap, struct timed entry)
{
	struct timed *entries = heap->entries;
	size_t hole = 0;

	for (size_t child = 1; child < heap->count; hole = child, child = 2 * hole + 1) {
		if (child + 1 < heap->count && comes_before(entries[child + 1], entries[child]))
			child++;
		if (!comes_before(entries[child], entry))
			break;
		entries[hole] = entries[child];
	}
	entries[hole] = entry;
}

struct timed heap_pop(struct heap *heap)
{
	struct timed first = heap->entries[0];

	heap_replace_first(heap, heap->entries[--heap->count]);
	return first;
}
