/*
 * A handle is one worker's access to the network: it puts the worker's new tasks where the topology
 * wants them, and draws tasks to it along the links. Only that worker uses it.
 *
 * No move needs memory: without it, fewer tasks move, and the worker takes its one directly.
 */
#ifndef WP_QUEUES_HANDLE_H
#define WP_QUEUES_HANDLE_H

#include "queues/network.h"

struct wp_handle {
	struct wp_deque *deque; /* NULL unless new tasks go there */
	struct wp_run_queue *own;
	struct wp_run_queue *home; /* NULL: each worker in turn */
	struct wp_run_queue *by_priority;
	struct wp_network *network;
	/* Tasks were out of sight between run queues, so the caller must announce them again. */
	bool moved;
	unsigned turn, sweep, puts;
	/* The pushes that an inbox had seen at the last batch; 0 if there was none. */
	uint64_t followed_to;
	struct wp_poller poller;
	_Atomic uint64_t polls_tried, polls_won;
};

void wp_handle_init(struct wp_handle *handle, struct wp_network *network, unsigned worker,
		    wpool_polling polling);

/* Queues a task of this worker's behind older ones. Returns where, or NULL without memory. */
struct wp_run_queue *wp_handle_put(struct wp_handle *handle, enum wp_priority priority,
				   const struct wp_task *task);

/* Each of these takes one task, and may bring more nearer. */

/* From the worker's own run queue or from those that feed it, its deque aside. */
bool wp_handle_draw(struct wp_handle *handle, struct wp_task *task);
bool wp_handle_take_by_priority(struct wp_handle *handle, enum wp_priority priority,
				struct wp_task *task);

/* From that run queue, wherever it is. */
bool wp_handle_take_from(struct wp_handle *handle, struct wp_run_queue *run_queue,
			 struct wp_task *task);

/* From any linked run queue. Returns which, or NULL. */
struct wp_run_queue *wp_handle_sweep(struct wp_handle *handle, struct wp_task *task);

/* From a place that a worker who always has newer work would not come to. */
bool wp_handle_take_entering(struct wp_handle *handle, struct wp_task *task);
bool wp_handle_take_oldest(struct wp_handle *handle, struct wp_task *task);

/* Whether there is a task that this worker may take, its mailbox aside. The caller has fenced. */
bool wp_handle_sees_tasks(struct wp_handle *handle);

/* A hint: tasks wait where this worker's new ones would go. */
bool wp_handle_has_spare(struct wp_handle *handle);

/* Whether a burst has left memory to give back. Tidying may wait for a grace period. */
bool wp_handle_needs_trimming(struct wp_handle *handle);
void wp_handle_trim(struct wp_handle *handle);

static inline void wp_handle_count_transfers(struct wp_handle *handle, struct wp_run_queue *from,
					     struct wp_run_queue *to, uint64_t tasks)
{
	wp_network_count(handle->network, handle->own, from, to, tasks);
}

static inline void wp_handle_count_poll(struct wp_handle *handle, bool won)
{
	wp_count(&handle->polls_tried, 1);
	wp_count(&handle->polls_won, won);
}

#endif
