#include "queues/handle.h"

#include "os/clock.h"
#include "os/racy.h"
#include "queues/upstream.h"

enum {
	INBOX_BATCH = 64,
	/* Looking for a surplus reads the consumers' cache line, so it is done only so often. */
	PUTS_BETWEEN_SURPLUS_CHECKS = 16,
};

#define GATHERING_TIME (2 * WP_MICROSECOND)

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
		.by_priority = wp_network_priority_queue(network, own),
		.network = network,
		.last_dealt = worker,
		.sweep = worker,
		.poller = {.self = worker,
			   .last = worker,
			   .rule = polling,
			   .random = (worker + 1) * UINT64_C(0x9e3779b97f4a7c15)},
	};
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

/*
 * A worker that takes tasks as fast as a submitter adds them takes their shared cache lines away
 * every few tasks, which slows the submitter severalfold. So it lets a batch gather first.
 */
static void let_batch_gather(const struct wp_handle *handle, struct wp_fifo *inbox)
{
	if (handle->followed_to == 0 || handle->followed_to == wp_fifo_pushes(inbox) ||
	    wp_fifo_size(inbox) >= INBOX_BATCH)
		return;
	wp_pause_for(GATHERING_TIME);
}

static bool take_one(struct wp_handle *handle, struct wp_run_queue *queue,
		     enum wp_priority priority, struct wp_task *task)
{
	if (!wp_fifo_take_one(&queue->inbox[priority], task))
		return false;
	wp_handle_count_move(handle, queue, handle->own, 1);
	return true;
}

/* The rest of a batch goes to the deque, where it can be stolen. The oldest pops first. */
static size_t take_from_inbox(struct wp_handle *handle, struct wp_run_queue *queue,
			      struct wp_task *task)
{
	struct wp_fifo *inbox = &queue->inbox[WP_NORMAL];
	if (!handle->deque)
		return take_one(handle, queue, WP_NORMAL, task);
	if (!wp_fifo_has_tasks(inbox))
		return 0;
	let_batch_gather(handle, inbox);
	struct wp_task batch[INBOX_BATCH];
	size_t room = wp_deque_room(handle->deque);
	size_t count = wp_fifo_take(inbox, batch, room < INBOX_BATCH ? room + 1 : INBOX_BATCH);
	handle->followed_to = count > 1 ? wp_fifo_pushes(inbox) : 0;
	if (count == 0)
		return 0;
	wp_handle_count_move(handle, queue, handle->own, count);
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	for (size_t i = count - 1; i > 0; i--)
		wp_deque_push(handle->deque, batch[i].words, WP_TASK_WORDS);
	handle->moved |= count > 1;
	*task = batch[0];
	return count;
}

static bool steal(struct wp_run_queue *queue, struct wp_task *task)
{
	return wp_deque_size(&queue->deque) > 0 &&
	       wp_deque_steal(&queue->deque, task->words) == WPOOL_STOLEN;
}

bool wp_handle_draw(struct wp_handle *handle, struct wp_task *task)
{
	if (!handle->own->upstream)
		return take_from_inbox(handle, handle->own, task) > 0;
	bool won = wp_upstream_draw(handle, task);
	wp_handle_count_poll(handle, won);
	return won;
}

bool wp_handle_take_by_priority(struct wp_handle *handle, enum wp_priority priority,
				struct wp_task *task)
{
	return take_one(handle, handle->by_priority, priority, task);
}

bool wp_handle_take_from(struct wp_handle *handle, struct wp_run_queue *queue, struct wp_task *task)
{
	if (!steal(queue, task) && (handle->deque || !wp_buffer_take(&queue->buffer, task)))
		return take_from_inbox(handle, queue, task) > 0;
	wp_handle_count_move(handle, queue, handle->own, 1);
	return true;
}

struct wp_run_queue *wp_handle_sweep(struct wp_handle *handle, unsigned most, struct wp_task *task)
{
	struct wp_network *network = handle->network;
	unsigned count = wp_network_in_use(network);
	for (unsigned left = most < count ? most : count; left > 0; left--) {
		handle->sweep = handle->sweep + 1 < count ? handle->sweep + 1 : 0;
		struct wp_run_queue *queue = network->in_use[handle->sweep];
		if (wp_handle_take_from(handle, queue, task))
			return queue;
	}
	return NULL;
}

bool wp_handle_take_entering(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_run_queue *top = handle->own->upstream ? handle->by_priority : handle->own;
	/* On a line, tasks past the head are older, and drawing comes to the head anyway. */
	return !handle->own->has_buffer && take_one(handle, top, WP_NORMAL, task);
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

bool wp_handle_sees_priority_tasks(struct wp_handle *handle)
{
	return wp_fifo_has_tasks(&handle->by_priority->inbox[WP_HIGH]) ||
	       wp_fifo_has_tasks(&handle->by_priority->inbox[WP_LOW]);
}

bool wp_handle_sees_tasks(struct wp_handle *handle)
{
	return wp_handle_sees_priority_tasks(handle) || find(handle, has_normal_tasks);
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
