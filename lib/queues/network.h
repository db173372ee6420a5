/* The run queues of one pool, the links between them, and how many tasks have crossed each. */
#ifndef WP_QUEUES_NETWORK_H
#define WP_QUEUES_NETWORK_H

#include "deque/chase_lev.h"
#include "queues/buffer.h"
#include "queues/fifo.h"
#include "topology/topology.h"

#include <workpool/stats.h>

/* Urgent and deferred tasks wait in queues of their own, and leave them one at a time. */
enum wp_priority {
	WP_HIGH,
	WP_NORMAL,
	WP_LOW,
	WP_PRIORITIES
};

/* Transfers one way between a run queue and its upstream, by who made them. */
struct wp_traffic {
	_Atomic uint64_t by_owner; /* one writer, so no locked instruction */
	_Atomic uint64_t by_others;
};

struct wp_run_queue {
	struct wp_fifo inbox[WP_PRIORITIES];
	struct wp_fifo mailbox; /* addressed to this worker: nobody else takes them */
	struct wp_deque deque;  /* only where a worker keeps its own tasks */

	alignas(WP_CACHE_LINE) struct wp_buffer buffer;
	struct wp_traffic came_down;
	alignas(WP_CACHE_LINE) struct wp_traffic went_up;

	alignas(WP_CACHE_LINE) struct wp_run_queue *upstream;
	unsigned number, depth, stock, children;
	bool has_buffer;
};

/*
 * The run queues that links lead to: those of every worker that has started, and the masters above
 * them. A resize replaces the table while workers read it, so it is under RCU.
 */
struct wp_link_table {
	struct wp_link_table *replaced; /* not freed yet, which happens only in a forked child */
	unsigned count;
	struct wp_run_queue *run_queues[];
};

struct wp_network {
	const struct wp_topology *topology;
	const struct wp_memory *memory;
	struct wp_shape shape;
	struct wp_run_queue *run_queues;
	unsigned run_queue_count;
	unsigned entry;
	_Atomic unsigned active; /* workers that are not retired */
	_Atomic(struct wp_link_table *) table;
	_Atomic uint64_t *peer_transfers; /* a row for each worker that takes */

	alignas(WP_CACHE_LINE) _Atomic uint64_t dealt;
};

/* The memory must be zeroed. Returns 0 or -ENOMEM; either way the caller destroys it. */
int wp_network_init(struct wp_network *network, const struct wp_topology *topology,
		    struct wp_shape shape, const struct wp_memory *memory);
void wp_network_destroy(struct wp_network *network);

/* A table for that many workers, or NULL. One thread at a time installs one, or frees it unused. */
struct wp_link_table *wp_link_table_make(struct wp_network *network, unsigned workers);
void wp_link_table_free(struct wp_network *network, struct wp_link_table *table);
void wp_link_table_install(struct wp_network *network, struct wp_link_table *table);

/* Frees the tables that have been replaced, after a grace period. */
void wp_link_table_reclaim(struct wp_network *network);

/* The first linked run queue that passes the test, from any starting place on. It must not block.
 */
struct wp_run_queue *wp_network_find(struct wp_network *network, unsigned start,
				     bool (*test)(struct wp_run_queue *run_queue));

static inline unsigned wp_network_active(const struct wp_network *network)
{
	/* Pairs with the release in a resize: those workers have started. */
	return atomic_load_explicit(&network->active, memory_order_acquire);
}

/* Where a task from outside goes. `submitter` is any number that tells threads apart. */
struct wp_run_queue *wp_network_entry(struct wp_network *network, uintptr_t submitter);

/* Where the urgent and the deferred tasks wait that the worker at `run_queue` may take. */
struct wp_run_queue *wp_network_priority_queue(struct wp_network *network,
					       struct wp_run_queue *run_queue);

/* Counts tasks on each link of the path between two run queues. `own` is the calling worker's. */
void wp_network_count(struct wp_network *network, const struct wp_run_queue *own,
		      struct wp_run_queue *from, struct wp_run_queue *to, uint64_t tasks);

size_t wp_network_links(const struct wp_network *network);
wpool_link_stats wp_network_link(const struct wp_network *network, size_t link);

#endif
