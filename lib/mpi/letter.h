/* A letter is some items for one owner, or for none, in the form in which they cross the wire. */
#ifndef WP_MPI_LETTER_H
#define WP_MPI_LETTER_H

#include "patterns/worklist/bridge.h"

/* The letters of one message are at most this long together. */
#define WP_MOST_LETTER_BYTES ((size_t)60 << 10)

/* Each item's priority follows if they are mixed, then the items, then zeros up to 8 bytes. */
struct wp_letter_head {
	int64_t priority;
	int32_t owner;
	uint16_t count;
	uint16_t mixed;
};

struct wp_letter {
	struct wp_letter *next;
	size_t bytes; /* from `head` on */
	struct wp_letter_head head;
};

/* Oldest first. Starts as zero. */
struct wp_letters {
	struct wp_letter *first, *last;
	size_t count, bytes;
};

/* Appends a copy of the batch, in as many letters as it needs; or, without memory, nothing. */
bool wp_letters_write(struct wp_letters *letters, const struct wpool_bridge_facts *list,
		      const struct wpool_batch *batch);

/* The batch points into the letter. Returns the letter's length. */
size_t wp_letter_read(const struct wp_letter_head *head, size_t item_size,
		      struct wpool_batch *batch);

void wp_letters_put(struct wp_letters *letters, struct wp_letter *letter);
void wp_letters_move(struct wp_letters *to, struct wp_letters *from);

/* NULL if there is none. */
struct wp_letter *wp_letters_take(struct wp_letters *letters);

void wp_letter_free(struct wp_letter *letter, const struct wp_memory *memory);
void wp_letters_free(struct wp_letters *letters, const struct wp_memory *memory);

static inline bool wp_letter_is_gift(const struct wp_letter *letter)
{
	return letter->head.owner == WPOOL_ANY_WORKER;
}

#endif
