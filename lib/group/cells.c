#include "group/cells.h"

#include "group/group.h"

/* The memory that stays after a burst. */
#define BYTES_KEPT ((size_t)768 << 10)
#define BYTES_KEPT_A_SHARD ((size_t)64 << 10)

enum {
	WORKERS_A_SHARD = 4,
	LEAST_SHARDS = 3,
	MOST_SHARDS = 64
};

struct shard {
	alignas(WP_CACHE_LINE) struct wp_slabs slabs;
};

struct wp_shards {
	unsigned count;
	struct shard each[];
};

static size_t shards_size(unsigned count)
{
	return sizeof(struct wp_shards) + count * sizeof(struct shard);
}

static struct wp_shards *shards_of(wpool_group *group)
{
	/* Pairs with the release in wp_cells_add_shards(). */
	struct wp_shards *shards = atomic_load_explicit(&group->cells.shards, memory_order_acquire);
	wp_tsan_acquire(&group->cells);
	return shards;
}

void wp_cells_init(wpool_group *group)
{
	wp_slabs_init(&group->cells.first, wp_group_memory(group), WP_CELL_SIZE, BYTES_KEPT);
}

void wp_cells_add_shards(wpool_group *group, unsigned workers)
{
	unsigned count = workers / WORKERS_A_SHARD;
	if (count < LEAST_SHARDS || shards_of(group))
		return;
	count = count < MOST_SHARDS ? count : MOST_SHARDS;
	struct wp_shards *shards = wp_allocate_lines(wp_group_memory(group), 1, shards_size(count));
	if (!shards)
		return;
	shards->count = count;
	for (unsigned i = 0; i < count; i++)
		wp_slabs_init(&shards->each[i].slabs, wp_group_memory(group), WP_CELL_SIZE,
			      BYTES_KEPT_A_SHARD);
	wp_tsan_release(&group->cells);
	/* Pairs with the acquire in shards_of(). The references are not used before the group
	 * closes. */
	if (atomic_compare_exchange_strong_explicit(&group->cells.shards,
						    &(struct wp_shards *){NULL}, shards,
						    memory_order_release, memory_order_relaxed))
		atomic_fetch_add_explicit(&group->references, count, memory_order_relaxed);
	else
		wp_release_lines(wp_group_memory(group), shards, 1, shards_size(count));
}

struct wp_cell *wp_cells_take(wpool_group *group, int worker, unsigned *count)
{
	struct wp_shards *shards = worker >= 0 ? shards_of(group) : NULL;
	if (!shards)
		return wp_slabs_take(&group->cells.first, count);
	return wp_slabs_take(
		&shards->each[(unsigned)worker / WORKERS_A_SHARD % shards->count].slabs, count);
}

void wp_cells_give(wpool_group *group, struct wp_cell *chain)
{
	for (struct wp_cell *rest; chain; chain = rest)
		if (wp_slabs_give(wp_slabs_split_chain(chain, &rest), chain))
			wp_group_unretain(group);
}

void wp_cells_close(wpool_group *group)
{
	struct wp_shards *shards = shards_of(group);
	for (unsigned i = 0; shards && i < shards->count; i++)
		if (wp_slabs_close(&shards->each[i].slabs))
			wp_group_unretain(group);
	if (wp_slabs_close(&group->cells.first))
		wp_group_unretain(group);
}

struct wp_cell *wp_cells_find(wpool_group *group, struct wp_cell *after,
			      bool (*accept)(struct wp_cell *cell))
{
	struct wp_slabs *slabs = after ? wp_slabs_of(after) : &group->cells.first;
	struct wp_cell *found = wp_slabs_find(slabs, after, accept);
	struct wp_shards *shards = found ? NULL : shards_of(group);
	if (!shards)
		return found;
	struct shard *next = slabs == &group->cells.first
				     ? shards->each
				     : wp_container_of(slabs, struct shard, slabs) + 1;
	for (; !found && next < shards->each + shards->count; next++)
		found = wp_slabs_find(&next->slabs, NULL, accept);
	return found;
}

void wp_cells_destroy(wpool_group *group)
{
	struct wp_shards *shards = shards_of(group);
	if (shards)
		wp_release_lines(wp_group_memory(group), shards, 1, shards_size(shards->count));
}
