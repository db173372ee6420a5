#include "mpi/wire.h"

#include <string.h>

/* Few sends are in flight to a rank, so that later packets gather into fuller messages. */
enum {
	MOST_SENDS_A_PEER = 4
};

#define MOST_MESSAGE_BYTES (sizeof(struct wp_message) + WP_MOST_PACKET_BYTES)

bool wp_wire_init(struct wp_wire *wire, MPI_Comm comm, int ranks, const struct wp_memory *memory,
		  wpool_mpi_stats *stats)
{
	*wire = (struct wp_wire){
		.comm = comm,
		.memory = memory,
		.stats = stats,
		.peers = wp_allocate_lines(memory, (size_t)ranks, sizeof *wire->peers),
		.receiving = MPI_REQUEST_NULL,
		.inbox = wp_allocate(memory, MOST_MESSAGE_BYTES),
	};
	return wp_ranks_init(&wire->due, ranks, memory) && wire->peers && wire->inbox;
}

void wp_wire_destroy(struct wp_wire *wire)
{
	while (wire->due.count > 0)
		wp_packet_list_free(&wire->peers[wp_ranks_take(&wire->due)].packets, wire->memory);
	wp_release_lines(wire->memory, wire->peers, (size_t)wire->due.capacity,
			 sizeof *wire->peers);
	wp_release(wire->memory, wire->inbox, MOST_MESSAGE_BYTES);
	wp_ranks_destroy(&wire->due, wire->memory);
}

static bool succeeded(struct wp_wire *wire, int result)
{
	if (result != MPI_SUCCESS)
		wire->error = -EIO;
	return result == MPI_SUCCESS;
}

void wp_wire_post(struct wp_wire *wire, int to, struct wp_packet *packet)
{
	*(wp_packet_is_donation(packet) ? &wire->stats->items_given
					: &wire->stats->items_addressed) += packet->head.count;
	wire->packet_bytes += packet->bytes;
	wp_packet_list_put(&wire->peers[to].packets, packet);
	wp_ranks_put(&wire->due, to);
}

void wp_wire_signal(struct wp_wire *wire, int to, enum wp_signal signal)
{
	wire->peers[to].signals |= signal;
	wp_ranks_put(&wire->due, to);
}

static size_t message_bytes(const struct wp_send *send)
{
	return sizeof(struct wp_message) + send->packet_bytes;
}

/* Moves the peer's signals and oldest packets into a message. Returns false without memory. */
static bool pack(struct wp_wire *wire, struct wp_send *send)
{
	struct wp_peer *peer = &wire->peers[send->to];
	for (const struct wp_packet *packet = peer->packets.first;
	     packet && send->packet_bytes + packet->bytes <= WP_MOST_PACKET_BYTES;
	     packet = packet->next)
		send->packet_bytes += packet->bytes;
	send->message = wp_allocate(wire->memory, message_bytes(send));
	if (!send->message)
		return false;
	send->message->signals = peer->signals;
	peer->signals = 0;
	for (size_t at = 0; at < send->packet_bytes;) {
		struct wp_packet *packet = wp_packet_list_take(&peer->packets);
		memcpy((char *)send->message->packets + at, &packet->head, packet->bytes);
		at += packet->bytes;
		send->mail_bytes += wp_packet_is_donation(packet) ? 0 : packet->bytes;
		wp_packet_free(packet, wire->memory);
	}
	return true;
}

static void start_send(struct wp_wire *wire, int to)
{
	struct wp_send send = {.to = to};
	if (!pack(wire, &send)) {
		wire->error = -ENOMEM;
		return;
	}
	if (!succeeded(wire,
		       MPI_Issend(send.message, (int)message_bytes(&send), MPI_BYTE, to, wire->tag,
				  wire->comm, &wire->requests[wire->send_count]))) {
		wp_release(wire->memory, send.message, message_bytes(&send));
		return;
	}
	wire->sends[wire->send_count++] = send;
	wire->peers[to].sends++;
	wire->stats->messages_sent++;
	wire->stats->bytes_sent += message_bytes(&send);
}

static bool is_due(const struct wp_peer *peer)
{
	return peer->packets.first || peer->signals;
}

static bool can_send(const struct wp_wire *wire)
{
	return wire->send_count < WP_MOST_SENDS && !wire->error;
}

void wp_wire_start_sends(struct wp_wire *wire)
{
	for (int left = wire->due.count; left > 0 && can_send(wire); left--) {
		int to = wp_ranks_take(&wire->due);
		const struct wp_peer *peer = &wire->peers[to];
		while (is_due(peer) && peer->sends < MOST_SENDS_A_PEER && can_send(wire))
			start_send(wire, to);
		if (is_due(peer))
			wp_ranks_put(&wire->due, to);
	}
}

size_t wp_wire_finish_sends(struct wp_wire *wire)
{
	int finished, indices[WP_MOST_SENDS], kept = 0;
	size_t mail_bytes = 0;
	if (wire->send_count == 0)
		return 0;
	/* MPI sets every request that has ended to null, even one that failed. */
	succeeded(wire, MPI_Testsome(wire->send_count, wire->requests, &finished, indices,
				     MPI_STATUSES_IGNORE));
	for (int i = 0; i < wire->send_count; i++) {
		struct wp_send send = wire->sends[i];
		if (wire->requests[i] != MPI_REQUEST_NULL) {
			wire->requests[kept] = wire->requests[i];
			wire->sends[kept++] = send;
			continue;
		}
		wire->peers[send.to].sends--;
		wire->packet_bytes -= send.packet_bytes;
		mail_bytes += send.mail_bytes;
		wp_release(wire->memory, send.message, message_bytes(&send));
	}
	wire->send_count = kept;
	return mail_bytes;
}

static bool start_receive(struct wp_wire *wire)
{
	MPI_Message matched;
	MPI_Status status;
	int found = 0, bytes = 0;
	/* A probe that finds nothing may itself bring a message in, so it gets a second try. */
	for (int tries = 0; tries < 2 && !found; tries++)
		if (!succeeded(wire, MPI_Improbe(MPI_ANY_SOURCE, wire->tag, wire->comm, &found,
						 &matched, &status)))
			return false;
	if (!found)
		return false;
	MPI_Get_count(&status, MPI_BYTE, &bytes);
	wire->arrival = (struct wp_arrival){wire->inbox, (size_t)bytes - sizeof(struct wp_message),
					    status.MPI_SOURCE};
	return succeeded(wire, MPI_Imrecv(wire->inbox, (int)MOST_MESSAGE_BYTES, MPI_BYTE, &matched,
					  &wire->receiving));
}

const struct wp_arrival *wp_wire_receive(struct wp_wire *wire, bool welcome)
{
	int done = 0;
	if (!wp_wire_is_receiving(wire) && !(welcome && start_receive(wire)))
		return NULL;
	if (!succeeded(wire, MPI_Test(&wire->receiving, &done, MPI_STATUS_IGNORE)))
		return NULL;
	return done ? &wire->arrival : NULL;
}

void wp_wire_next_run(struct wp_wire *wire)
{
	wire->tag = !wire->tag;
	for (int rank = 0; rank < wire->due.capacity; rank++)
		wire->peers[rank].signals = 0;
}
