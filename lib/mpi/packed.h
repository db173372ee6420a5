/* A packed is some items for one owner, or for none, in the form in which they cross the wire. */
#ifndef WP_MPI_PACKED_H
#define WP_MPI_PACKED_H

#include "patterns/worklist/bridge.h"

/* The batches of one message are at most this long together. */
#define WP_MOST_BATCH_BYTES ((size_t)60 << 10)

/* Each item's priority follows if they are mixed, then the items, then zeros up to 8 bytes. */
struct wp_packed_head {
	int64_t priority;
	int32_t owner;
	uint16_t count;
	uint16_t mixed;
};

struct wp_packed {
	struct wp_packed *next;
	size_t bytes; /* from `head` on */
	struct wp_packed_head head;
};

/* Oldest first. Starts as zero. */
struct wp_packed_list {
	struct wp_packed *first, *last;
	size_t count, bytes;
};

/* Appends a copy of the batch, in as many batches as it needs; or, without memory, nothing. */
bool wp_packed_list_write(struct wp_packed_list *batches, const struct wpool_bridge_facts *list,
			  const struct wpool_batch *batch);

/* The batch points into the packed. Returns the packed's length. */
size_t wp_packed_read(const struct wp_packed_head *head, size_t item_size,
		      struct wpool_batch *batch);

void wp_packed_list_put(struct wp_packed_list *batches, struct wp_packed *packed);
void wp_packed_list_move(struct wp_packed_list *to, struct wp_packed_list *from);

/* NULL if there is none. */
struct wp_packed *wp_packed_list_take(struct wp_packed_list *batches);

void wp_packed_free(struct wp_packed *packed, const struct wp_memory *memory);
void wp_packed_list_free(struct wp_packed_list *batches, const struct wp_memory *memory);

static inline bool wp_packed_is_donation(const struct wp_packed *packed)
{
	return packed->head.owner == WPOOL_ANY_WORKER;
}

#endif
