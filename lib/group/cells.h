/*
 * A group's cells, which hold its futures. They come from one slab allocator at first. Once workers
 * of a large pool take many, every few workers get a *shard* of their own, or all would queue for
 * that one's lock. Each allocator holds a reference to the group until its last cell is back.
 */
#ifndef WP_GROUP_CELLS_H
#define WP_GROUP_CELLS_H

#include "util/slab.h"

#include <workpool/group.h>

#define WP_CELL_SIZE ((size_t)128)

struct wp_group_cells {
	alignas(WP_CACHE_LINE) _Atomic(struct wp_shards *) shards;
	alignas(WP_CACHE_LINE) struct wp_slabs first;
};

void wp_cells_init(wpool_group *group);

/* For a group that is not empty, in a pool of that many workers. Without memory it does without. */
void wp_cells_add_shards(wpool_group *group, unsigned workers);

/* wp_slabs_take() for that worker, or for an outside thread if it is negative. */
struct wp_cell *wp_cells_take(wpool_group *group, int worker, unsigned *count);

/* After these two the group may be gone. The second is for one that is empty for good. */
void wp_cells_give(wpool_group *group, struct wp_cell *chain);
void wp_cells_close(wpool_group *group);

/* wp_slabs_find() over all its cells. */
struct wp_cell *wp_cells_find(wpool_group *group, struct wp_cell *after,
			      bool (*accept)(struct wp_cell *cell));

void wp_cells_destroy(wpool_group *group);

#endif
