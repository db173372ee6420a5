/*
 * A port is one worker's access to the network: it puts the worker's new tasks where the topology
 * wants them, and draws tasks to it along the links. Only that worker uses it.
 *
 * No move needs memory: without it, fewer tasks move, and the worker takes its one directly.
 */
#ifndef WP_STATION_PORT_H
#define WP_STATION_PORT_H

#include "station/network.h"

struct wp_port {
	struct wp_deque *deque; /* NULL unless new tasks go there */
	struct wp_station *own;
	struct wp_station *home; /* NULL: each worker in turn */
	struct wp_station *ranked;
	struct wp_network *network;
	/* Tasks were out of sight between stations, so the caller must announce them again. */
	bool moved;
	unsigned turn, sweep, puts;
	/* The pushes that an inbox had seen at the last batch; 0 if there was none. */
	uint64_t followed_to;
	struct wp_poller poller;
	_Atomic uint64_t polls_tried, polls_won;
};

void wp_port_init(struct wp_port *port, struct wp_network *network, unsigned worker,
		  wpool_polling polling);

/* Queues a task of this worker's behind older ones. Returns where, or NULL without memory. */
struct wp_station *wp_port_put(struct wp_port *port, enum wp_rank rank, const struct wp_task *task);

/* Each of these takes one task, and may bring more nearer. */

/* From the worker's own station or from those that feed it, its deque aside. */
bool wp_port_draw(struct wp_port *port, struct wp_task *task);
bool wp_port_take_ranked(struct wp_port *port, enum wp_rank rank, struct wp_task *task);

/* From that station, wherever it is. */
bool wp_port_take_from(struct wp_port *port, struct wp_station *station, struct wp_task *task);

/* From any linked station. Returns which, or NULL. */
struct wp_station *wp_port_sweep(struct wp_port *port, struct wp_task *task);

/* From a place that a worker who always has newer work would not come to. */
bool wp_port_take_entering(struct wp_port *port, struct wp_task *task);
bool wp_port_take_oldest(struct wp_port *port, struct wp_task *task);

/* Whether there is a task that this worker may take, its mailbox aside. The caller has fenced. */
bool wp_port_sees_tasks(struct wp_port *port);

/* A hint: tasks wait where this worker's new ones would go. */
bool wp_port_has_spare(struct wp_port *port);

/* Whether a burst has left memory to give back. Tidying may wait for a grace period. */
bool wp_port_is_untidy(struct wp_port *port);
void wp_port_tidy(struct wp_port *port);

static inline void wp_port_count_transfers(struct wp_port *port, struct wp_station *from,
					   struct wp_station *to, uint64_t tasks)
{
	wp_network_count(port->network, port->own, from, to, tasks);
}

static inline void wp_port_count_poll(struct wp_port *port, bool won)
{
	wp_count(&port->polls_tried, 1);
	wp_count(&port->polls_won, won);
}

#endif
