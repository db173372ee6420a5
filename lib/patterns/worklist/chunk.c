#include "patterns/worklist/chunk.h"

#include "patterns/worklist/list.h"

enum {
	SMALL_ITEMS = 4,
	MOST_MAIL_ITEMS = 256,
	MOST_MAIL_BYTES = 16384,
};

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

struct wp_chunk_shape wp_chunk_shape(enum wp_chunk_kind kind, size_t item_size,
				     unsigned chunk_items)
{
	size_t capacity = chunk_items;
	if (kind == WP_SMALL)
		capacity = least(SMALL_ITEMS, chunk_items);
	else if (kind == WP_MAIL)
		capacity = least(MOST_MAIL_ITEMS, MOST_MAIL_BYTES / item_size);
	size_t unit = alignof(max_align_t), items = (capacity * item_size + unit - 1) / unit * unit;
	size_t priorities =
		kind == WP_MAIL ? (capacity * sizeof(int64_t) + unit - 1) / unit * unit : 0;
	return (struct wp_chunk_shape){(uint32_t)capacity,
				       sizeof(struct wp_chunk) + items + priorities, items};
}

struct wp_chunk *wp_chunks_pop(struct wp_chunk *top)
{
	struct wp_chunk *pairs = NULL, *rest = NULL;
	for (struct wp_chunk *first = top->child, *next; first; first = next) {
		struct wp_chunk *second = first->sibling;
		next = second ? second->sibling : NULL;
		struct wp_chunk *pair = wp_chunks_meld(first, second);
		pair->sibling = pairs;
		pairs = pair;
	}
	for (struct wp_chunk *next; pairs; pairs = next) {
		next = pairs->sibling;
		rest = wp_chunks_meld(pairs, rest);
	}
	if (rest)
		rest->sibling = NULL;
	top->child = NULL;
	return rest;
}

/* Rotates each child above its parent, so that a deep heap needs no stack. */
void wp_chunks_free(struct wp_chunk *top)
{
	while (top) {
		struct wp_chunk *next = top->child;
		if (next) {
			top->child = next->sibling;
			next->sibling = top;
		} else {
			next = top->sibling;
			top->cell.next = NULL;
			wp_slabs_give_to_owners(&top->cell);
		}
		top = next;
	}
}
