/*
 * Dijkstra's algorithm, with the frontier as a four-way heap in which stale entries stay. It does
 * not use common/heap.h, which is slower here.
 */
#include "common/alloc.h"
#include "moore/solve/search.h"

enum {
	HEAP_WAYS = 4
};

static inline void sift_up(struct offer *heap, size_t hole, struct offer entry)
{
	for (; hole && entry.key < heap[(hole - 1) / HEAP_WAYS].key; hole = (hole - 1) / HEAP_WAYS)
		heap[hole] = heap[(hole - 1) / HEAP_WAYS];
	heap[hole] = entry;
}

/* `count` is what remains without the least. */
static inline void remove_least(struct offer *heap, size_t count)
{
	size_t hole = 0;

	for (size_t child = 1; child < count; child = HEAP_WAYS * hole + 1) {
		size_t end = count - child < HEAP_WAYS ? count : child + HEAP_WAYS, best = child;
		int64_t best_key = heap[child].key;

		while (++child < end) {
			best = heap[child].key < best_key ? child : best;
			best_key = heap[child].key < best_key ? heap[child].key : best_key;
		}
		if (heap[count].key <= best_key)
			break;
		heap[hole] = heap[best];
		hole = best;
	}
	if (count)
		heap[hole] = heap[count];
}

/* A vertex that leads nowhere, or only back, improves nothing. Most around a hub are such. */
static ALWAYS_INLINE bool is_dead_end(enum sums sums, const struct distances *distances,
				      struct offer offer)
{
	uint32_t arc = distances->first[offer.vertex];
	uint32_t degree = distances->first[offer.vertex + 1] - arc;

	return degree == 0 || (degree == 1 && head_of(sums, distances, arc) == offer.from);
}

static ALWAYS_INLINE enum outcome run(enum sums sums, struct search *search, size_t widest)
{
	const struct distances distances = search->distances;
	struct frontier *frontier = &search->frontier;
	struct offer *heap = frontier->entries;
	size_t count = frontier->count;
	uint64_t relaxations = 0;
	enum outcome outcome = SEARCH_DONE;

	while (count) {
		uint32_t vertex = heap->vertex;
		int64_t key = heap->key;

		if (key != key_at(sums, &distances, vertex)) {
			remove_least(heap, --count);
			continue;
		}
		uint32_t arc = distances.first[vertex], end = distances.first[vertex + 1];
		size_t needed = count + (end - arc);
		bool is_hub = end - arc > widest;

		if (!has_room(&distances, key) || count > widest) {
			outcome = count > widest ? SEARCH_WIDE : SEARCH_OVERFLOW;
			break;
		}
		if (needed > frontier->capacity)
			heap = xgrow(heap, &frontier->capacity, needed, sizeof *heap);
		remove_least(heap, --count);
		relaxations += end - arc;
		for (; arc < end; arc++) {
			struct offer offer = {head_of(sums, &distances, arc), vertex,
					      extend(sums, &distances, key, arc)};

			if (offer.key >= key_at(sums, &distances, offer.vertex))
				continue;
			set_key(sums, &distances, offer.vertex, offer.key);
			if (is_hub && is_dead_end(sums, &distances, offer))
				continue;
			sift_up(heap, count++, offer);
		}
	}
	frontier->entries = heap;
	frontier->count = count;
	search->relaxations += relaxations;
	return outcome;
}

enum outcome search_dijkstra(struct search *search, size_t widest)
{
	for (size_t i = 1; i < search->frontier.count; i++)
		sift_up(search->frontier.entries, i, search->frontier.entries[i]);
	return WITH_SUMS(search->distances.sums, run, search, widest);
}
