#include "queues/handle.h"

#include "os/racy.h"
#include "queues/upstream.h"

enum {
	/* Looking for a surplus reads the consumers' cache line, so it is done only so often. */
	PUTS_BETWEEN_SURPLUS_CHECKS = 16,
};

int64_t wp_run_queue_size(struct wp_run_queue *queue)
{
	int64_t in_deque = wp_deque_size(&queue->deque);
	int64_t in_inbox = wp_fifo_size(&queue->inbox[WP_NORMAL]);
	/* Either can read as negative while another thread takes from it. */
	return (in_deque > 0 ? in_deque : 0) + (in_inbox > 0 ? in_inbox : 0) +
	       wp_buffer_is(&queue->buffer, WP_BUFFER_FULL);
}

void wp_handle_init(struct wp_handle *handle, struct wp_network *network, unsigned worker,
		    wpool_polling polling)
{
	struct wp_run_queue *own = &network->queues[worker];
	unsigned home = network->topology->home(&network->shape, worker);
	*handle = (struct wp_handle){
		.deque = home == worker ? &own->deque : NULL,
		.own = own,
		.home = home == WP_EACH_IN_TURN ? NULL : &network->queues[home],
		.by_priority = network->entry < network->queue_count
				       ? &network->queues[network->entry]
				       : own,
		.for_invitations = network->topology->moves_work ? own : network->queues,
		.network = network,
		.last_dealt = worker,
		.last_scanned = worker,
		.poller = {.self = worker,
			   .last = worker,
			   .rule = polling,
			   .random = (worker + 1) * UINT64_C(0x9e3779b97f4a7c15)},
	};
	for (int lane = 0; lane < WP_LANES; lane++)
		handle->last_served[lane] = handle->last_tried[lane] = worker;
}

void wp_handle_count_move(struct wp_handle *handle, struct wp_run_queue *from,
			  struct wp_run_queue *to, uint64_t tasks)
{
	if (from != to && !wp_network_count(handle->network, handle->own, from, to, tasks))
		wp_count(&handle->direct_moves, tasks);
}

struct wp_run_queue *wp_handle_put(struct wp_handle *handle, enum wp_priority priority,
				   const struct wp_task *task)
{
	struct wp_network *network = handle->network;
	if (!handle->home) {
		if (++handle->last_dealt >= network->shape.workers)
			handle->last_dealt = 0;
		struct wp_run_queue *next = &network->queues[handle->last_dealt];
		return wp_fifo_push(&next->inbox[priority], task) ? next : NULL;
	}
	struct wp_run_queue *queue = priority == WP_NORMAL ? handle->home : handle->by_priority;
	if (!wp_fifo_push(&queue->inbox[priority], task))
		return NULL;
	wp_handle_count_move(handle, handle->own, queue, 1);
	if (++handle->puts % PUTS_BETWEEN_SURPLUS_CHECKS == 0)
		wp_upstream_hand_surplus(handle, queue);
	return queue;
}

bool wp_handle_take_one(struct wp_handle *handle, struct wp_run_queue *queue,
			enum wp_priority priority, bool waits, struct wp_task *task)
{
	struct wp_fifo *inbox = &queue->inbox[priority];
	struct wp_taken taken = {.has_more = inbox == handle->had_more};
	if (!(taken.has_more || wp_fifo_window_is_open(inbox) || wp_fifo_has_tasks(inbox)))
		return false;
	bool won = wp_fifo_take_next(inbox, waits, task, &taken);
	handle->had_more = won && taken.has_more ? inbox : NULL;
	if (!won)
		return false;
	wp_handle_count_move(handle, queue, handle->own, 1);
	return true;
}

static inline bool take_from_inbox(struct wp_handle *handle, struct wp_run_queue *queue,
				   struct wp_task *task)
{
	if (!handle->deque)
		return wp_handle_take_one(handle, queue, WP_NORMAL, true, task);
	if (!wp_stream_take(&handle->stream, &queue->inbox[WP_NORMAL], handle->own->number, task))
		return false;
	if (queue != handle->own) {
		handle->followed = queue;
		wp_handle_count_move(handle, queue, handle->own, 1);
	}
	return true;
}

static bool steal(struct wp_run_queue *queue, struct wp_task *task)
{
	return wp_deque_size(&queue->deque) > 0 &&
	       wp_deque_steal(&queue->deque, task->words) == WPOOL_STOLEN;
}

bool wp_handle_draw(struct wp_handle *handle, struct wp_task *task)
{
	if (!handle->own->upstream) {
		if (take_from_inbox(handle, handle->own, task))
			return true;
		struct wp_run_queue *followed = handle->followed;
		handle->followed = NULL;
		return followed && take_from_inbox(handle, followed, task);
	}
	bool won = wp_upstream_draw(handle, task);
	wp_handle_count_poll(handle, won);
	return won;
}

bool wp_handle_take_from(struct wp_handle *handle, struct wp_run_queue *queue, struct wp_task *task)
{
	if (!steal(queue, task) && (handle->deque || !wp_buffer_take(&queue->buffer, task)))
		return take_from_inbox(handle, queue, task);
	wp_handle_count_move(handle, queue, handle->own, 1);
	return true;
}

struct wp_run_queue *wp_handle_scan(struct wp_handle *handle, unsigned most, struct wp_task *task)
{
	struct wp_network *network = handle->network;
	unsigned count = wp_network_in_use(network);
	for (unsigned left = most < count ? most : count; left > 0; left--) {
		handle->last_scanned =
			handle->last_scanned + 1 < count ? handle->last_scanned + 1 : 0;
		struct wp_run_queue *queue = network->in_use[handle->last_scanned];
		if (wp_handle_take_from(handle, queue, task))
			return queue;
	}
	return NULL;
}

bool wp_handle_scan_would_find(struct wp_handle *handle, unsigned most)
{
	struct wp_network *network = handle->network;
	unsigned count = network->topology->moves_work ? wp_network_in_use(network) : 0;
	for (unsigned left = most < count ? most : count; left > 0; left--) {
		unsigned next = handle->last_scanned + 1 < count ? handle->last_scanned + 1 : 0;
		if (wp_run_queue_size(network->in_use[next]) > 0)
			return true;
		handle->last_scanned = next;
	}
	return false;
}

bool wp_handle_take_buffered(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_network *network = handle->network;
	unsigned count = handle->own->has_buffer ? wp_network_in_use(network) : 0;
	for (unsigned left = count; left > 0; left--) {
		handle->last_buffer = handle->last_buffer + 1 < count ? handle->last_buffer + 1 : 0;
		struct wp_run_queue *queue = network->in_use[handle->last_buffer];
		if (wp_buffer_take(&queue->buffer, task)) {
			wp_handle_count_move(handle, queue, handle->own, 1);
			return true;
		}
	}
	return false;
}

bool wp_handle_take_oldest(struct wp_handle *handle, struct wp_task *task)
{
	return steal(handle->own, task);
}

/* Polling numbers the active workers and then the spares without a gap. */
unsigned wp_handle_count_peers(struct wp_handle *handle)
{
	struct wp_network *network = handle->network;
	struct wp_poller *poller = &handle->poller;
	unsigned own = handle->own->number;
	poller->regular = wp_network_active(network);
	poller->workers =
		poller->regular + atomic_load_explicit(&network->spares, memory_order_relaxed);
	poller->self =
		own < network->first_spare ? own : poller->regular + own - network->first_spare;
	return poller->workers - 1;
}

unsigned wp_handle_next_peer(struct wp_handle *handle)
{
	unsigned peer = wp_poller_next(&handle->poller), regular = handle->poller.regular;
	return peer < regular ? peer : handle->network->first_spare + peer - regular;
}

static bool has_normal_tasks(struct wp_run_queue *queue)
{
	return wp_run_queue_size(queue) > 0;
}

/* Where nothing moves, a worker has to do with no run queue but its own. */
static struct wp_run_queue *find(struct wp_handle *handle, bool (*test)(struct wp_run_queue *queue))
{
	struct wp_network *network = handle->network;
	if (!network->topology->moves_work)
		return test(handle->own) ? handle->own : NULL;
	for (unsigned i = 0, count = wp_network_in_use(network); i < count; i++)
		if (test(network->in_use[i]))
			return network->in_use[i];
	return NULL;
}

bool wp_handle_sees_tasks(struct wp_handle *handle)
{
	return find(handle, has_normal_tasks);
}

/* Each task leaves at the old end, and the living come back at the new end, in the same order. */
void wp_handle_sweep_deque(struct wp_handle *handle,
			   bool (*end_if_dead)(const struct wp_task *task))
{
	struct wp_deque *deque = handle->deque;
	for (int64_t living = 0; deque && wp_deque_size(deque) > living;) {
		struct wp_task task;
		if (!steal(handle->own, &task) || end_if_dead(&task))
			continue;
		wp_racy_point(WP_TASKS_IN_TRANSIT);
		/* This needs no memory: it takes the room that was just freed. */
		wp_deque_push(deque, task.words, WP_TASK_WORDS);
		living++;
		handle->moved = true;
	}
}

int64_t wp_handle_backlog(const struct wp_handle *handle)
{
	int64_t tasks = 0;
	for (struct wp_run_queue *queue = handle->home ? handle->home : handle->own; queue;
	     queue = queue->upstream)
		tasks += wp_run_queue_size(queue);
	return tasks;
}

/* The worker that empties an inbox is often not its owner, so any worker trims any inbox. */
static bool has_inbox_to_trim(struct wp_run_queue *queue)
{
	for (int priority = 0; priority < WP_PRIORITIES; priority++)
		if (wp_fifo_is_oversized(&queue->inbox[priority]) &&
		    !wp_fifo_has_tasks(&queue->inbox[priority]))
			return true;
	return false;
}

bool wp_handle_needs_trimming(struct wp_handle *handle, bool anywhere)
{
	return wp_deque_is_oversized(&handle->own->deque) ||
	       wp_fifo_is_oversized(&handle->own->mailbox) ||
	       (anywhere && find(handle, has_inbox_to_trim));
}

void wp_handle_trim(struct wp_handle *handle)
{
	for (struct wp_run_queue *queue; (queue = find(handle, has_inbox_to_trim));)
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			wp_fifo_trim(&queue->inbox[priority]);
	wp_fifo_trim(&handle->own->mailbox);
	wp_deque_reclaim(&handle->own->deque);
}
