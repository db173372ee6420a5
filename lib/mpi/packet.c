#include "mpi/packet.h"

#include <string.h>

#define BYTES_BEFORE_HEAD offsetof(struct wp_packet, head)

static size_t priority_bytes(const struct wp_packet_head *head)
{
	return head->mixed ? head->count * sizeof(int64_t) : 0;
}

static size_t length_of(const struct wp_packet_head *head, size_t item_size)
{
	return sizeof *head + priority_bytes(head) + (head->count * item_size + 7) / 8 * 8;
}

static bool are_mixed(const int64_t *priorities, size_t count)
{
	return memcmp(priorities, priorities + 1, (count - 1) * sizeof *priorities) != 0;
}

static struct wp_packet *write_part(const struct wpool_bridge_facts *list,
				    const struct wpool_batch *batch, size_t from, size_t count)
{
	const int64_t *priorities = batch->priorities ? batch->priorities + from : NULL;
	bool mixed = priorities && are_mixed(priorities, count);
	struct wp_packet_head head = {priorities ? *priorities : batch->priority, batch->owner,
				      (uint16_t)count, mixed};
	size_t bytes = length_of(&head, list->item_size);
	struct wp_packet *packet = wp_allocate(list->memory, BYTES_BEFORE_HEAD + bytes);
	if (!packet)
		return NULL;
	*packet = (struct wp_packet){.bytes = bytes, .head = head};
	char *body = (char *)(packet + 1);
	memset(body + bytes - sizeof head - 8, 0, 8);
	if (mixed)
		memcpy(body, priorities, priority_bytes(&head));
	memcpy(body + priority_bytes(&head), (const char *)batch->items + from * list->item_size,
	       count * list->item_size);
	return packet;
}

bool wp_packet_list_write(struct wp_packet_list *packets, const struct wpool_bridge_facts *list,
			  const struct wpool_batch *batch)
{
	size_t most = (WP_MOST_PACKET_BYTES - sizeof(struct wp_packet_head)) /
		      (list->item_size + sizeof(int64_t));
	struct wp_packet_list written = {0};
	for (size_t from = 0; from < batch->count; from += most) {
		size_t left = batch->count - from;
		struct wp_packet *packet = write_part(list, batch, from, left < most ? left : most);
		if (!packet) {
			wp_packet_list_free(&written, list->memory);
			return false;
		}
		wp_packet_list_put(&written, packet);
	}
	wp_packet_list_move(packets, &written);
	return true;
}

size_t wp_packet_read(const struct wp_packet_head *head, size_t item_size,
		      struct wpool_batch *batch)
{
	const char *body = (const char *)(head + 1);
	*batch = (struct wpool_batch){body + priority_bytes(head), head->count,
				      head->mixed ? (const int64_t *)body : NULL, head->priority,
				      head->owner};
	return length_of(head, item_size);
}

void wp_packet_list_put(struct wp_packet_list *packets, struct wp_packet *packet)
{
	packet->next = NULL;
	wp_packet_list_move(packets, &(struct wp_packet_list){packet, packet, 1, packet->bytes});
}

void wp_packet_list_move(struct wp_packet_list *to, struct wp_packet_list *from)
{
	if (!from->first)
		return;
	*(to->first ? &to->last->next : &to->first) = from->first;
	to->last = from->last;
	to->count += from->count;
	to->bytes += from->bytes;
	*from = (struct wp_packet_list){0};
}

struct wp_packet *wp_packet_list_take(struct wp_packet_list *packets)
{
	struct wp_packet *packet = packets->first;
	if (!packet)
		return NULL;
	packets->first = packet->next;
	packets->count--;
	packets->bytes -= packet->bytes;
	return packet;
}

void wp_packet_free(struct wp_packet *packet, const struct wp_memory *memory)
{
	wp_release(memory, packet, BYTES_BEFORE_HEAD + packet->bytes);
}

void wp_packet_list_free(struct wp_packet_list *packets, const struct wp_memory *memory)
{
	for (struct wp_packet *packet; (packet = wp_packet_list_take(packets));)
		wp_packet_free(packet, memory);
}
