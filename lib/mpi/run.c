/* The polls of the waiting thread, from the start of a run to its end. */
#include "mpi/node.h"

#include "os/clock.h"

#include <sched.h>

/*
 * MPI has no wait that sleeps, and each look at the wire may take a CPU from a worker. So the nap
 * between two polls grows with the time since the last traffic. It also grows, up to WORKING_NAP,
 * while all workers are busy. A rank without items has CPUs to spare, and at first only yields.
 */
#define SHORTEST_NAP (30 * WP_MICROSECOND)
#define WORKING_NAP (300 * WP_MICROSECOND)
#define LONGEST_NAP WP_MILLISECOND
#define YIELDING_TIME WP_MILLISECOND

enum {
	NAPS_A_LULL = 8,
	MOST_ARRIVALS_A_POLL = 64
};

static int rank_of(const struct wp_node *node, int owner)
{
	int low = 0, high = node->ranks;
	while (high - low > 1) {
		int middle = low + (high - low) / 2;
		*(node->first_owners[middle] <= owner ? &low : &high) = middle;
	}
	return low;
}

static void sort_packets(struct wp_node *node, struct wp_packet_list *packets, int64_t now)
{
	for (struct wp_packet *packet; (packet = wp_packet_list_take(packets));) {
		if (wp_packet_is_donation(packet))
			wp_balance_stock(&node->balance, packet, now);
		else
			wp_wire_post(&node->wire, rank_of(node, packet->head.owner), packet);
	}
}

static void open_message(struct wp_node *node, const struct wp_arrival *arrival, int64_t now)
{
	const char *packets = (const char *)arrival->message->packets;
	for (size_t at = 0; at < arrival->packet_bytes;) {
		struct wpool_batch batch;
		at += wp_packet_read((const struct wp_packet_head *)(packets + at),
				     node->facts.item_size, &batch);
		if (batch.owner == WPOOL_ANY_WORKER)
			wp_balance_receive(&node->balance, &batch, now);
		else
			wp_deliver(node->list, &batch);
	}
	wp_balance_hear(&node->balance, arrival->from, arrival->message->signals, now);
}

static bool is_behind(struct wp_node *node)
{
	int64_t items = atomic_load_explicit(&node->demand.backlog, memory_order_relaxed);
	return items > 0 && (size_t)items * node->facts.item_size >= node->send_queue.limit;
}

/* Returns whether any item came. */
static bool receive(struct wp_node *node, bool however_far_behind, int64_t now)
{
	bool got_items = false;
	for (int i = 0; i < MOST_ARRIVALS_A_POLL; i++) {
		const struct wp_arrival *arrival =
			wp_wire_receive(&node->wire, however_far_behind || !is_behind(node));
		if (!arrival)
			break;
		got_items |= arrival->packet_bytes > 0;
		open_message(node, arrival, now);
	}
	return got_items;
}

static void finish_sends(struct wp_node *node, int64_t now)
{
	size_t mail_bytes = wp_wire_finish_sends(&node->wire);
	if (mail_bytes == 0)
		return;
	wp_send_queue_credit(&node->send_queue, mail_bytes);
	node->active_at = now;
}

static void balance(struct wp_node *node, const struct wpool_bridge_view *view, int64_t now)
{
	int known = atomic_load_explicit(&node->demand.askers, memory_order_relaxed);
	int askers = wp_balance_advance(&node->balance, view, now);
	if (askers > known)
		node->active_at = node->starved_at = now;
	if (askers != known)
		atomic_store_explicit(&node->demand.askers, askers, memory_order_relaxed);
}

static void apply_verdict(struct wp_node *node, const struct wp_verdict *verdict, int64_t now)
{
	node->stats.reductions++;
	atomic_store_explicit(&node->bridge.priority, verdict->priority_elsewhere,
			      memory_order_relaxed);
	if (!verdict->over)
		return;
	node->stage = WP_DRAINING;
	node->active_at = node->starved_at = now;
	node->status = verdict->status;
	atomic_store_explicit(&node->demand.askers, 0, memory_order_relaxed);
	if (verdict->status) {
		wpool_bridge_fail(node->list, verdict->status);
		wp_send_queue_close(&node->send_queue);
	}
}

static void poll_running(struct wp_node *node, int64_t now)
{
	/* Look before taking: if the list is empty now, all its packets are in the send queue. */
	struct wpool_bridge_view view = wpool_bridge_view(node->list);
	if (view.empty)
		atomic_store_explicit(&node->demand.backlog, 0, memory_order_relaxed);
	else
		atomic_fetch_add_explicit(&node->demand.flushes, 1, memory_order_relaxed);

	struct wp_packet_list packets = {0};
	bool stalled = wp_send_queue_take(&node->send_queue, &packets), wrote = packets.count > 0;
	sort_packets(node, &packets, now);
	finish_sends(node, now);
	/* Two ranks whose workers wait for room must not wait for each other. */
	bool got_items = receive(node, stalled, now);
	if (wrote || got_items)
		node->active_at = now;
	if (view.empty || view.has_idle_workers || stalled)
		node->starved_at = now;
	if (got_items)
		view.empty = view.has_idle_workers = false;
	bool settled = view.empty && !wrote && node->balance.stock.count == 0 &&
		       !wp_wire_has_packets(&node->wire);
	balance(node, &view, now);
	wp_wire_start_sends(&node->wire);
	if (node->wire.error) {
		wpool_bridge_fail(node->list, node->wire.error);
		settled = false;
	}

	struct wp_verdict verdict;
	if (wp_termination_advance(&node->termination, &view, settled, &verdict))
		apply_verdict(node, &verdict, now);
}

static void poll_closing(struct wp_node *node, int64_t now)
{
	finish_sends(node, now);
	receive(node, true, now);
	int parted = 0, result = MPI_SUCCESS;
	if (node->stage == WP_DRAINING) {
		if (node->wire.send_count > 0 ||
		    (node->status && !wpool_bridge_view(node->list).empty))
			return;
		node->stage = WP_IN_BARRIER;
		result = MPI_Ibarrier(node->comm, &node->barrier);
	}
	if (result == MPI_SUCCESS)
		result = MPI_Test(&node->barrier, &parted, MPI_STATUS_IGNORE);
	if (result != MPI_SUCCESS)
		node->status = -EIO;
	if ((parted || result != MPI_SUCCESS) && !wp_wire_is_receiving(&node->wire))
		node->stage = WP_ENDED;
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
	return value < least ? least : value > most ? most : value;
}

static void rest(struct wp_node *node, int64_t now, int64_t deadline)
{
	int64_t lull = now - node->active_at;
	int64_t least = clamp((now - node->starved_at) / NAPS_A_LULL, SHORTEST_NAP, WORKING_NAP);
	int64_t nap = clamp(clamp(lull / NAPS_A_LULL, least, LONGEST_NAP), 0, deadline - now);
	if (!wpool_bridge_view(node->list).empty) {
		wpool_bridge_nap(node->list, now + nap);
		if (wpool_bridge_view(node->list).empty)
			node->active_at = wp_now();
	} else if (lull < YIELDING_TIME) {
		sched_yield();
	} else {
		struct timespec time = wp_timespec(nap);
		nanosleep(&time, NULL);
	}
}

static void begin_run(struct wp_node *node)
{
	node->stage = WP_RUNNING;
	node->active_at = node->starved_at = wp_now();
	wp_termination_init(&node->termination, node->comm, node->rank);
	wp_balance_next_run(&node->balance);
	wp_wire_next_run(&node->wire);
}

static void poll_until(struct wp_node *node, int64_t deadline)
{
	for (;;) {
		if (node->stage == WP_RUNNING)
			poll_running(node, wp_now());
		else
			poll_closing(node, wp_now());
		int64_t now = wp_now();
		if (node->stage == WP_ENDED || now >= deadline)
			return;
		rest(node, now, deadline);
	}
}

int wp_node_wait(struct wpool_bridge *bridge, int64_t timeout_ns, int *status)
{
	struct wp_node *node = wp_node_of(bridge);
	if (!pthread_equal(node->thread, pthread_self()))
		return -EPERM;
	if (!wp_mpi_is_running())
		return -ESHUTDOWN;
	if (node->stage == WP_ENDED && node->status == 0)
		begin_run(node);
	if (node->stage != WP_ENDED) {
		wp_send_queue_set_polled(&node->send_queue, true);
		poll_until(node, wp_deadline(timeout_ns));
		wp_send_queue_set_polled(&node->send_queue, false);
	}
	if (node->stage != WP_ENDED)
		return -ETIMEDOUT;
	if (status)
		*status = node->status;
	return 0;
}
