/* A packet holds items for one owner, or for none, in the form in which ranks exchange them. */
#ifndef WP_MPI_PACKET_H
#define WP_MPI_PACKET_H

#include "patterns/worklist/bridge.h"

/* The packets of one message are at most this long together. */
#define WP_MOST_PACKET_BYTES ((size_t)60 << 10)

/* After it come the priorities, if they are `mixed`, the items, and zeros to a multiple of 8. */
struct wp_packet_head {
	int64_t priority;
	int32_t owner;
	uint16_t count;
	uint16_t mixed;
};

struct wp_packet {
	struct wp_packet *next;
	size_t bytes; /* from `head` on */
	struct wp_packet_head head;
};

/* Oldest first. Starts as zero. */
struct wp_packet_list {
	struct wp_packet *first, *last;
	size_t count, bytes;
};

/* Appends a copy of the batch, in as many packets as it needs. Without memory it appends none. */
bool wp_packet_list_write(struct wp_packet_list *packets, const struct wpool_bridge_facts *list,
			  const struct wpool_batch *batch);

/* The batch points into the packet. Returns the packet's length. */
size_t wp_packet_read(const struct wp_packet_head *head, size_t item_size,
		      struct wpool_batch *batch);

void wp_packet_list_put(struct wp_packet_list *packets, struct wp_packet *packet);
void wp_packet_list_move(struct wp_packet_list *to, struct wp_packet_list *from);

/* NULL if there is none. */
struct wp_packet *wp_packet_list_take(struct wp_packet_list *packets);

void wp_packet_free(struct wp_packet *packet, const struct wp_memory *memory);
void wp_packet_list_free(struct wp_packet_list *packets, const struct wp_memory *memory);

static inline bool wp_packet_is_donation(const struct wp_packet *packet)
{
	return packet->head.owner == WPOOL_ANY_WORKER;
}

#endif
