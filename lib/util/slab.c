#include "util/slab.h"

/*
 * Slabs double at first. Past what is kept for good they are large, and so mapped by os/memory.c.
 * They become huge pages once one more adds at most a quarter to the total.
 */
#define LEAST_SLAB ((size_t)1 << 10)
#define LARGEST_SMALL_SLAB ((size_t)64 << 10)
#define LARGE_SLAB ((size_t)512 << 10)

/* Beyond what is kept, empty slabs go once less than one byte in this many is in use. */
enum {
	SPARSE = 4
};

struct wp_slab {
	struct wp_slabs *owner;
	struct wp_link in_all, in_available;
	struct wp_cell *free;
	size_t bytes;
	unsigned capacity, touched, in_use; /* cells past `touched` are free, but in no chain */
	alignas(WP_CACHE_LINE) char cells[];
};

/* Relaxed: it changes under the lock, and is only a hint to others. */
static size_t total_bytes(struct wp_slabs *slabs)
{
	return atomic_load_explicit(&slabs->bytes, memory_order_relaxed);
}

static struct wp_cell *cell_at(const struct wp_slabs *slabs, struct wp_slab *slab, size_t index)
{
	return (struct wp_cell *)(slab->cells + index * slabs->cell_size);
}

void wp_slabs_init(struct wp_slabs *slabs, const struct wp_memory *memory, size_t cell_size,
		   size_t kept)
{
	*slabs = (struct wp_slabs){.memory = memory, .cell_size = cell_size, .kept = kept};
	wp_list_init(&slabs->all);
	wp_list_init(&slabs->partial);
	wp_list_init(&slabs->empty);
}

static size_t next_slab_bytes(struct wp_slabs *slabs)
{
	size_t total = total_bytes(slabs), one = sizeof(struct wp_slab) + slabs->cell_size;
	size_t bytes = total < LARGEST_SMALL_SLAB ? total : LARGEST_SMALL_SLAB;
	if (total + bytes > slabs->kept)
		bytes = total < 4 * WP_HUGE_PAGE ? LARGE_SLAB : WP_HUGE_PAGE;
	if (bytes < LEAST_SLAB)
		bytes = LEAST_SLAB;
	return bytes < one ? one : bytes;
}

static struct wp_slab *add_slab(struct wp_slabs *slabs)
{
	size_t total = total_bytes(slabs), bytes = next_slab_bytes(slabs);
	size_t capacity = (bytes - sizeof(struct wp_slab)) / slabs->cell_size;
	struct wp_slab *slab = wp_allocate_lines(slabs->memory, 1, bytes);
	if (!slab)
		return NULL;
	slab->owner = slabs;
	slab->bytes = bytes;
	slab->capacity = (unsigned)capacity;
	wp_list_append(&slabs->all, &slab->in_all);
	wp_list_prepend(&slabs->partial, &slab->in_available);
	atomic_store_explicit(&slabs->bytes, total + bytes, memory_order_relaxed);
	return slab;
}

static struct wp_slab *slab_with_room(struct wp_slabs *slabs)
{
	if (wp_list_is_empty(&slabs->partial)) {
		if (wp_list_is_empty(&slabs->empty))
			return add_slab(slabs);
		struct wp_link *empty = slabs->empty.next;
		wp_list_remove(empty);
		wp_list_prepend(&slabs->partial, empty);
	}
	return wp_container_of(slabs->partial.next, struct wp_slab, in_available);
}

/* With the lock held. Takes at most *count cells that have been used before. */
static struct wp_cell *take_used(struct wp_slab *slab, unsigned *count)
{
	struct wp_cell *first = slab->free, *last = first;
	unsigned taken = 1;
	for (; taken < *count && last->next; taken++)
		last = last->next;
	slab->free = last->next;
	last->next = NULL;
	*count = taken;
	return first;
}

struct wp_cell *wp_slabs_take(struct wp_slabs *slabs, unsigned *count)
{
	wp_lock(&slabs->lock);
	struct wp_slab *slab = slab_with_room(slabs);
	if (!slab) {
		wp_unlock(&slabs->lock);
		return NULL;
	}
	struct wp_cell *chain = NULL;
	unsigned first = slab->touched, untouched = slab->capacity - first;
	/* Untouched cells are chained after the unlock, as their first touch may take long. */
	if (!slab->free)
		slab->touched += *count = untouched < *count ? untouched : *count;
	else
		chain = take_used(slab, count);
	if ((slab->in_use += *count) == slab->capacity)
		wp_list_remove(&slab->in_available);
	slabs->cells_in_use += *count;
	wp_unlock(&slabs->lock);
	for (unsigned i = chain ? 0 : *count; i-- > 0;) {
		struct wp_cell *cell = cell_at(slabs, slab, first + i);
		*cell = (struct wp_cell){slab, chain};
		chain = cell;
	}
	return chain;
}

/* Ends a locked section. Returns whether the allocator is closed and has no memory left. */
static bool release_surplus_and_unlock(struct wp_slabs *slabs)
{
	size_t allowed = SPARSE * slabs->cells_in_use * slabs->cell_size;
	if (!slabs->closed)
		allowed += slabs->kept;
	while (!wp_list_is_empty(&slabs->empty) && total_bytes(slabs) > allowed) {
		struct wp_slab *slab =
			wp_container_of(slabs->empty.next, struct wp_slab, in_available);
		wp_list_remove(&slab->in_available);
		wp_list_remove(&slab->in_all);
		atomic_store_explicit(&slabs->bytes, total_bytes(slabs) - slab->bytes,
				      memory_order_relaxed);
		wp_release_lines(slabs->memory, slab, 1, slab->bytes);
	}
	bool ended = slabs->closed && slabs->cells_in_use == 0;
	wp_unlock(&slabs->lock);
	return ended;
}

bool wp_slabs_give(struct wp_slabs *slabs, struct wp_cell *chain)
{
	if (!chain)
		return false;
	wp_lock(&slabs->lock);
	for (struct wp_cell *next; chain; chain = next) {
		struct wp_slab *slab = chain->slab;
		next = chain->next;
		chain->next = slab->free;
		slab->free = chain;
		slabs->cells_in_use--;
		if (slab->in_use-- == slab->capacity)
			wp_list_append(&slabs->partial, &slab->in_available);
		if (slab->in_use > 0)
			continue;
		/* Its next users get the cells in address order again. */
		slab->free = NULL;
		slab->touched = 0;
		wp_list_remove(&slab->in_available);
		/* Large slabs are released first, as only they go back to the system for sure. */
		if (slab->bytes > 2 * LARGEST_SMALL_SLAB)
			wp_list_prepend(&slabs->empty, &slab->in_available);
		else
			wp_list_append(&slabs->empty, &slab->in_available);
	}
	return release_surplus_and_unlock(slabs);
}

struct wp_slabs *wp_slabs_of(const struct wp_cell *cell)
{
	return cell->slab->owner;
}

struct wp_slabs *wp_slabs_split_chain(struct wp_cell *chain, struct wp_cell **rest)
{
	struct wp_slabs *owner = wp_slabs_of(chain);
	while (chain->next &&
	       (chain->next->slab == chain->slab || wp_slabs_of(chain->next) == owner))
		chain = chain->next;
	*rest = chain->next;
	chain->next = NULL;
	return owner;
}

void wp_slabs_give_to_owners(struct wp_cell *chain)
{
	for (struct wp_cell *rest; chain; chain = rest)
		wp_slabs_give(wp_slabs_split_chain(chain, &rest), chain);
}

bool wp_slabs_close(struct wp_slabs *slabs)
{
	wp_lock(&slabs->lock);
	slabs->closed = true;
	return release_surplus_and_unlock(slabs);
}

struct wp_cell *wp_slabs_find(struct wp_slabs *slabs, struct wp_cell *after,
			      bool (*accept)(struct wp_cell *cell))
{
	struct wp_cell *found = NULL;
	wp_lock(&slabs->lock);
	size_t index =
		after ? (size_t)((char *)after - after->slab->cells) / slabs->cell_size + 1 : 0;
	for (struct wp_link *link = after ? &after->slab->in_all : slabs->all.next;
	     link != &slabs->all && !found; link = link->next, index = 0) {
		struct wp_slab *slab = wp_container_of(link, struct wp_slab, in_all);
		for (; index < slab->touched && !found; index++)
			if (accept(cell_at(slabs, slab, index)))
				found = cell_at(slabs, slab, index);
	}
	wp_unlock(&slabs->lock);
	return found;
}

bool wp_slabs_are_oversized(struct wp_slabs *slabs)
{
	return total_bytes(slabs) > slabs->kept;
}
