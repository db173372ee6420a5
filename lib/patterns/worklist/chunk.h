/*
 * The memory of a chunk. Chunks link into pairing heaps, most urgent on top, so keeping one
 * needs no further memory, and a worker hands over all that it has as one pointer.
 */
#ifndef WP_PATTERNS_WORKLIST_CHUNK_H
#define WP_PATTERNS_WORKLIST_CHUNK_H

#include "util/slab.h"

#include <workpool/worklist.h>

enum wp_chunk_kind {
	WP_FULL_SIZE,
	WP_SMALL, /* for a priority that may never get a second item */
	WP_MAIL,  /* for another owner; each item has its own priority */
	WP_CHUNK_KINDS,
};

struct wp_chunk {
	struct wp_cell cell;
	struct wp_chunk *child, *sibling;
	int64_t priority; /* of mail, the lowest */
	int64_t order;    /* breaks ties */
	wpool_worklist *list;
	uint32_t count;
	int owner;
	uint8_t kind;
	bool unordered; /* it heads a chain of children that no worker has ordered yet */
	alignas(max_align_t) char items[];
};

/* What the chunks of one kind look like in one list. */
struct wp_chunk_shape {
	uint32_t capacity;
	size_t bytes;
	size_t priorities_at; /* of mail, from `items` */
};

struct wp_chunk_shape wp_chunk_shape(enum wp_chunk_kind kind, size_t item_size,
				     unsigned chunk_items);

/* Makes an empty chunk of a cell. */
static inline struct wp_chunk *wp_chunk_init(struct wp_cell *cell, wpool_worklist *list,
					     enum wp_chunk_kind kind, int64_t priority, int owner)
{
	struct wp_chunk *chunk = (struct wp_chunk *)cell;
	*chunk = (struct wp_chunk){.cell.slab = cell->slab,
				   .priority = priority,
				   .list = list,
				   .owner = owner,
				   .kind = (uint8_t)kind};
	return chunk;
}

/* Either heap may be NULL. Of two equals, the first stays on top. */
static inline struct wp_chunk *wp_chunks_meld(struct wp_chunk *top, struct wp_chunk *other)
{
	if (!top || !other)
		return top ? top : other;
	if (other->priority < top->priority ||
	    (other->priority == top->priority && other->order < top->order)) {
		struct wp_chunk *loser = top;
		top = other;
		other = loser;
	}
	other->sibling = top->child;
	top->child = other;
	return top;
}

/* Detaches the top, and returns the rest. */
struct wp_chunk *wp_chunks_pop(struct wp_chunk *top);

void wp_chunks_free(struct wp_chunk *top);

#endif
