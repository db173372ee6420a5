/* Branch and bound on a worklist: the most valuable goods that fit in a knapsack. */
#include <workpool/workpool.h>

#include <stdatomic.h>
#include <stdio.h>

enum {
	GOODS = 60,
	CAPACITY = 1500
};

/* In order of value per weight, the best first. */
static int weights[GOODS], values[GOODS];
static atomic_int best;

/* The goods before `next` have been decided. */
struct choice {
	int next, weight, value;
};

/* What the choice would be worth if goods could be cut. */
static int bound(struct choice choice)
{
	for (int i = choice.next; i < GOODS; i++) {
		if (choice.weight + weights[i] > CAPACITY)
			return choice.value + values[i] * (CAPACITY - choice.weight) / weights[i];
		choice.weight += weights[i];
		choice.value += values[i];
	}
	return choice.value;
}

static void consider(wpool_chunk *chunk, struct choice choice)
{
	if (choice.weight > CAPACITY)
		return;
	int known = best, hope = bound(choice);
	while (choice.value > known && !atomic_compare_exchange_weak(&best, &known, choice.value))
		continue;
	/* Low numbers go first, so the highest bound is explored first. */
	if (hope > best)
		*(struct choice *)wpool_emit(chunk, -hope, WPOOL_ANY_WORKER) = choice;
}

static int branch(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	(void)context;
	(void)arg;
	const struct choice *choices = chunk->items;
	for (size_t i = 0; i < chunk->count && -chunk->priority > best; i++) {
		struct choice left_out = choices[i], taken = choices[i];
		taken.weight += weights[taken.next];
		taken.value += values[taken.next];
		taken.next = ++left_out.next;
		consider(chunk, taken);
		consider(chunk, left_out);
	}
	return 0;
}

int main(void)
{
	for (int i = 0; i < GOODS; i++) {
		weights[i] = 20 + i * i / 20 + i;
		values[i] = weights[i] + 30;
	}
	wpool *pool;
	wpool_worklist *list;
	struct choice start = {0, 0, 0};
	if (wpool_create(&pool, NULL) ||
	    wpool_worklist_create(&list, pool, sizeof start, branch, NULL, NULL) ||
	    wpool_worklist_add(list, &start, 1, -bound(start), WPOOL_ANY_WORKER) ||
	    wpool_worklist_wait(list))
		return 1;
	printf("the best load is worth %d\n", best);
	wpool_worklist_destroy(list);
	return wpool_destroy(pool);
}
