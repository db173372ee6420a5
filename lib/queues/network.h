/* The run queues of one pool, the links between them, and how many tasks have crossed each link. */
#ifndef WP_QUEUES_NETWORK_H
#define WP_QUEUES_NETWORK_H

#include "deque/chase_lev.h"
#include "queues/buffer.h"
#include "queues/fifo.h"
#include "queues/invitations.h"
#include "topology/polling.h"
#include "topology/topology.h"

#include <workpool/stats.h>

enum wp_priority {
	WP_HIGH,
	WP_NORMAL,
	WP_LOW,
	WP_PRIORITIES
};

/* A lane is one kind of queue. Each run queue has one of each kind, and each lane has a roster. */
enum wp_lane {
	WP_HIGH_TASKS,
	WP_NORMAL_TASKS,
	WP_LOW_TASKS,
	WP_HIGH_GROUPS, /* invitations to groups that have their own queue */
	WP_NORMAL_GROUPS,
	WP_LOW_GROUPS,
	WP_SEATS, /* invitations to help with a loop, a pipeline or a team */
	WP_LANES,
	WP_FIRST_INVITATION_LANE = WP_HIGH_GROUPS
};

static inline enum wp_lane wp_task_lane(enum wp_priority priority)
{
	return (enum wp_lane)priority;
}

static inline enum wp_lane wp_group_lane(enum wp_priority priority)
{
	return (enum wp_lane)(WP_HIGH_GROUPS + priority);
}

/* Transfers one way between a run queue and its upstream. */
struct wp_traffic {
	_Atomic uint64_t exclusive; /* one writer at a time, so no locked instruction */
	_Atomic uint64_t shared;
};

/* All the places where tasks wait at one worker or master. */
struct wp_run_queue {
	struct wp_fifo inbox[WP_PRIORITIES];
	struct wp_fifo mailbox; /* tasks addressed to this worker, which nobody else takes */
	struct wp_deque deque;  /* only where a worker keeps its own tasks */
	struct wp_invitations invitations[WP_LANES - WP_FIRST_INVITATION_LANE];

	alignas(WP_CACHE_LINE) struct wp_buffer buffer; /* only on a line */
	struct wp_traffic came_down;
	alignas(WP_CACHE_LINE) struct wp_traffic went_up;

	alignas(WP_CACHE_LINE) struct wp_run_queue *upstream;
	unsigned number, stock, children;
	bool has_buffer, in_use;
};

struct wp_network {
	const struct wp_topology *topology;
	const struct wp_memory *memory;
	struct wp_shape shape;
	struct wp_run_queue *queues;
	unsigned queue_count;
	unsigned entry;
	_Atomic uint64_t *peer_transfers; /* a row for each worker that takes */

	/* Workers [0, active) take any work, and so may [first_spare, first_spare + spares). */
	_Atomic unsigned active, spares;
	unsigned first_spare;
	/* Outside threads submit to the first `entries` workers. It is fixed, to keep their order.
	 */
	unsigned entries;

	/* The run queues of the workers that have started, and all upstream. It only grows. */
	struct wp_run_queue **in_use;
	_Atomic unsigned in_use_count;

	/* Every task reads this: not zero while urgent queues are listed, or any task is delayed.
	 */
	alignas(WP_CACHE_LINE) _Atomic unsigned urgent;
	alignas(WP_CACHE_LINE) struct wp_roster rosters[WP_LANES];

	alignas(WP_CACHE_LINE) _Atomic uint64_t dealt;
};

static inline struct wp_invitations *wp_invitations_of(struct wp_run_queue *queue,
						       enum wp_lane lane)
{
	return &queue->invitations[lane - WP_FIRST_INVITATION_LANE];
}

/* The memory must be zeroed. Returns 0 or -ENOMEM; either way the caller destroys it. */
int wp_network_init(struct wp_network *network, const struct wp_topology *topology,
		    struct wp_shape shape, const struct wp_memory *memory);
void wp_network_destroy(struct wp_network *network);

/* Puts a worker's run queue in use, before that worker takes anything. One thread at a time. */
void wp_network_add_worker(struct wp_network *network, unsigned worker);

static inline unsigned wp_network_in_use(const struct wp_network *network)
{
	/* Pairs with the release in wp_network_add_worker(): that many entries are filled. */
	return atomic_load_explicit(&network->in_use_count, memory_order_acquire);
}

static inline unsigned wp_network_active(const struct wp_network *network)
{
	/* Pairs with the release in a resize: those workers have started. */
	return atomic_load_explicit(&network->active, memory_order_acquire);
}

/* A small number for the calling thread, from 1, which it gets when it first asks. */
extern WP_THREAD_LOCAL unsigned wp_submitter WP_HIDDEN;
unsigned wp_number_submitter(void);

static inline unsigned wp_submitter_number(void)
{
	return wp_likely(wp_submitter != 0) ? wp_submitter : wp_number_submitter();
}

/* Where a task from the calling thread goes, which is outside the pool. */
struct wp_run_queue *wp_network_entry(struct wp_network *network);

/* Where that thread's next invitation goes. */
struct wp_run_queue *wp_network_entry_for_invitations(struct wp_network *network);

/* wp_fifo_sweep() for every inbox. */
void wp_network_sweep(struct wp_network *network, bool (*end_if_dead)(const struct wp_task *task));

/* Counts tasks on the link between two run queues. False, with none counted, if there is none. */
bool wp_network_count(struct wp_network *network, const struct wp_run_queue *callers,
		      struct wp_run_queue *from, struct wp_run_queue *to, uint64_t tasks);

size_t wp_network_links(const struct wp_network *network);
wpool_link_stats wp_network_link(const struct wp_network *network, size_t link);

/* Adds what waits in the run queues now, and the samples of how long tasks have waited there. */
void wp_network_add_stats(struct wp_network *network, wpool_pool_stats *stats);

#endif
