/*
 * A slab allocator, for many small objects of one size. Unlike malloc(), it gives a burst's memory
 * back to the system, and its objects can be listed. Any thread may use it. Callers keep a few
 * free cells of their own, and take and give them in chains, so that its lock stays cold.
 */
#ifndef WP_UTIL_SLAB_H
#define WP_UTIL_SLAB_H

#include "os/lock.h"
#include "os/memory.h"
#include "util/list.h"

/* The start of every object. The rest is zero at first, and then as its last user left it. */
struct wp_cell {
	struct wp_slab *slab;
	struct wp_cell *next; /* links a chain; the user's while it has the cell */
};

struct wp_slabs {
	struct wp_lock lock;
	bool closed;
	const struct wp_memory *memory;
	size_t cell_size, kept, cells_in_use;
	_Atomic size_t bytes;
	struct wp_link all, partial, empty;
};

/* Nothing is allocated before the first take. Up to `kept` bytes stay until it is closed. */
void wp_slabs_init(struct wp_slabs *slabs, const struct wp_memory *memory, size_t cell_size,
		   size_t kept);

/* A chain of 1 to *count cells, with its length in *count; NULL without memory. */
struct wp_cell *wp_slabs_take(struct wp_slabs *slabs, unsigned *count);

/*
 * Once it is closed, the last cell to come back frees all its memory. Exactly one call of these
 * two returns true, to say that this has happened.
 */
bool wp_slabs_give(struct wp_slabs *slabs, struct wp_cell *chain);
bool wp_slabs_close(struct wp_slabs *slabs);

struct wp_slabs *wp_slabs_of(const struct wp_cell *cell);

/* Cuts a chain after the first cells that have one owner, and returns that owner. */
struct wp_slabs *wp_slabs_split_chain(struct wp_cell *chain, struct wp_cell **rest);

/* For a chain whose cells may come from several allocators, none of them closed. */
void wp_slabs_give_to_owners(struct wp_cell *chain);

/*
 * The first cell past `after`, or from the start if that is NULL, for which `accept` returns true.
 * It runs under the lock, and also sees free cells. The caller must keep `after` in use.
 */
struct wp_cell *wp_slabs_find(struct wp_slabs *slabs, struct wp_cell *after,
			      bool (*accept)(struct wp_cell *cell));

/* A hint: it holds more than it would keep once all cells are back. */
bool wp_slabs_are_oversized(struct wp_slabs *slabs);

#endif
