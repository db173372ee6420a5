/*
 * A worker's handle on the run queues. It puts the worker's new tasks where the topology wants
 * them, and draws tasks to the worker along the links. Only that worker uses it.
 *
 * No move needs memory: without it, fewer tasks move, and the worker takes its one directly.
 */
#ifndef WP_QUEUES_HANDLE_H
#define WP_QUEUES_HANDLE_H

#include "queues/network.h"
#include "queues/stream.h"

struct wp_handle {
	struct wp_deque *deque; /* NULL unless new tasks go there */
	struct wp_run_queue *own;
	struct wp_run_queue *home; /* where new tasks go; NULL: to each worker in turn */
	struct wp_run_queue *by_priority, *for_invitations; /* where those of this worker go */
	struct wp_run_queue *followed; /* the other worker whose inbox last had a task, or NULL */
	struct wp_fifo *had_more;      /* the inbox whose window its last draw left open */
	struct wp_network *network;
	/* Tasks were out of sight between run queues, so the caller must notify of them again. */
	bool moved;
	unsigned last_dealt, last_scanned, puts;
	unsigned last_served[WP_LANES], last_buffer;
	/* Its search for any work in a lane. The rotation of `last_served` is apart from this. */
	unsigned last_tried[WP_LANES];
	bool has_found[WP_LANES];
	struct wp_stream stream;
	struct wp_poller poller;
	_Atomic uint64_t polls_tried, polls_won, direct_moves;
};

void wp_handle_init(struct wp_handle *handle, struct wp_network *network, unsigned worker,
		    wpool_polling polling);

/* Queues a task of this worker's behind older ones. Returns where, or NULL without memory. */
struct wp_run_queue *wp_handle_put(struct wp_handle *handle, enum wp_priority priority,
				   const struct wp_task *task);

/* Each of these takes one task, and may bring more nearer. */

/* From the worker's own inbox, those that feed it or the one that it follows; not its deque. */
bool wp_handle_draw(struct wp_handle *handle, struct wp_task *task);

/* The oldest in that inbox. `waits` is as for wp_fifo_take_next(). */
bool wp_handle_take_one(struct wp_handle *handle, struct wp_run_queue *queue,
			enum wp_priority priority, bool waits, struct wp_task *task);

/* From that run queue, wherever it is. */
bool wp_handle_take_from(struct wp_handle *handle, struct wp_run_queue *queue,
			 struct wp_task *task);

/* From any of the next `most` run queues in use. Returns which, or NULL. */
struct wp_run_queue *wp_handle_scan(struct wp_handle *handle, unsigned most, struct wp_task *task);

/* The same look, but it takes nothing. The next scan begins at the queue that it found. */
bool wp_handle_scan_would_find(struct wp_handle *handle, unsigned most);

/* From places that a worker who always has newer work would not come to. */
bool wp_handle_take_buffered(struct wp_handle *handle, struct wp_task *task);
bool wp_handle_take_oldest(struct wp_handle *handle, struct wp_task *task);

/* The other workers that may have work, and the next of them to poll if there is any. */
unsigned wp_handle_count_peers(struct wp_handle *handle);
unsigned wp_handle_next_peer(struct wp_handle *handle);

/* Whether this worker could take a task of normal priority, mail aside. The caller has fenced. */
bool wp_handle_sees_tasks(struct wp_handle *handle);

/* As wp_fifo_sweep(), for the worker's deque. The tasks that stay are out of sight for a moment. */
void wp_handle_sweep_deque(struct wp_handle *handle,
			   bool (*end_if_dead)(const struct wp_task *task));

/* Hints: the tasks of normal priority at one run queue, and where this worker's go or upstream. */
int64_t wp_run_queue_size(struct wp_run_queue *queue);
int64_t wp_handle_backlog(const struct wp_handle *handle);

/*
 * Whether a burst has left memory to give back, at this worker or, with `anywhere`, in any empty
 * inbox. Trimming gives it back.
 */
bool wp_handle_needs_trimming(struct wp_handle *handle, bool anywhere);
void wp_handle_trim(struct wp_handle *handle);

/*
 * Counts a move on its link, or as a direct move if no link joins the two. Call it before others
 * can take the tasks, or a wait for them could return before they count.
 */
void wp_handle_count_move(struct wp_handle *handle, struct wp_run_queue *from,
			  struct wp_run_queue *to, uint64_t tasks);

static inline void wp_handle_count_poll(struct wp_handle *handle, bool won)
{
	wp_count(&handle->polls_tried, 1);
	wp_count(&handle->polls_won, won);
}

#endif
