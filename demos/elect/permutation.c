#include "permutation.h"

#include "common/random.h"

static void swap(uint32_t *a, uint32_t *b)
{
	uint32_t kept = *a;

	*a = *b;
	*b = kept;
}

bool next_permutation(uint32_t *values, uint32_t count)
{
	if (count < 2)
		return false;

	uint32_t tail = count - 1; /* where the descending end begins */

	while (tail > 0 && values[tail - 1] > values[tail])
		tail--;
	for (uint32_t low = tail, high = count - 1; low < high; low++, high--)
		swap(&values[low], &values[high]);
	if (tail == 0)
		return false;

	uint32_t successor = tail;

	while (values[successor] < values[tail - 1])
		successor++;
	swap(&values[tail - 1], &values[successor]);
	return true;
}

void shuffle(uint32_t *values, uint32_t count, uint64_t *random)
{
	for (uint32_t left = count; left > 1; left--)
		swap(&values[left - 1], &values[random_below(random, left)]);
}
