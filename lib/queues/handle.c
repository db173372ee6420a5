#include "queues/handle.h"

#include "os/clock.h"
#include "os/racy.h"

enum {
	INBOX_BATCH = 64,
	/* Looking for a surplus reads the consumers' cache line, so it is done only so often. */
	PUTS_BETWEEN_SURPLUS_CHECKS = 16,
};

#define GATHERING_TIME (2 * WP_MICROSECOND)

static struct wp_fifo *ordinary(struct wp_run_queue *run_queue)
{
	return &run_queue->inbox[WP_NORMAL];
}

static bool has_ordinary_tasks(struct wp_run_queue *run_queue)
{
	return wp_deque_size(&run_queue->deque) > 0 || wp_fifo_has_tasks(ordinary(run_queue)) ||
	       wp_buffer_is(&run_queue->buffer, WP_BUFFER_FULL);
}

void wp_handle_init(struct wp_handle *handle, struct wp_network *network, unsigned worker,
		    wpool_polling polling)
{
	struct wp_run_queue *own = &network->run_queues[worker];
	unsigned home = network->topology->home(&network->shape, worker);
	*handle = (struct wp_handle){
		.deque = home == worker ? &own->deque : NULL,
		.own = own,
		.home = home == WP_EACH_IN_TURN ? NULL : &network->run_queues[home],
		.by_priority = wp_network_priority_queue(network, own),
		.network = network,
		.turn = worker,
		.sweep = worker,
		.poller = {worker, worker, polling, (worker + 1) * UINT64_C(0x9e3779b97f4a7c15)},
	};
}

static bool move_batch(struct wp_handle *handle, struct wp_run_queue *from, struct wp_run_queue *to,
		       size_t most)
{
	size_t count = wp_fifo_move(ordinary(from), ordinary(to), most);
	wp_handle_count_transfers(handle, from, to, count);
	handle->moved |= count > 0;
	return count > 0;
}

/* A master with plenty hands a batch up for its siblings, unless there is plenty there too. */
static void hand_surplus_up(struct wp_handle *handle, struct wp_run_queue *master)
{
	for (; master->upstream && master->upstream->children > 1; master = master->upstream) {
		if (wp_fifo_size(ordinary(master)) < 2 * (int64_t)master->stock)
			return;
		if (wp_fifo_size(ordinary(master->upstream)) <=
		    2 * (int64_t)master->upstream->stock)
			move_batch(handle, master, master->upstream, master->stock);
	}
}

struct wp_run_queue *wp_handle_put(struct wp_handle *handle, enum wp_priority priority,
				   const struct wp_task *task)
{
	struct wp_network *network = handle->network;
	if (!handle->home) {
		handle->turn = handle->turn + 1 < network->shape.workers ? handle->turn + 1 : 0;
		struct wp_run_queue *next = &network->run_queues[handle->turn];
		return wp_fifo_push(&next->inbox[priority], task) ? next : NULL;
	}
	struct wp_run_queue *run_queue = priority == WP_NORMAL ? handle->home : handle->by_priority;
	if (!wp_fifo_push(&run_queue->inbox[priority], task))
		return NULL;
	wp_handle_count_transfers(handle, handle->own, run_queue, 1);
	if (++handle->puts % PUTS_BETWEEN_SURPLUS_CHECKS == 0)
		hand_surplus_up(handle, run_queue);
	return run_queue;
}

/*
 * A worker on the heels of a submitter takes their shared cache lines away for every few tasks,
 * which slows the submitter severalfold. So while tasks stream in, it lets a batch gather.
 */
static void keep_distance(const struct wp_handle *handle, struct wp_fifo *inbox)
{
	if (handle->followed_to == 0 || handle->followed_to == wp_fifo_pushes(inbox) ||
	    wp_fifo_size(inbox) >= INBOX_BATCH)
		return;
	for (int64_t until = wp_now() + GATHERING_TIME; wp_now() < until;)
		wp_relax();
}

/* The rest of a batch goes to the deque, where it can be stolen, with its oldest on top. */
static size_t take_from_inbox(struct wp_handle *handle, struct wp_run_queue *run_queue,
			      struct wp_task *task)
{
	if (!handle->deque)
		return wp_fifo_take_one(ordinary(run_queue), task);
	if (!wp_fifo_has_tasks(ordinary(run_queue)))
		return 0;
	keep_distance(handle, ordinary(run_queue));
	struct wp_task batch[INBOX_BATCH];
	size_t room = wp_deque_room(handle->deque);
	size_t count = wp_fifo_take(ordinary(run_queue), batch,
				    room < INBOX_BATCH ? room + 1 : INBOX_BATCH);
	handle->followed_to = count > 1 ? wp_fifo_pushes(ordinary(run_queue)) : 0;
	if (count == 0)
		return 0;
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	for (size_t i = count - 1; i > 0; i--)
		wp_deque_push(handle->deque, batch[i].words, WP_TASK_WORDS);
	handle->moved |= count > 1;
	*task = batch[0];
	return count;
}

static bool steal(struct wp_run_queue *run_queue, struct wp_task *task)
{
	return wp_deque_size(&run_queue->deque) > 0 &&
	       wp_deque_steal(&run_queue->deque, task->words) == WPOOL_STOLEN;
}

/* A master that is dry refills from its parent, which may have to do the same first. */
static bool refill(struct wp_handle *handle, struct wp_run_queue *master)
{
	struct wp_run_queue *parent = master->upstream;
	if (!parent || (!wp_fifo_has_tasks(ordinary(parent)) && !refill(handle, parent)))
		return false;
	size_t share = (size_t)wp_fifo_size(ordinary(parent)) / parent->children + 1;
	return move_batch(handle, parent, master, share < master->stock ? share : master->stock);
}

/* Takes the nearest task at or above `run_queue`, and returns where it was. */
static struct wp_run_queue *take_upstream(struct wp_handle *handle, struct wp_run_queue *run_queue,
					  struct wp_task *task)
{
	for (; run_queue; run_queue = run_queue->upstream) {
		if (run_queue->has_buffer) {
			if (wp_buffer_take(&run_queue->buffer, task))
				return run_queue;
		} else if (wp_fifo_take_one(ordinary(run_queue), task) ||
			   (refill(handle, run_queue) &&
			    wp_fifo_take_one(ordinary(run_queue), task))) {
			return run_queue;
		}
	}
	return NULL;
}

/* Each empty buffer, from the worker's own up to the head, refills from its predecessor. */
static void shift_down(struct wp_handle *handle)
{
	struct wp_run_queue *run_queue = handle->own;
	for (; run_queue->has_buffer && wp_buffer_claim(&run_queue->buffer, WP_BUFFER_EMPTY);
	     run_queue = run_queue->upstream) {
		struct wp_run_queue *source =
			take_upstream(handle, run_queue->upstream, &run_queue->buffer.task);
		if (!source) {
			wp_buffer_leave(&run_queue->buffer, WP_BUFFER_EMPTY);
			return;
		}
		wp_racy_point(WP_TASKS_IN_TRANSIT);
		wp_handle_count_transfers(handle, source, run_queue, 1);
		wp_buffer_leave(&run_queue->buffer, WP_BUFFER_FULL);
		handle->moved = true;
	}
}

bool wp_handle_draw(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_run_queue *own = handle->own;
	if (!own->upstream)
		return take_from_inbox(handle, own, task) > 0;
	struct wp_run_queue *source =
		take_upstream(handle, own->has_buffer ? own : own->upstream, task);
	wp_handle_count_poll(handle, source != NULL);
	if (!source)
		return false;
	wp_handle_count_transfers(handle, source, own, 1);
	shift_down(handle);
	return true;
}

static bool take_one(struct wp_handle *handle, struct wp_run_queue *run_queue,
		     enum wp_priority priority, struct wp_task *task)
{
	if (!wp_fifo_take_one(&run_queue->inbox[priority], task))
		return false;
	wp_handle_count_transfers(handle, run_queue, handle->own, 1);
	return true;
}

bool wp_handle_take_by_priority(struct wp_handle *handle, enum wp_priority priority,
				struct wp_task *task)
{
	return take_one(handle, handle->by_priority, priority, task);
}

bool wp_handle_take_from(struct wp_handle *handle, struct wp_run_queue *run_queue,
			 struct wp_task *task)
{
	size_t count = steal(run_queue, task) || wp_buffer_take(&run_queue->buffer, task)
			       ? 1
			       : take_from_inbox(handle, run_queue, task);
	if (count > 0)
		wp_handle_count_transfers(handle, run_queue, handle->own, count);
	return count > 0;
}

struct wp_run_queue *wp_handle_sweep(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_run_queue *run_queue;
	while ((run_queue =
			wp_network_find(handle->network, ++handle->sweep, has_ordinary_tasks)) &&
	       !wp_handle_take_from(handle, run_queue, task))
		continue;
	return run_queue;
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

bool wp_handle_sees_tasks(struct wp_handle *handle)
{
	if (wp_fifo_has_tasks(&handle->by_priority->inbox[WP_HIGH]) ||
	    wp_fifo_has_tasks(&handle->by_priority->inbox[WP_LOW]))
		return true;
	if (!handle->network->topology->moves_work)
		return has_ordinary_tasks(handle->own);
	return wp_network_find(handle->network, 0, has_ordinary_tasks) != NULL;
}

bool wp_handle_has_spare(struct wp_handle *handle)
{
	return handle->home && has_ordinary_tasks(handle->home);
}

/* Whoever emptied a queue may not be the one it belongs to, so any worker tidies any queue. */
static bool needs_trimming(struct wp_run_queue *run_queue)
{
	for (int priority = 0; priority < WP_PRIORITIES; priority++)
		if (wp_fifo_is_oversized(&run_queue->inbox[priority]) &&
		    !wp_fifo_has_tasks(&run_queue->inbox[priority]))
			return true;
	return false;
}

static struct wp_run_queue *find_oversized(struct wp_handle *handle)
{
	if (handle->network->topology->moves_work)
		return wp_network_find(handle->network, 0, needs_trimming);
	return needs_trimming(handle->own) ? handle->own : NULL;
}

bool wp_handle_needs_trimming(struct wp_handle *handle)
{
	return wp_deque_is_oversized(&handle->own->deque) ||
	       wp_fifo_is_oversized(&handle->own->mailbox) || find_oversized(handle);
}

void wp_handle_trim(struct wp_handle *handle)
{
	for (struct wp_run_queue *run_queue; (run_queue = find_oversized(handle));)
		for (int priority = 0; priority < WP_PRIORITIES; priority++)
			wp_fifo_trim(&run_queue->inbox[priority]);
	wp_fifo_trim(&handle->own->mailbox);
	wp_deque_reclaim(&handle->own->deque);
}
