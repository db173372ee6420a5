#include "patterns/worklist/parcel.h"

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

struct wp_parcel_shape wp_parcel_shape(enum wp_parcel_kind kind, size_t item_size,
				       unsigned chunk_items)
{
	size_t capacity = chunk_items;
	if (kind == WP_SMALL)
		capacity = least(SMALL_ITEMS, chunk_items);
	else if (kind == WP_MAIL)
		capacity = least(MOST_MAIL_ITEMS, MOST_MAIL_BYTES / item_size);
	size_t unit = alignof(max_align_t), items = (capacity * item_size + unit - 1) / unit * unit;
	size_t priorities = kind == WP_MAIL ? capacity * sizeof(int64_t) : 0;
	return (struct wp_parcel_shape){(uint32_t)capacity,
					sizeof(struct wp_parcel) + items + priorities, items};
}

struct wp_parcel *wp_parcel_make(wpool_worklist *list, enum wp_parcel_kind kind)
{
	struct wp_parcel *parcel = wp_allocate(list->memory, list->shapes[kind].bytes);
	if (parcel)
		*parcel = (struct wp_parcel){.list = list, .kind = (uint8_t)kind};
	return parcel;
}

void wp_parcel_free(struct wp_parcel *parcel)
{
	wp_release(parcel->list->memory, parcel, parcel->list->shapes[parcel->kind].bytes);
}

struct wp_parcel *wp_heap_pop(struct wp_parcel *top)
{
	struct wp_parcel *pairs = NULL, *rest = NULL;
	for (struct wp_parcel *first = top->child, *next; first; first = next) {
		struct wp_parcel *second = first->sibling;
		next = second ? second->sibling : NULL;
		struct wp_parcel *pair = wp_heap_meld(first, second);
		pair->sibling = pairs;
		pairs = pair;
	}
	for (struct wp_parcel *next; pairs; pairs = next) {
		next = pairs->sibling;
		rest = wp_heap_meld(pairs, rest);
	}
	if (rest)
		rest->sibling = NULL;
	top->child = NULL;
	return rest;
}

/* Rotates each child above its parent, so that a deep heap needs no stack. */
void wp_heap_free(struct wp_parcel *top)
{
	while (top) {
		struct wp_parcel *next = top->child;
		if (next) {
			top->child = next->sibling;
			next->sibling = top;
		} else {
			next = top->sibling;
			wp_parcel_free(top);
		}
		top = next;
	}
}
