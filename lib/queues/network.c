#include "queues/network.h"

enum {
	DEQUE_LEAST_CAPACITY = 256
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
	for (unsigned i = 0; i < network->queue_count; i++) {
		struct wp_run_queue *queue = &network->queues[i];
		struct wp_feed feed = network->topology->feed(&network->shape, i);
		queue->stock = feed.stock;
		queue->has_buffer = i < network->shape.workers && feed.stock > 0;
		if (feed.upstream != WP_NO_RUN_QUEUE) {
			queue->upstream = &network->queues[feed.upstream];
			queue->upstream->children++;
		}
	}
}

static int init_run_queue(struct wp_network *network, unsigned number)
{
	struct wp_run_queue *queue = &network->queues[number];
	queue->number = number;
	for (int lane = 0; lane < WP_LANES; lane++) {
		struct wp_listing *listing;
		if (lane < WP_FIRST_INVITATION_LANE) {
			wp_fifo_init(&queue->inbox[lane], network->memory);
			listing = &queue->inbox[lane].listing;
		} else {
			wp_list_init(&wp_invitations_of(queue, lane)->all);
			listing = &wp_invitations_of(queue, lane)->listing;
		}
		listing->roster = &network->rosters[lane];
		listing->number = number;
	}
	wp_fifo_init(&queue->mailbox, network->memory);
	if (number >= network->shape.workers ||
	    network->topology->home(&network->shape, number) != number)
		return 0;
	return wp_deque_init(&queue->deque, network->memory, WP_TASK_WORDS, DEQUE_LEAST_CAPACITY);
}

static size_t roster_words(const struct wp_network *network)
{
	return network->queue_count / 64 + 1;
}

static int init_rosters(struct wp_network *network)
{
	for (int lane = 0; lane < WP_LANES; lane++) {
		struct wp_roster *roster = &network->rosters[lane];
		roster->size = network->queue_count;
		roster->words = wp_allocate_lines(network->memory, roster_words(network),
						  sizeof *roster->words);
		if (!roster->words)
			return -ENOMEM;
		/* There a producer notifies one worker alone, so the others cannot trust the count.
		 */
		atomic_init(&roster->count, !network->topology->moves_work);
	}
	network->rosters[WP_HIGH_TASKS].total = network->rosters[WP_HIGH_GROUPS].total =
		&network->urgent;
	return 0;
}

int wp_network_init(struct wp_network *network, const struct wp_topology *topology,
		    struct wp_shape shape, const struct wp_memory *memory)
{
	network->topology = topology;
	network->memory = memory;
	network->shape = shape;
	network->entry = topology->entry(&shape);
	unsigned count = shape.workers + (topology->masters ? topology->masters(&shape) : 0);
	network->queues = wp_allocate_lines(memory, count, sizeof *network->queues);
	if (!network->queues)
		return -ENOMEM;
	network->queue_count = count;
	network->in_use = wp_allocate_lines(memory, count, sizeof(struct wp_run_queue *));
	if (!network->in_use || init_rosters(network) != 0)
		return -ENOMEM;
	for (unsigned i = 0; i < count; i++)
		if (init_run_queue(network, i) != 0)
			return -ENOMEM;
	if (topology->feed)
		link_upstream(network);
	if (!topology->has_peer_links)
		return 0;
	network->peer_transfers = wp_allocate_lines(memory, peer_cells(network), sizeof(uint64_t));
	return network->peer_transfers ? 0 : -ENOMEM;
}

void wp_network_destroy(struct wp_network *network)
{
	for (unsigned i = 0; i < network->queue_count; i++) {
		struct wp_run_queue *queue = &network->queues[i];
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			wp_fifo_destroy(&queue->inbox[priority]);
		wp_fifo_destroy(&queue->mailbox);
		wp_deque_destroy(&queue->deque);
	}
	for (int lane = 0; lane < WP_LANES; lane++)
		wp_release_lines(network->memory, network->rosters[lane].words,
				 roster_words(network), sizeof(struct wp_roster_word));
	wp_release_lines(network->memory, network->in_use, network->queue_count,
			 sizeof(struct wp_run_queue *));
	wp_release_lines(network->memory, network->peer_transfers, peer_cells(network),
			 sizeof(uint64_t));
	wp_release_lines(network->memory, network->queues, network->queue_count,
			 sizeof *network->queues);
}

void wp_network_add_worker(struct wp_network *network, unsigned worker)
{
	unsigned count = wp_network_in_use(network);
	for (struct wp_run_queue *queue = &network->queues[worker]; queue && !queue->in_use;
	     queue = queue->upstream) {
		queue->in_use = true;
		network->in_use[count++] = queue;
	}
	/* Pairs with the acquire in wp_network_in_use(). */
	atomic_store_explicit(&network->in_use_count, count, memory_order_release);
}

WP_THREAD_LOCAL unsigned wp_submitter;

unsigned wp_number_submitter(void)
{
	static _Atomic unsigned submitters;
	while (wp_submitter == 0)
		wp_submitter = atomic_fetch_add_explicit(&submitters, 1, memory_order_relaxed) + 1;
	return wp_submitter;
}

/* So a few submitters never share an inbox. The thread remembers the result of the division. */
static unsigned own_entry(const struct wp_network *network)
{
	static WP_THREAD_LOCAL unsigned entries, entry;
	if (wp_unlikely(entries != network->entries)) {
		entries = network->entries;
		entry = (wp_submitter_number() - 1) % entries;
	}
	return entry;
}

struct wp_run_queue *wp_network_entry(struct wp_network *network)
{
	uint64_t number = network->entry;
	if (number == WP_BY_SUBMITTER)
		number = own_entry(network);
	else if (number == WP_EACH_IN_TURN)
		number = atomic_fetch_add_explicit(&network->dealt, 1, memory_order_relaxed) %
			 network->shape.workers;
	return &network->queues[number];
}

enum {
	WORKERS_A_LIST = 16
};

/* Invitations ignore the links. Where nothing moves, they all wait at one place, open to all. */
struct wp_run_queue *wp_network_entry_for_invitations(struct wp_network *network)
{
	static WP_THREAD_LOCAL unsigned posted;
	if (!network->topology->moves_work)
		return &network->queues[0];
	/* They have no order, so a large pool deals them out. One list's lock would stall it. */
	unsigned workers = wp_network_active(network), lists = workers / WORKERS_A_LIST + 1;
	return &network->queues[(own_entry(network) + posted++ % lists) % workers];
}

void wp_network_sweep(struct wp_network *network, bool (*end_if_dead)(const struct wp_task *task))
{
	for (unsigned i = 0, count = wp_network_in_use(network); i < count; i++)
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			wp_fifo_sweep(&network->in_use[i]->inbox[priority], end_if_dead);
}

static void add_traffic(struct wp_traffic *traffic, bool exclusive, uint64_t tasks)
{
	if (exclusive)
		wp_count(&traffic->exclusive, tasks);
	else
		atomic_fetch_add_explicit(&traffic->shared, tasks, memory_order_relaxed);
}

static uint64_t total_traffic(const struct wp_traffic *traffic)
{
	return wp_read_count(&traffic->exclusive) + wp_read_count(&traffic->shared);
}

bool wp_network_count(struct wp_network *network, const struct wp_run_queue *callers,
		      struct wp_run_queue *from, struct wp_run_queue *to, uint64_t tasks)
{
	if (network->peer_transfers) /* only the worker that takes writes its row */
		wp_count(peer_cell(network, from->number, to->number), tasks);
	else if (from->upstream == to)
		add_traffic(&from->went_up, from == callers, tasks);
	else if (to->upstream == from) /* only its claimer may write a buffer's exclusive count */
		add_traffic(&to->came_down, to == callers && !to->has_buffer, tasks);
	else
		return false;
	return true;
}

size_t wp_network_links(const struct wp_network *network)
{
	if (network->topology->has_peer_links)
		return peer_cells(network) - network->shape.workers;
	return network->topology->feed ? 2 * ((size_t)network->queue_count - 1) : 0;
}

wpool_link_stats wp_network_link(const struct wp_network *network, size_t link)
{
	unsigned workers = network->shape.workers, from, to;
	uint64_t transfers;
	if (network->topology->has_peer_links) {
		from = (unsigned)(link / (workers - 1));
		to = (unsigned)(link % (workers - 1));
		to += to >= from;
		transfers =
			atomic_load_explicit(peer_cell(network, from, to), memory_order_relaxed);
	} else {
		/* Two for each run queue but the root: the way down to it, and the way up. */
		struct wp_run_queue *lower = &network->queues[link / 2 + (link / 2 >= workers)];
		bool up = link % 2;
		from = up ? lower->number : lower->upstream->number;
		to = up ? lower->upstream->number : lower->number;
		transfers = total_traffic(up ? &lower->went_up : &lower->came_down);
	}
	return (wpool_link_stats){sizeof(wpool_link_stats), from, to, transfers};
}

static void add_fifo_stats(struct wp_fifo *fifo, wpool_pool_stats *stats)
{
	int64_t size = wp_fifo_size(fifo);
	stats->queued += size > 0 ? (uint64_t)size : 0;
	stats->delay_samples += wp_read_count(&fifo->delay_samples);
	stats->delay_total_ns += wp_read_count(&fifo->delay_total);
	if (wp_read_count(&fifo->delay_most) > stats->delay_longest_ns)
		stats->delay_longest_ns = wp_read_count(&fifo->delay_most);
	if (wp_read_count(&fifo->deepest) > stats->deepest_queue)
		stats->deepest_queue = wp_read_count(&fifo->deepest);
}

void wp_network_add_stats(struct wp_network *network, wpool_pool_stats *stats)
{
	for (unsigned i = 0, count = wp_network_in_use(network); i < count; i++) {
		struct wp_run_queue *queue = network->in_use[i];
		int64_t in_deque = wp_deque_size(&queue->deque);
		stats->queued += (in_deque > 0 ? (uint64_t)in_deque : 0) +
				 wp_buffer_is(&queue->buffer, WP_BUFFER_FULL);
		add_fifo_stats(&queue->mailbox, stats);
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			add_fifo_stats(&queue->inbox[priority], stats);
	}
}
