#include "run/orders.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"
#include "permutation.h"

const char *const order_names[] = {"random", "ascending", "descending", "ruler", NULL};

uint64_t *uids_from_ranks(const uint32_t *ranks, uint32_t n)
{
	uint64_t *uids = xmalloc(n, sizeof(*uids));

	for (uint32_t v = 0; v < n; v++)
		uids[v] = ranks[v] + (uint64_t)1;
	return uids;
}

/*
 * An HS process survives phase k if no greater UID is within 2^k hops. Marks that lie 3, 6, 12, ...
 * apart are just beyond that reach, and so keep many processes in the race.
 */
uint64_t *uids_on_ruler(uint32_t n, uint32_t spacing)
{
	uint64_t *uids = xcalloc(n, sizeof(*uids)), next = n, stride = spacing;

	while (stride < n)
		stride *= 2;
	for (; stride > 0; stride = stride > spacing ? stride / 2 : stride > 1)
		for (uint64_t v = 0; v < n; v += stride)
			if (uids[v] == 0)
				uids[v] = next--;
	return uids;
}

uint64_t *uids_in_order(uint32_t n, enum order order, uint64_t seed)
{
	if (order == ORDER_RULER)
		return uids_on_ruler(n, 3);

	uint32_t *ranks = xmalloc(n, sizeof(*ranks));
	/* A stream of its own, so that the UIDs have nothing to do with a random network. */
	uint64_t random = random_stream(seed, n);

	for (uint32_t v = 0; v < n; v++)
		ranks[v] = order == ORDER_DESCENDING ? n - 1 - v : v;
	if (order == ORDER_RANDOM)
		shuffle(ranks, n, &random);

	uint64_t *uids = uids_from_ranks(ranks, n);

	free(ranks);
	return uids;
}
