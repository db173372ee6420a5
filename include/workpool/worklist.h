/*
 * Worklists, for millions of tiny items that make more items.
 *
 * An item is a few plain bytes. Its priority is a hint: each worker takes its lowest number first.
 * Its owner, if it has one, is the only worker that processes it. Items travel in chunks, and the
 * callback gets a whole chunk, so that it can prefetch.
 */
#ifndef WORKPOOL_WORKLIST_H
#define WORKPOOL_WORKLIST_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

#define WPOOL_MAX_ITEM_SIZE 4096
#define WPOOL_MAX_CHUNK_ITEMS 65536

typedef struct wpool_worklist wpool_worklist;

/* Items of one priority and one owner. Read-only; valid during the callback, on its thread. */
typedef struct wpool_chunk {
	const void *items; /* an array, aligned as malloc() would */
	size_t count;      /* at least 1 */
	int64_t priority;
	int owner; /* or WPOOL_ANY_WORKER */
} wpool_chunk;

/* A nonzero result ends the run, and the items that remain are dropped. */
typedef int wpool_chunk_fn(wpool_context *context, wpool_chunk *chunk, void *arg);

/* Zero selects each default. */
typedef struct wpool_worklist_options {
	size_t size;
	unsigned chunk_items; /* the most items in a chunk; 0: 64. Lower it for slow items. */
	bool oldest_first; /* within a priority, a worker takes its oldest chunk, not its newest */
	/*
	 * A worker pauses, for a bounded time, rather than start a priority that is this far or
	 * further past another worker's. That saves work which urgent items would undo. 0: never.
	 */
	uint64_t window;
	const char *label; /* names the chunks in a trace; copied */
} wpool_worklist_options;

#define WPOOL_WORKLIST_OPTIONS_INIT WPOOL_SIZED(wpool_worklist_options)

/*
 * Make an empty worklist, whose items of item_size bytes go to fn(context, chunk, arg). NULL
 * options select the defaults.
 *
 * Threads:   any.
 * Ownership: the caller destroys *list. The options are copied.
 * Blocks:    only in the allocator.
 *
 * Returns 0, -EINVAL or -ENOMEM.
 */
WPOOL_API int wpool_worklist_create(wpool_worklist **list, wpool *pool, size_t item_size,
				    wpool_chunk_fn *fn, void *arg,
				    const wpool_worklist_options *options);

/* Wait for the list, then free it. In all else it is as wpool_group_destroy(). */
WPOOL_API int wpool_worklist_destroy(wpool_worklist *list);

/*
 * Owners are numbered from 0 to below this: the pool's workers when the list was made, whatever
 * resizing follows. Any thread; never blocks or fails.
 */
WPOOL_API unsigned wpool_worklist_owners(const wpool_worklist *list);

/*
 * Add `count` items. Workers start on them at once.
 *
 * Threads:   any. Within the callback, wpool_emit() is much faster.
 * Ownership: the items are copied.
 * Blocks:    briefly on a queue's lock.
 *
 * Returns 0; or, with none added, -EINVAL, -ENOMEM, -ESHUTDOWN after wpool_destroy(), or -ECANCELED
 * if the run has failed or been cancelled.
 */
WPOOL_API int wpool_worklist_add(wpool_worklist *list, const void *items, size_t count,
				 int64_t priority, int owner);

/*
 * Make room for one new item, from the callback that was given this chunk:
 *
 *	*(struct offer *)wpool_emit(chunk, priority, WPOOL_ANY_WORKER) = offer;
 *
 * Threads:   the callback's thread.
 * Ownership: fill the room before the next wpool_emit(), and before the callback returns.
 * Blocks:    briefly on a queue's lock, when it passes a full chunk on.
 *
 * It never returns NULL. Without memory, or for an owner that does not exist, it returns scratch
 * space and fails the run with -ENOMEM or -EINVAL.
 */
WPOOL_API void *wpool_emit(wpool_chunk *chunk, int64_t priority, int owner);

/*
 * Wait until no item is queued, buffered or being processed. A list that ended without failure can
 * be used again. Threads, blocking and results are as for wpool_group_wait().
 */
WPOOL_API int wpool_worklist_wait(wpool_worklist *list);

/* wpool_worklist_wait() with a timeout. Results are as for wpool_group_wait_for(). */
WPOOL_API int wpool_worklist_wait_for(wpool_worklist *list, int64_t timeout_ns, int *status);

/* Drop the items that remain, and refuse new ones. In all else it is as wpool_group_cancel(). */
WPOOL_API void wpool_worklist_cancel(wpool_worklist *list);

WPOOL_END_DECLS

#endif
