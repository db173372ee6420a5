/* The inside of a worklist: a group whose tasks are chunks, and some state for each worker. */
#ifndef WP_PATTERNS_WORKLIST_LIST_H
#define WP_PATTERNS_WORKLIST_LIST_H

#include "patterns/worklist/bridge.h"
#include "patterns/worklist/chunk.h"
#include "pool/pool.h"

#define WP_NO_PRIORITY INT64_MAX

struct wp_published {
	/* The priority that the worker is at, or WP_NO_PRIORITY. A hint, so relaxed throughout. */
	alignas(WP_CACHE_LINE) _Atomic int64_t priority;
	struct wp_local_list *local; /* made by that worker, for its first chunk */
};

/* Where a few workers get their chunks. With one for all, hundreds would queue for its lock. */
struct wp_arena {
	alignas(WP_CACHE_LINE) struct wp_slabs of_kind[WP_CHUNK_KINDS];
};

struct wpool_worklist {
	wpool_group group;
	wpool_chunk_fn *fn;
	void *arg;
	size_t item_size;
	uint64_t window;
	bool oldest_first;
	const struct wp_memory *memory;
	struct wp_chunk_shape shapes[WP_CHUNK_KINDS];

	/* Owner first_owner + i is worker i. Only with a bridge are there others. */
	unsigned owners, first_owner, local_owners;
	struct wpool_bridge *bridge;

	struct wp_published *published;
	unsigned worker_count;

	struct wp_arena *arenas;
	/* Some arena has outgrown what it keeps since the last wait. Relaxed: it is only a hint. */
	_Atomic bool has_burst;
};

/* As wp_slabs_take(), from the arena of that worker. */
struct wp_cell *wp_list_take_cells(wpool_worklist *list, unsigned worker, enum wp_chunk_kind kind,
				   unsigned *count);

static inline bool wp_list_is_local(const wpool_worklist *list, int owner)
{
	return (unsigned)owner - list->first_owner < list->local_owners;
}

/* The worker to address for a local owner, or for none. */
static inline int wp_list_worker(const wpool_worklist *list, int owner)
{
	return owner == WPOOL_ANY_WORKER ? owner : owner - (int)list->first_owner;
}

static inline int64_t *wp_mail_priorities(struct wp_chunk *mail)
{
	return (int64_t *)(mail->items + mail->list->shapes[WP_MAIL].priorities_at);
}

/* Queues a batch for a local owner or for none, with the errors of wpool_worklist_add(). */
int wp_list_add(wpool_worklist *list, const struct wpool_batch *batch);

#endif
