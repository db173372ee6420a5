#include "mpi/packed.h"

#include <string.h>

#define BYTES_BEFORE_HEAD offsetof(struct wp_packed, head)

static size_t priority_bytes(const struct wp_packed_head *head)
{
	return head->mixed ? head->count * sizeof(int64_t) : 0;
}

static size_t length_of(const struct wp_packed_head *head, size_t item_size)
{
	return sizeof *head + priority_bytes(head) + (head->count * item_size + 7) / 8 * 8;
}

static bool are_mixed(const int64_t *priorities, size_t count)
{
	return memcmp(priorities, priorities + 1, (count - 1) * sizeof *priorities) != 0;
}

static struct wp_packed *write_part(const struct wpool_bridge_facts *list,
				    const struct wpool_batch *batch, size_t from, size_t count)
{
	const int64_t *priorities = batch->priorities ? batch->priorities + from : NULL;
	bool mixed = priorities && are_mixed(priorities, count);
	struct wp_packed_head head = {priorities ? *priorities : batch->priority, batch->owner,
				      (uint16_t)count, mixed};
	size_t bytes = length_of(&head, list->item_size);
	struct wp_packed *packed = wp_allocate(list->memory, BYTES_BEFORE_HEAD + bytes);
	if (!packed)
		return NULL;
	*packed = (struct wp_packed){.bytes = bytes, .head = head};
	char *body = (char *)(packed + 1);
	memset(body + bytes - sizeof head - 8, 0, 8);
	if (mixed)
		memcpy(body, priorities, priority_bytes(&head));
	memcpy(body + priority_bytes(&head), (const char *)batch->items + from * list->item_size,
	       count * list->item_size);
	return packed;
}

bool wp_packed_list_write(struct wp_packed_list *batches, const struct wpool_bridge_facts *list,
			  const struct wpool_batch *batch)
{
	size_t most = (WP_MOST_BATCH_BYTES - sizeof(struct wp_packed_head)) /
		      (list->item_size + sizeof(int64_t));
	struct wp_packed_list written = {0};
	for (size_t from = 0; from < batch->count; from += most) {
		size_t left = batch->count - from;
		struct wp_packed *packed = write_part(list, batch, from, left < most ? left : most);
		if (!packed) {
			wp_packed_list_free(&written, list->memory);
			return false;
		}
		wp_packed_list_put(&written, packed);
	}
	wp_packed_list_move(batches, &written);
	return true;
}

size_t wp_packed_read(const struct wp_packed_head *head, size_t item_size,
		      struct wpool_batch *batch)
{
	const char *body = (const char *)(head + 1);
	*batch = (struct wpool_batch){body + priority_bytes(head), head->count,
				      head->mixed ? (const int64_t *)body : NULL, head->priority,
				      head->owner};
	return length_of(head, item_size);
}

void wp_packed_list_put(struct wp_packed_list *batches, struct wp_packed *packed)
{
	packed->next = NULL;
	wp_packed_list_move(batches, &(struct wp_packed_list){packed, packed, 1, packed->bytes});
}

void wp_packed_list_move(struct wp_packed_list *to, struct wp_packed_list *from)
{
	if (!from->first)
		return;
	*(to->first ? &to->last->next : &to->first) = from->first;
	to->last = from->last;
	to->count += from->count;
	to->bytes += from->bytes;
	*from = (struct wp_packed_list){0};
}

struct wp_packed *wp_packed_list_take(struct wp_packed_list *batches)
{
	struct wp_packed *packed = batches->first;
	if (!packed)
		return NULL;
	batches->first = packed->next;
	batches->count--;
	batches->bytes -= packed->bytes;
	return packed;
}

void wp_packed_free(struct wp_packed *packed, const struct wp_memory *memory)
{
	wp_release(memory, packed, BYTES_BEFORE_HEAD + packed->bytes);
}

void wp_packed_list_free(struct wp_packed_list *batches, const struct wp_memory *memory)
{
	for (struct wp_packed *packed; (packed = wp_packed_list_take(batches));)
		wp_packed_free(packed, memory);
}
