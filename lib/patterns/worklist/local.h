/*
 * What one worker has of a worklist. Only that worker uses it.
 *
 * It keeps later priorities and the worker's own items in two heaps. Full chunks of the present
 * priority that have no owner become tasks, which the topology moves as it does any others. Items
 * for other owners gather in outboxes, and travel as *mail*. While it has anything, it is the
 * worker's local buffer (see pool/worker.h).
 */
#ifndef WP_PATTERNS_WORKLIST_LOCAL_H
#define WP_PATTERNS_WORKLIST_LOCAL_H

#include "patterns/worklist/list.h"
#include "pool/submit.h"

/* Priorities, and owners, that are this far apart share a bin, and close each other's chunk. */
enum {
	WP_BINS = 1024
};

struct wp_bin_set {
	uint64_t words[WP_BINS / 64];
	unsigned count;
};

/* Where the next item of one priority goes. The open chunk's own count is not kept up. */
struct wp_bin {
	int64_t priority;
	char *room;
	size_t left;
	struct wp_chunk *open;
};

struct wp_priority_heap {
	struct wp_chunk *top; /* the open chunks included */
	struct wp_bin_set open;
	struct wp_bin bins[WP_BINS];
};

struct wp_free_chunks {
	struct wp_cell *first;
	size_t bytes;
};

struct wp_local_list {
	wpool_chunk running; /* the last to start; a callback's handle on this struct */
	size_t item_size;
	int self; /* its number as an owner, or WPOOL_ANY_WORKER if it is none */
	struct wp_local_buffer local_buffer;
	wpool_worklist *list;
	struct wp_worker *worker;
	struct wp_published *published;

	int64_t next_order;
	unsigned chunks;
	size_t roomy_bytes; /* see MOST_ROOMY_BYTES in heap.c */
	int64_t donated_at, paused_at, given_up_on;
	unsigned laggard; /* the worker that was last seen furthest behind */
	unsigned last_compared;

	struct wp_free_chunks free[WP_CHUNK_KINDS];

	struct wp_bin_set addressed;
	struct wp_chunk *outboxes[WP_BINS];
	struct wp_priority_heap unowned, owned;
	alignas(max_align_t) char scratch[]; /* for an item that cannot be kept */
};

/* local.c: taking chunks in, and running them. */

/* The task that a heap, a chain or mail travels as. */
int wp_local_receive(wpool_context *context, void *chunks);
void wp_local_free(struct wp_local_list *local);

/* heap.c: keeping items. */

/* An empty chunk outside any heap, or NULL without memory. */
struct wp_chunk *wp_local_chunk(struct wp_local_list *local, enum wp_chunk_kind kind,
				int64_t priority, int owner);
void wp_local_recycle(struct wp_local_list *local, struct wp_chunk *chunk);

/* Returns its free chunks to the list: all of them, or those that would keep a burst's memory. */
void wp_local_give_back(struct wp_local_list *local, bool all);

/* Fails the run, and returns room for an item that is lost. */
void *wp_local_refuse(struct wp_local_list *local, int error);

/* Keeps a chunk as the newest of its priority. */
void wp_heap_put(struct wp_local_list *local, struct wp_chunk *chunk);

/* Removes the top chunk, or the whole heap, closed. */
struct wp_chunk *wp_heap_take(struct wp_local_list *local, struct wp_priority_heap *heap);
struct wp_chunk *wp_heap_take_all(struct wp_local_list *local, struct wp_priority_heap *heap);

/* window.c */

/* Whether the worker should wait for others to catch up before it starts on that priority. */
bool wp_local_should_pause(struct wp_local_list *local, int64_t priority);

/* share.c: passing items to other workers. */

/* Makes a task of a heap or of mail. Without memory it fails the run and frees them. */
void wp_local_send(struct wp_local_list *local, struct wp_chunk *chunks);

/* Makes tasks of the closed chunks without an owner, up to that priority. */
void wp_local_share(struct wp_local_list *local, int64_t priority);

/* Gives idle workers other chunks or some of this one, which is about to run. */
void wp_local_donate(struct wp_local_list *local, struct wp_chunk *chunk);

/* Removes a chunk without an owner that it has not begun, the oldest if it can. Or NULL. */
struct wp_chunk *wp_local_take_oldest(struct wp_local_list *local);

/* outbox.c: items for other owners. */

/* Gives a chunk's items to the bridge, and recycles it. */
void wp_local_carry_away(struct wp_local_list *local, struct wp_chunk *chunk);

void *wp_outbox_room(struct wp_local_list *local, int64_t priority, int owner);

/* Sends all mail, or only what is more urgent than its owner's present work. */
void wp_outbox_flush(struct wp_local_list *local, bool all);

static inline struct wp_priority_heap *wp_local_heap(struct wp_local_list *local, int owner)
{
	return owner == WPOOL_ANY_WORKER ? &local->unowned : &local->owned;
}

static inline struct wp_bin *wp_heap_bin(struct wp_priority_heap *heap, int64_t priority)
{
	return &heap->bins[(uint64_t)priority % WP_BINS];
}

static inline bool wp_heap_is_filling(struct wp_priority_heap *heap, const struct wp_chunk *chunk)
{
	const struct wp_bin *bin = wp_heap_bin(heap, chunk->priority);
	return bin->open == chunk && bin->left > 0;
}

static inline void wp_bin_set_add(struct wp_bin_set *set, size_t bin)
{
	set->words[bin / 64] |= UINT64_C(1) << bin % 64;
	set->count++;
}

static inline void wp_bin_set_remove(struct wp_bin_set *set, size_t bin)
{
	set->words[bin / 64] &= ~(UINT64_C(1) << bin % 64);
	set->count--;
}

/* The first member from `bin` on, or WP_BINS. */
static inline size_t wp_bin_set_next(const struct wp_bin_set *set, size_t bin)
{
	for (; set->count > 0 && bin < WP_BINS; bin = (bin / 64 + 1) * 64) {
		uint64_t ahead = set->words[bin / 64] >> bin % 64;
		if (ahead)
			return bin + (size_t)__builtin_ctzll(ahead);
	}
	return WP_BINS;
}

#endif
