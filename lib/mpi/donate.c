#include "mpi/donate.h"

#include "mpi/node.h"

enum {
	MOST_CHUNKS_AN_ASKER = 64
};

/* Donates the chunk's last items. */
static void donate_items(struct wp_node *node, wpool_chunk *chunk, size_t count)
{
	chunk->count -= count;
	struct wpool_batch batch = {(const char *)chunk->items +
					    chunk->count * node->facts.item_size,
				    count, NULL, chunk->priority, WPOOL_ANY_WORKER};
	int error = node->bridge.carry(&node->bridge, &batch);
	if (error)
		wpool_bridge_fail(node->list, error);
}

/* Each asker gets as much as this worker keeps, so that few donations are needed. */
static bool share_with(struct wp_node *node, struct wp_donor *donor, wpool_chunk *chunk,
		       int64_t askers)
{
	int64_t queued = wpool_bridge_queued(chunk), share = (queued + 1) / (askers + 1), given = 0;
	share = share < 1 ? 1 : share > MOST_CHUNKS_AN_ASKER ? MOST_CHUNKS_AN_ASKER : share;
	while (given < share * askers && wpool_bridge_carry_oldest(chunk))
		given++;
	if (given > 0 || chunk->owner != WPOOL_ANY_WORKER)
		return given > 0;
	/* Chunks in a master's queue are out of reach, so the next ones to come up are donated. */
	if (queued > 0)
		donor->owed = share * askers;
	bool can_split = chunk->count > 1;
	for (size_t left = (size_t)askers; left > 0 && chunk->count > 1; left--)
		donate_items(node, chunk, chunk->count > left ? chunk->count / (left + 1) : 1);
	return can_split;
}

void wp_donate_before_chunk(struct wpool_bridge *bridge, wpool_chunk *chunk, unsigned worker)
{
	struct wp_node *node = wp_node_of(bridge);
	struct wp_demand *demand = &node->demand;
	struct wp_donor *donor = &demand->donors[worker];
	unsigned flushes = atomic_load_explicit(&demand->flushes, memory_order_relaxed);
	if (flushes != donor->flushes)
		wpool_bridge_send_mail(chunk);
	donor->flushes = flushes;
	if (atomic_load_explicit(&demand->backlog, memory_order_relaxed) > 0)
		atomic_fetch_sub_explicit(&demand->backlog, (int64_t)chunk->count,
					  memory_order_relaxed);

	if (donor->owed > 0 && wpool_bridge_queued(chunk) <= 0)
		donor->owed = 0;
	int askers = atomic_load_explicit(&demand->askers, memory_order_relaxed);
	bool pays_debt = donor->owed > 0 && chunk->owner == WPOOL_ANY_WORKER;
	if (pays_debt) {
		donor->owed--;
		donate_items(node, chunk, chunk->count);
	}
	if (pays_debt || (askers > 0 && share_with(node, donor, chunk, askers)))
		atomic_store_explicit(&demand->askers, 0, memory_order_relaxed);
}

void wp_deliver(wpool_worklist *list, const struct wpool_batch *batch)
{
	struct wp_demand *demand = &wp_node_of(wpool_bridge_facts(list).bridge)->demand;
	atomic_fetch_add_explicit(&demand->backlog, (int64_t)batch->count, memory_order_relaxed);
	wpool_bridge_deliver(list, batch);
}
