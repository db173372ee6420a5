#include "sort.h"

enum {
	INSERTION_LIMIT = 16
};

static void order(uint32_t *low, uint32_t *high)
{
	uint32_t a = *low, b = *high;

	*low = a < b ? a : b;
	*high = a < b ? b : a;
}

void sort_partition(sort_span span, sort_span *low, sort_span *high)
{
	uint32_t *keys = span.keys, *middle = keys + span.count / 2, *last = keys + span.count - 1;

	/* The median of three goes last, as the pivot. */
	order(keys, middle);
	order(keys, last);
	order(last, middle);

	/* Always swapping avoids a branch that random keys would mispredict half the time. */
	uint32_t pivot = *last;
	size_t below = 0;
	for (size_t i = 0; i < span.count - 1; i++) {
		uint32_t key = keys[i];

		keys[i] = keys[below];
		keys[below] = key;
		below += key < pivot;
	}
	*last = keys[below];
	keys[below] = pivot;
	*low = (sort_span){keys, below};
	*high = (sort_span){keys + below + 1, span.count - below - 1};
}

void sort_serial(sort_span span)
{
	while (span.count > INSERTION_LIMIT) {
		sort_span low;

		sort_partition(span, &low, &span);
		sort_serial(low);
	}
	for (size_t i = 1; i < span.count; i++) {
		uint32_t key = span.keys[i];
		size_t place = i;

		for (; place > 0 && span.keys[place - 1] > key; place--)
			span.keys[place] = span.keys[place - 1];
		span.keys[place] = key;
	}
}
