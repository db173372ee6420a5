/* The steps of a quicksort for random keys. */
#ifndef PERF_SORT_H
#define PERF_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Spans up to this long are sorted without tasks. */
enum {
	SORT_CUTOFF = 2048
};

typedef struct sort_span {
	uint32_t *keys;
	size_t count;
} sort_span;

/* Put one of three or more keys in its place, and give the spans on either side of it. */
void sort_partition(sort_span span, sort_span *low, sort_span *high);
void sort_serial(sort_span span);

#endif
