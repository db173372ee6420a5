#include "queues/network.h"

#include "os/rcu.h"

enum {
	DEQUE_LEAST_SLOTS = 256
};

static size_t peer_cells(const struct wp_network *network)
{
	return (size_t)network->shape.workers * network->shape.workers;
}

static _Atomic uint64_t *peer_cell(const struct wp_network *network, unsigned from, unsigned to)
{
	return &network->peer_transfers[(size_t)to * network->shape.workers + from];
}

static void link_upstream(struct wp_network *network)
{
	for (unsigned i = 0; i < network->run_queue_count; i++) {
		struct wp_run_queue *run_queue = &network->run_queues[i];
		struct wp_feed feed = network->topology->feed(&network->shape, i);
		run_queue->stock = feed.stock;
		run_queue->has_buffer = i < network->shape.workers && feed.stock > 0;
		if (feed.upstream != WP_NO_RUN_QUEUE) {
			run_queue->upstream = &network->run_queues[feed.upstream];
			run_queue->upstream->children++;
		}
	}
	for (unsigned i = 0; i < network->run_queue_count; i++) {
		struct wp_run_queue *run_queue = &network->run_queues[i];
		for (struct wp_run_queue *above = run_queue->upstream; above;
		     above = above->upstream)
			run_queue->depth++;
	}
}

static int init_run_queue(struct wp_network *network, unsigned number)
{
	struct wp_run_queue *run_queue = &network->run_queues[number];
	run_queue->number = number;
	for (int priority = 0; priority < WP_PRIORITIES; priority++)
		wp_fifo_init(&run_queue->inbox[priority], network->memory);
	wp_fifo_init(&run_queue->mailbox, network->memory);
	if (number >= network->shape.workers ||
	    network->topology->home(&network->shape, number) != number)
		return 0;
	return wp_deque_init(&run_queue->deque, network->memory, WP_TASK_WORDS, DEQUE_LEAST_SLOTS);
}

int wp_network_init(struct wp_network *network, const struct wp_topology *topology,
		    struct wp_shape shape, const struct wp_memory *memory)
{
	network->topology = topology;
	network->memory = memory;
	network->shape = shape;
	network->entry = topology->entry(&shape);
	unsigned count = shape.workers + (topology->masters ? topology->masters(&shape) : 0);
	network->run_queues = wp_allocate_lines(memory, count, sizeof *network->run_queues);
	if (!network->run_queues)
		return -ENOMEM;
	network->run_queue_count = count;
	for (unsigned i = 0; i < count; i++)
		if (init_run_queue(network, i) != 0)
			return -ENOMEM;
	if (topology->feed)
		link_upstream(network);
	if (!topology->next_peer)
		return 0;
	network->peer_transfers = wp_allocate_lines(memory, peer_cells(network), sizeof(uint64_t));
	return network->peer_transfers ? 0 : -ENOMEM;
}

void wp_network_destroy(struct wp_network *network)
{
	for (unsigned i = 0; i < network->run_queue_count; i++) {
		struct wp_run_queue *run_queue = &network->run_queues[i];
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			wp_fifo_destroy(&run_queue->inbox[priority]);
		wp_fifo_destroy(&run_queue->mailbox);
		wp_deque_destroy(&run_queue->deque);
	}
	wp_link_table_free(network, atomic_load_explicit(&network->table, memory_order_relaxed));
	wp_release_lines(network->memory, network->peer_transfers, peer_cells(network),
			 sizeof(uint64_t));
	wp_release_lines(network->memory, network->run_queues, network->run_queue_count,
			 sizeof *network->run_queues);
}

static size_t table_bytes(const struct wp_network *network)
{
	return sizeof(struct wp_link_table) +
	       network->run_queue_count * sizeof(struct wp_run_queue *);
}

struct wp_link_table *wp_link_table_make(struct wp_network *network, unsigned workers)
{
	struct wp_link_table *table = wp_allocate_lines(network->memory, 1, table_bytes(network));
	if (!table)
		return NULL;
	/* Put each run queue on a worker's way to the root at its own number, then close the gaps.
	 */
	for (unsigned i = 0; i < workers; i++)
		for (struct wp_run_queue *run_queue = &network->run_queues[i];
		     run_queue && !table->run_queues[run_queue->number];
		     run_queue = run_queue->upstream)
			table->run_queues[run_queue->number] = run_queue;
	for (unsigned i = 0; i < network->run_queue_count; i++)
		if (table->run_queues[i])
			table->run_queues[table->count++] = table->run_queues[i];
	return table;
}

void wp_link_table_free(struct wp_network *network, struct wp_link_table *table)
{
	while (table) {
		struct wp_link_table *replaced = table->replaced;
		wp_release_lines(network->memory, table, 1, table_bytes(network));
		table = replaced;
	}
}

void wp_link_table_install(struct wp_network *network, struct wp_link_table *table)
{
	table->replaced = atomic_load_explicit(&network->table, memory_order_relaxed);
	/* Pairs with the acquire in wp_network_find(). */
	atomic_store_explicit(&network->table, table, memory_order_release);
}

void wp_link_table_reclaim(struct wp_network *network)
{
	struct wp_link_table *table = atomic_load_explicit(&network->table, memory_order_relaxed);
	if (table->replaced && wp_rcu_synchronize()) {
		wp_link_table_free(network, table->replaced);
		table->replaced = NULL;
	}
}

struct wp_run_queue *wp_network_find(struct wp_network *network, unsigned start,
				     bool (*test)(struct wp_run_queue *run_queue))
{
	struct wp_run_queue *found = NULL;
	wp_rcu_read_lock();
	/* Pairs with the release in wp_link_table_install(). */
	struct wp_link_table *table = atomic_load_explicit(&network->table, memory_order_acquire);
	for (unsigned left = table->count, i = start % left; left > 0 && !found; left--) {
		if (test(table->run_queues[i]))
			found = table->run_queues[i];
		i = i + 1 < table->count ? i + 1 : 0;
	}
	wp_rcu_read_unlock();
	return found;
}

struct wp_run_queue *wp_network_entry(struct wp_network *network, uintptr_t submitter)
{
	uint64_t number = network->entry;
	if (number == WP_BY_SUBMITTER)
		number = (submitter * UINT64_C(0x9e3779b97f4a7c15) >> 32) *
				 wp_network_active(network) >>
			 32;
	else if (number == WP_EACH_IN_TURN)
		number = atomic_fetch_add_explicit(&network->dealt, 1, memory_order_relaxed) %
			 network->shape.workers;
	return &network->run_queues[number];
}

/* Where work moves there is one such place, which makes the order among priorities exact. */
struct wp_run_queue *wp_network_priority_queue(struct wp_network *network,
					       struct wp_run_queue *run_queue)
{
	if (!network->topology->moves_work)
		return run_queue;
	return &network->run_queues[network->entry == WP_BY_SUBMITTER ? 0 : network->entry];
}

static void add_traffic(struct wp_traffic *traffic, bool by_owner, uint64_t tasks)
{
	if (by_owner)
		wp_count(&traffic->by_owner, tasks);
	else
		atomic_fetch_add_explicit(&traffic->by_others, tasks, memory_order_relaxed);
}

static uint64_t total_traffic(struct wp_traffic *traffic)
{
	return atomic_load_explicit(&traffic->by_owner, memory_order_relaxed) +
	       atomic_load_explicit(&traffic->by_others, memory_order_relaxed);
}

void wp_network_count(struct wp_network *network, const struct wp_run_queue *own,
		      struct wp_run_queue *from, struct wp_run_queue *to, uint64_t tasks)
{
	if (network->peer_transfers && from != to) {
		atomic_fetch_add_explicit(peer_cell(network, from->number, to->number), tasks,
					  memory_order_relaxed);
		return;
	}
	while (from != to) {
		if (from->depth >= to->depth) {
			add_traffic(&from->went_up, from == own, tasks);
			from = from->upstream;
		} else {
			add_traffic(&to->came_down, to == own, tasks);
			to = to->upstream;
		}
	}
}

size_t wp_network_links(const struct wp_network *network)
{
	if (network->topology->next_peer)
		return peer_cells(network) - network->shape.workers;
	return network->topology->feed ? 2 * ((size_t)network->run_queue_count - 1) : 0;
}

wpool_link_stats wp_network_link(const struct wp_network *network, size_t link)
{
	unsigned workers = network->shape.workers, from, to;
	uint64_t transfers;
	if (network->topology->next_peer) {
		from = (unsigned)(link / (workers - 1));
		to = (unsigned)(link % (workers - 1));
		to += to >= from;
		transfers =
			atomic_load_explicit(peer_cell(network, from, to), memory_order_relaxed);
	} else {
		/* Two for each run queue but the root: the way down to it, and the way up. */
		struct wp_run_queue *lower = &network->run_queues[link / 2 + (link / 2 >= workers)];
		bool up = link % 2;
		from = up ? lower->number : lower->upstream->number;
		to = up ? lower->upstream->number : lower->number;
		transfers = total_traffic(up ? &lower->went_up : &lower->came_down);
	}
	return (wpool_link_stats){sizeof(wpool_link_stats), from, to, transfers};
}
