#include "broadcast/planners/offers.h"

#include <stdlib.h>

#include "common/alloc.h"

struct offers offers_new(const struct network *network, const struct schedule *schedule)
{
	struct offers offers = {
		.network = network,
		.schedule = schedule,
		.inboxes = xcalloc((size_t)network->nodes, sizeof(struct inbox)),
		.scratch = xmalloc((size_t)network->nodes, sizeof(int64_t)),
	};

	for (int node = 0; node < network->nodes; node++)
		offers.inboxes[node].best.time = NEVER;
	return offers;
}

/* Each heap went when its node was informed. */
void offers_free(struct offers *offers)
{
	free(offers->inboxes);
	free(offers->scratch);
}

static struct timed offer_of(const struct offers *offers, int from, int64_t cost)
{
	return (struct timed){offers->schedule->free_at[from] + cost, from};
}

void offers_add_sender(struct offers *offers, int node)
{
	free(offers->inboxes[node].heap.entries);
	for (int to = 0; to < offers->network->nodes; to++) {
		struct inbox *inbox = &offers->inboxes[to];
		int64_t cost = link_cost(offers->network, node, to);
		struct timed offer = offer_of(offers, node, cost);

		if (cost != NO_LINK && comes_before(offer, inbox->best)) {
			inbox->best = offer;
			inbox->best_cost = cost;
		}
	}
}

static void collect_new_offers(struct offers *offers, int to)
{
	struct inbox *inbox = &offers->inboxes[to];
	int informed = offers->schedule->count + 1;
	int64_t *costs = offers->scratch;

	/* Each cost of a column is a cache miss. In a loop of their own, the misses overlap. */
	for (int nth = inbox->senders_seen; nth < informed; nth++)
		costs[nth] = link_cost(offers->network, nth_informed(offers->schedule, nth), to);
	for (int nth = inbox->senders_seen; nth < informed; nth++)
		if (costs[nth] != NO_LINK)
			heap_push(
				&inbox->heap,
				offer_of(offers, nth_informed(offers->schedule, nth), costs[nth]));
	inbox->senders_seen = informed;
}

void offers_correct(struct offers *offers, int to)
{
	struct inbox *inbox = &offers->inboxes[to];

	if (offer_of(offers, inbox->best.id, inbox->best_cost).time == inbox->best.time)
		return;
	collect_new_offers(offers, to);
	for (;;) {
		struct timed first = inbox->heap.entries[0];

		inbox->best_cost = link_cost(offers->network, first.id, to);
		inbox->best = offer_of(offers, first.id, inbox->best_cost);
		if (inbox->best.time == first.time)
			return;
		heap_replace_first(&inbox->heap, inbox->best);
	}
}
