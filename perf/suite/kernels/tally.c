#include "tally.h"

#include <err.h>
#include <stdatomic.h>
#include <stdlib.h>

struct part {
	_Alignas(128) uint64_t sum;
	struct part *next;
};

__thread uint64_t *tally_mine;
static struct part *_Atomic parts;

uint64_t *tally_claim(void)
{
	struct part *part = aligned_alloc(_Alignof(struct part), sizeof *part);

	if (!part)
		err(EXIT_FAILURE, "tally");
	part->sum = 0;
	part->next = atomic_exchange(&parts, part);
	return &part->sum;
}

uint64_t tally_take(void)
{
	uint64_t total = 0;

	for (struct part *part = atomic_load(&parts); part; part = part->next) {
		total += part->sum;
		part->sum = 0;
	}
	return total;
}
