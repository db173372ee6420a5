/* A binary heap of timed entries: the earliest first, and among equals the lowest id. */
#ifndef COMMON_HEAP_H
#define COMMON_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct timed {
	int64_t time;
	int id;
};

/* Starts zeroed. entries[0] is the first; the owner frees `entries`. */
struct heap {
	struct timed *entries;
	size_t count, capacity;
};

static inline bool comes_before(struct timed a, struct timed b)
{
	return a.time < b.time || (a.time == b.time && a.id < b.id);
}

/* A `time` for a real number that is not negative. The bits of such doubles sort as they do. */
static inline int64_t real_time_key(double value)
{
	int64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits & INT64_MAX;
}

void heap_push(struct heap *heap, struct timed entry);

/* These two need a heap that is not empty. */
void heap_replace_first(struct heap *heap, struct timed entry);
struct timed heap_pop(struct heap *heap);

#endif
