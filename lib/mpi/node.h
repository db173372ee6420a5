/*
 * A node is one rank's end of an attached worklist.
 *
 * Workers never call MPI. They write packets into the send queue, and the thread that waits for the
 * list polls. Each poll sends those packets, delivers the ones that have arrived, balances the load
 * and advances termination detection. Between polls the thread naps.
 */
#ifndef WP_MPI_NODE_H
#define WP_MPI_NODE_H

#include "mpi/balance.h"
#include "mpi/donate.h"
#include "mpi/send_queue.h"
#include "mpi/termination.h"

/* A run ends in two steps, so that it leaves no message unreceived, not even a signal. */
enum wp_stage {
	WP_RUNNING,
	WP_DRAINING,   /* it starts no send, and waits until its last ones are matched */
	WP_IN_BARRIER, /* it receives until a barrier shows that all ranks have drained */
	WP_ENDED,      /* for good, if `status` is not 0 */
};

struct wp_node {
	struct wpool_bridge bridge;
	wpool_worklist *list;
	struct wpool_bridge_facts facts;
	MPI_Comm comm;
	int rank, ranks;
	int *first_owners; /* ranks + 1 */
	pthread_t thread;

	struct wp_demand demand;
	alignas(WP_CACHE_LINE) struct wp_send_queue send_queue;

	/* The rest is that thread's alone. */
	alignas(WP_CACHE_LINE) enum wp_stage stage;
	int status;
	int64_t active_at;  /* of the last traffic, after which more is likely */
	int64_t starved_at; /* when a worker lacked items or room, or a rank newly asked */
	MPI_Request barrier;
	wpool_mpi_stats stats;
	struct wp_termination termination;
	struct wp_balance balance;
	struct wp_wire wire;
};

static inline struct wp_node *wp_node_of(struct wpool_bridge *bridge)
{
	return wp_container_of(bridge, struct wp_node, bridge);
}

static inline bool wp_mpi_is_running(void)
{
	int initialized = 0, finalized = 0;
	MPI_Initialized(&initialized);
	MPI_Finalized(&finalized);
	return initialized && !finalized;
}

/* The bridge's `wait`. */
int wp_node_wait(struct wpool_bridge *bridge, int64_t timeout_ns, int *status);

#endif
