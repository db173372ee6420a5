/*
 * The wire packs packets and signals into messages, and sends and receives them.
 *
 * Every send is synchronous: it completes only once the receiver has matched it. So MPI never
 * buffers more than a few messages for a slow rank, and a message in flight is always a pending
 * request of its sender's, on which termination detection relies.
 */
#ifndef WP_MPI_WIRE_H
#define WP_MPI_WIRE_H

#include "mpi/packet.h"
#include "mpi/ring.h"

#include <workpool/mpi.h>

enum {
	WP_MOST_SENDS = 256
};

enum wp_signal {
	WP_ASK = 1,    /* for items without an owner */
	WP_ANSWER = 2, /* one for each ask; with no donation, a refusal */
};

struct wp_message {
	uint64_t signals;
	struct wp_packet_head packets[]; /* the first; wp_packet_read() leads to the next */
};

struct wp_arrival {
	const struct wp_message *message; /* valid until the next wp_wire_receive() */
	size_t packet_bytes;
	int from;
};

struct wp_peer {
	struct wp_packet_list packets;
	unsigned signals, sends;
};

struct wp_send {
	struct wp_message *message;
	size_t packet_bytes, mail_bytes;
	int to;
};

struct wp_wire {
	MPI_Comm comm;
	int tag; /* alternates, so that a rank that is ending one run gets nothing of the next */
	int error;
	const struct wp_memory *memory;
	wpool_mpi_stats *stats;

	struct wp_peer *peers;
	struct wp_rank_ring due; /* the peers that have something to be sent */
	size_t packet_bytes;     /* queued, or sent and not yet matched */

	int send_count;
	MPI_Request requests[WP_MOST_SENDS];
	struct wp_send sends[WP_MOST_SENDS];

	MPI_Request receiving;
	struct wp_message *inbox;
	struct wp_arrival arrival;
};

/* Returns false without memory. Destroy it either way. */
bool wp_wire_init(struct wp_wire *wire, MPI_Comm comm, int ranks, const struct wp_memory *memory,
		  wpool_mpi_stats *stats);
void wp_wire_destroy(struct wp_wire *wire);

/* None of these blocks. A failure is left in `error`, and what it concerned is dropped. */

/* Queue something for a rank. The wire frees the packet. */
void wp_wire_post(struct wp_wire *wire, int to, struct wp_packet *packet);
void wp_wire_signal(struct wp_wire *wire, int to, enum wp_signal signal);

void wp_wire_start_sends(struct wp_wire *wire);

/* Returns the bytes of mail that have been matched since the last call. */
size_t wp_wire_finish_sends(struct wp_wire *wire);

/* Returns NULL unless a message is in. It begins a new receive only if `welcome` is set. */
const struct wp_arrival *wp_wire_receive(struct wp_wire *wire, bool welcome);

/* Once a run has ended on every rank: drops the signals that were not sent. */
void wp_wire_next_run(struct wp_wire *wire);

static inline bool wp_wire_is_receiving(const struct wp_wire *wire)
{
	return wire->receiving != MPI_REQUEST_NULL;
}

static inline bool wp_wire_has_packets(const struct wp_wire *wire)
{
	return wire->packet_bytes > 0 ||
	       (wp_wire_is_receiving(wire) && wire->arrival.packet_bytes > 0);
}

#endif
