/* Merge sort by fork and join. */
#include <workpool/workpool.h>

#include <stdio.h>
#include <string.h>

enum {
	COUNT = 1000003
};

struct part {
	int *values, *spare;
	size_t count;
};

static void merge(const struct part *part, size_t middle)
{
	const int *left = memcpy(part->spare, part->values, middle * sizeof(int));
	const int *left_end = left + middle, *right = part->values + middle;
	const int *right_end = part->values + part->count;
	for (int *out = part->values; left < left_end; out++)
		*out = right < right_end && *right < *left ? *right++ : *left++;
}

/* A fork costs about as much as a call, so there is no cut-off to tune. */
static uintptr_t sort(wpool_cursor *at, uintptr_t arg)
{
	const struct part *part = (const struct part *)arg;
	if (part->count < 2)
		return 0;
	size_t middle = part->count / 2;
	struct part left = {part->values, part->spare, middle};
	struct part right = {part->values + middle, part->spare + middle, part->count - middle};
	uintptr_t unused;
	sort(wpool_fork(at, sort, (uintptr_t)&right), (uintptr_t)&left);
	if (!wpool_join(at, &unused))
		sort(at, (uintptr_t)&right);
	merge(part, middle);
	return 0;
}

int main(void)
{
	static int values[COUNT], spare[COUNT];
	for (int64_t i = 0; i < COUNT; i++)
		values[i] = (int)(i * 618034 % COUNT);

	wpool *pool;
	struct part all = {values, spare, COUNT};
	if (wpool_create(&pool, NULL) || wpool_run(pool, sort, (uintptr_t)&all, NULL))
		return 1;
	int in_place = 0;
	for (int i = 0; i < COUNT; i++)
		in_place += values[i] == i;
	printf("%d of %d numbers in place\n", in_place, COUNT);
	return wpool_destroy(pool);
}
