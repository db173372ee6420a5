#include "queues/upstream.h"

#include "os/racy.h"

/* Another thread holds a buffer for a few instructions, so it is worth waiting this many pauses. */
enum {
	PAUSES_FOR_A_BUFFER = 32
};

static struct wp_fifo *inbox_of(struct wp_run_queue *queue)
{
	return &queue->inbox[WP_NORMAL];
}

/* A lone worker draws nothing ahead of need and hands nothing back, which keeps tasks in order. */
static bool is_lone_worker(const struct wp_handle *handle)
{
	return wp_network_active(handle->network) == 1;
}

static bool move_batch(struct wp_handle *handle, struct wp_run_queue *from, struct wp_run_queue *to,
		       size_t most)
{
	size_t count = wp_fifo_begin_move(inbox_of(from), inbox_of(to), most);
	wp_handle_count_move(handle, from, to, count);
	wp_fifo_end_move(inbox_of(from), inbox_of(to), count);
	if (count == 0)
		return false;
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	handle->moved = true;
	return true;
}

void wp_upstream_hand_surplus(struct wp_handle *handle, struct wp_run_queue *master)
{
	if (is_lone_worker(handle))
		return;
	for (; master->upstream && master->upstream->children > 1; master = master->upstream) {
		if (wp_fifo_size(inbox_of(master)) < 2 * (int64_t)master->stock)
			return;
		if (wp_fifo_size(inbox_of(master->upstream)) <=
		    2 * (int64_t)master->upstream->stock)
			move_batch(handle, master, master->upstream, master->stock);
	}
}

/* A master that is empty refills from its parent, which may have to do the same first. */
static bool refill(struct wp_handle *handle, struct wp_run_queue *master)
{
	struct wp_run_queue *parent = master->upstream;
	if (!parent || (!wp_fifo_has_tasks(inbox_of(parent)) && !refill(handle, parent)))
		return false;
	size_t share = 1;
	if (!is_lone_worker(handle))
		share += (size_t)wp_fifo_size(inbox_of(parent)) / parent->children;
	return move_batch(handle, parent, master, share < master->stock ? share : master->stock);
}

static bool take_from_master(struct wp_handle *handle, struct wp_run_queue *master,
			     struct wp_task *task)
{
	while (!wp_fifo_take(inbox_of(master), task))
		if (!refill(handle, master))
			return false;
	return true;
}

/* Returns the state in which the caller got the buffer, or BUSY if it did not get it. */
static enum wp_buffer_state claim_either_way(struct wp_buffer *buffer)
{
	for (int pauses = 0; pauses < PAUSES_FOR_A_BUFFER; pauses++) {
		if (wp_buffer_claim(buffer, WP_BUFFER_FULL))
			return WP_BUFFER_FULL;
		if (wp_buffer_claim(buffer, WP_BUFFER_EMPTY))
			return WP_BUFFER_EMPTY;
		wp_relax();
	}
	return WP_BUFFER_BUSY;
}

/* A hint, which spares idle workers from claiming buffers on a line that is empty. */
static bool sees_task_upstream(struct wp_run_queue *queue)
{
	for (queue = queue->upstream; queue->has_buffer; queue = queue->upstream)
		if (!wp_buffer_is(&queue->buffer, WP_BUFFER_EMPTY))
			return true;
	return wp_fifo_has_tasks(inbox_of(queue));
}

/*
 * Shifts the nearest task upstream into `last`'s buffer, through each empty buffer between. It
 * claims those on the way up and releases them on the way down. The caller keeps `last` claimed.
 */
static bool shift_into(struct wp_handle *handle, struct wp_run_queue *last)
{
	struct wp_run_queue *queue = last;
	enum wp_buffer_state above = WP_BUFFER_BUSY;
	while (queue->upstream->has_buffer &&
	       (above = claim_either_way(&queue->upstream->buffer)) == WP_BUFFER_EMPTY) {
		queue->upstream->buffer.next = queue;
		queue = queue->upstream;
	}
	bool found = above == WP_BUFFER_FULL;
	if (found) {
		queue->buffer.task = queue->upstream->buffer.task;
		wp_buffer_leave(&queue->upstream->buffer, WP_BUFFER_EMPTY);
	} else if (!queue->upstream->has_buffer) {
		found = take_from_master(handle, queue->upstream, &queue->buffer.task);
	}
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	for (;;) {
		wp_count(&queue->came_down.exclusive, found);
		if (queue == last)
			return found;
		struct wp_run_queue *next = queue->buffer.next;
		next->buffer.task = queue->buffer.task;
		wp_buffer_leave(&queue->buffer, WP_BUFFER_EMPTY);
		queue = next;
	}
}

/* Each empty buffer, from the worker's own up to the head, refills from its predecessor. */
static void refill_buffers(struct wp_handle *handle)
{
	for (struct wp_run_queue *queue = handle->own;
	     queue->has_buffer && wp_buffer_claim(&queue->buffer, WP_BUFFER_EMPTY);
	     queue = queue->upstream) {
		bool filled = shift_into(handle, queue);
		wp_buffer_leave(&queue->buffer, filled ? WP_BUFFER_FULL : WP_BUFFER_EMPTY);
		if (!filled)
			return;
		handle->moved = true;
	}
}

static bool draw_on_line(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_run_queue *own = handle->own;
	if (wp_buffer_is(&own->buffer, WP_BUFFER_EMPTY) && !sees_task_upstream(own))
		return false;
	enum wp_buffer_state state = claim_either_way(&own->buffer);
	if (state == WP_BUFFER_BUSY)
		return false;
	bool found = state == WP_BUFFER_FULL || shift_into(handle, own);
	*task = own->buffer.task;
	wp_buffer_leave(&own->buffer, WP_BUFFER_EMPTY);
	/* Tasks that ran ahead of need could only come back to an idle worker by skipping links. */
	if (found && !is_lone_worker(handle) && wp_fifo_has_tasks(inbox_of(handle->home)))
		refill_buffers(handle);
	return found;
}

bool wp_upstream_draw(struct wp_handle *handle, struct wp_task *task)
{
	struct wp_run_queue *own = handle->own;
	if (own->has_buffer)
		return draw_on_line(handle, task);
	if (!take_from_master(handle, own->upstream, task))
		return false;
	wp_count(&own->came_down.exclusive, 1);
	return true;
}
