#include "station/port.h"

#include "os/clock.h"
#include "os/racy.h"

enum {
	INBOX_BATCH = 64,
	/* Looking for a surplus reads the consumers' cache line, so it is done only so often. */
	PUTS_BETWEEN_SURPLUS_CHECKS = 16,
};

#define GATHERING_TIME (2 * WP_MICROSECOND)

static struct wp_queue *ordinary(struct wp_station *station)
{
	return &station->inbox[WP_ORDINARY];
}

static bool has_ordinary_tasks(struct wp_station *station)
{
	return wp_deque_size(&station->deque) > 0 || wp_queue_has_tasks(ordinary(station)) ||
	       wp_buffer_is(&station->buffer, WP_BUFFER_FULL);
}

void wp_port_init(struct wp_port *port, struct wp_network *network, unsigned worker,
		  wpool_polling polling)
{
	struct wp_station *own = &network->stations[worker];
	unsigned home = network->topology->home(&network->shape, worker);
	*port = (struct wp_port){
		.deque = home == worker ? &own->deque : NULL,
		.own = own,
		.home = home == WP_EACH_IN_TURN ? NULL : &network->stations[home],
		.ranked = wp_network_ranked(network, own),
		.network = network,
		.turn = worker,
		.sweep = worker,
		.poller = {worker, worker, polling, (worker + 1) * UINT64_C(0x9e3779b97f4a7c15)},
	};
}

static bool move_batch(struct wp_port *port, struct wp_station *from, struct wp_station *to,
		       size_t most)
{
	size_t count = wp_queue_move(ordinary(from), ordinary(to), most);
	wp_port_count_transfers(port, from, to, count);
	port->moved |= count > 0;
	return count > 0;
}

/* A master with plenty hands a batch up for its siblings, unless there is plenty there too. */
static void hand_surplus_up(struct wp_port *port, struct wp_station *master)
{
	for (; master->upstream && master->upstream->children > 1; master = master->upstream) {
		if (wp_queue_size(ordinary(master)) < 2 * (int64_t)master->stock)
			return;
		if (wp_queue_size(ordinary(master->upstream)) <=
		    2 * (int64_t)master->upstream->stock)
			move_batch(port, master, master->upstream, master->stock);
	}
}

struct wp_station *wp_port_put(struct wp_port *port, enum wp_rank rank, const struct wp_task *task)
{
	struct wp_network *network = port->network;
	if (!port->home) {
		port->turn = port->turn + 1 < network->shape.workers ? port->turn + 1 : 0;
		struct wp_station *next = &network->stations[port->turn];
		return wp_queue_push(&next->inbox[rank], task) ? next : NULL;
	}
	struct wp_station *station = rank == WP_ORDINARY ? port->home : port->ranked;
	if (!wp_queue_push(&station->inbox[rank], task))
		return NULL;
	wp_port_count_transfers(port, port->own, station, 1);
	if (++port->puts % PUTS_BETWEEN_SURPLUS_CHECKS == 0)
		hand_surplus_up(port, station);
	return station;
}

/*
 * A worker on the heels of a submitter takes their shared cache lines away for every few tasks,
 * which slows the submitter severalfold. So while tasks stream in, it lets a batch gather.
 */
static void keep_distance(const struct wp_port *port, struct wp_queue *inbox)
{
	if (port->followed_to == 0 || port->followed_to == wp_queue_pushes(inbox) ||
	    wp_queue_size(inbox) >= INBOX_BATCH)
		return;
	for (int64_t until = wp_now() + GATHERING_TIME; wp_now() < until;)
		wp_relax();
}

/* The rest of a batch goes to the deque, where it can be stolen, with its oldest on top. */
static size_t take_from_inbox(struct wp_port *port, struct wp_station *station,
			      struct wp_task *task)
{
	if (!port->deque)
		return wp_queue_take_one(ordinary(station), task);
	if (!wp_queue_has_tasks(ordinary(station)))
		return 0;
	keep_distance(port, ordinary(station));
	struct wp_task batch[INBOX_BATCH];
	size_t room = wp_deque_room(port->deque);
	size_t count = wp_queue_take(ordinary(station), batch,
				     room < INBOX_BATCH ? room + 1 : INBOX_BATCH);
	port->followed_to = count > 1 ? wp_queue_pushes(ordinary(station)) : 0;
	if (count == 0)
		return 0;
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	for (size_t i = count - 1; i > 0; i--)
		wp_deque_push(port->deque, batch[i].words, WP_TASK_WORDS);
	port->moved |= count > 1;
	*task = batch[0];
	return count;
}

static bool steal(struct wp_station *station, struct wp_task *task)
{
	return wp_deque_size(&station->deque) > 0 &&
	       wp_deque_steal(&station->deque, task->words) == WPOOL_STOLEN;
}

/* A master that is dry refills from its parent, which may have to do the same first. */
static bool refill(struct wp_port *port, struct wp_station *master)
{
	struct wp_station *parent = master->upstream;
	if (!parent || (!wp_queue_has_tasks(ordinary(parent)) && !refill(port, parent)))
		return false;
	size_t share = (size_t)wp_queue_size(ordinary(parent)) / parent->children + 1;
	return move_batch(port, parent, master, share < master->stock ? share : master->stock);
}

/* Takes the nearest task at or above `station`, and returns where it was. */
static struct wp_station *take_upstream(struct wp_port *port, struct wp_station *station,
					struct wp_task *task)
{
	for (; station; station = station->upstream) {
		if (station->has_buffer) {
			if (wp_buffer_take(&station->buffer, task))
				return station;
		} else if (wp_queue_take_one(ordinary(station), task) ||
			   (refill(port, station) && wp_queue_take_one(ordinary(station), task))) {
			return station;
		}
	}
	return NULL;
}

/* Each empty buffer, from the worker's own up to the head, refills from its predecessor. */
static void shift_down(struct wp_port *port)
{
	struct wp_station *station = port->own;
	for (; station->has_buffer && wp_buffer_claim(&station->buffer, WP_BUFFER_EMPTY);
	     station = station->upstream) {
		struct wp_station *source =
			take_upstream(port, station->upstream, &station->buffer.task);
		if (!source) {
			wp_buffer_leave(&station->buffer, WP_BUFFER_EMPTY);
			return;
		}
		wp_racy_point(WP_TASKS_IN_TRANSIT);
		wp_port_count_transfers(port, source, station, 1);
		wp_buffer_leave(&station->buffer, WP_BUFFER_FULL);
		port->moved = true;
	}
}

bool wp_port_draw(struct wp_port *port, struct wp_task *task)
{
	struct wp_station *own = port->own;
	if (!own->upstream)
		return take_from_inbox(port, own, task) > 0;
	struct wp_station *source =
		take_upstream(port, own->has_buffer ? own : own->upstream, task);
	wp_port_count_poll(port, source != NULL);
	if (!source)
		return false;
	wp_port_count_transfers(port, source, own, 1);
	shift_down(port);
	return true;
}

static bool take_one(struct wp_port *port, struct wp_station *station, enum wp_rank rank,
		     struct wp_task *task)
{
	if (!wp_queue_take_one(&station->inbox[rank], task))
		return false;
	wp_port_count_transfers(port, station, port->own, 1);
	return true;
}

bool wp_port_take_ranked(struct wp_port *port, enum wp_rank rank, struct wp_task *task)
{
	return take_one(port, port->ranked, rank, task);
}

bool wp_port_take_from(struct wp_port *port, struct wp_station *station, struct wp_task *task)
{
	size_t count = steal(station, task) || wp_buffer_take(&station->buffer, task)
			       ? 1
			       : take_from_inbox(port, station, task);
	if (count > 0)
		wp_port_count_transfers(port, station, port->own, count);
	return count > 0;
}

struct wp_station *wp_port_sweep(struct wp_port *port, struct wp_task *task)
{
	struct wp_station *station;
	while ((station = wp_network_find(port->network, ++port->sweep, has_ordinary_tasks)) &&
	       !wp_port_take_from(port, station, task))
		continue;
	return station;
}

bool wp_port_take_entering(struct wp_port *port, struct wp_task *task)
{
	struct wp_station *top = port->own->upstream ? port->ranked : port->own;
	/* On a line, tasks past the head are older, and drawing comes to the head anyway. */
	return !port->own->has_buffer && take_one(port, top, WP_ORDINARY, task);
}

bool wp_port_take_oldest(struct wp_port *port, struct wp_task *task)
{
	return steal(port->own, task);
}

bool wp_port_sees_tasks(struct wp_port *port)
{
	if (wp_queue_has_tasks(&port->ranked->inbox[WP_URGENT]) ||
	    wp_queue_has_tasks(&port->ranked->inbox[WP_DEFERRED]))
		return true;
	if (!port->network->topology->moves_work)
		return has_ordinary_tasks(port->own);
	return wp_network_find(port->network, 0, has_ordinary_tasks) != NULL;
}

bool wp_port_has_spare(struct wp_port *port)
{
	return port->home && has_ordinary_tasks(port->home);
}

/* Whoever emptied a queue may not be the one it belongs to, so any worker tidies any queue. */
static bool has_bulk_to_free(struct wp_station *station)
{
	for (int rank = 0; rank < WP_RANKS; rank++)
		if (wp_queue_is_bulky(&station->inbox[rank]) &&
		    !wp_queue_has_tasks(&station->inbox[rank]))
			return true;
	return false;
}

static struct wp_station *find_bulk(struct wp_port *port)
{
	if (port->network->topology->moves_work)
		return wp_network_find(port->network, 0, has_bulk_to_free);
	return has_bulk_to_free(port->own) ? port->own : NULL;
}

bool wp_port_is_untidy(struct wp_port *port)
{
	return wp_deque_is_bulky(&port->own->deque) || wp_queue_is_bulky(&port->own->mailbox) ||
	       find_bulk(port);
}

void wp_port_tidy(struct wp_port *port)
{
	for (struct wp_station *station; (station = find_bulk(port));)
		for (int rank = 0; rank < WP_RANKS; rank++)
			wp_queue_trim(&station->inbox[rank]);
	wp_queue_trim(&port->own->mailbox);
	wp_deque_reclaim(&port->own->deque);
}
