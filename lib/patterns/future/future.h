/*
 * The inside of a future.
 *
 * An *edge* leads from a prerequisite to a future that comes after it. It lives in that successor,
 * and is linked into the prerequisite's list. When a future ends it *resolves* each edge in its
 * list, and a successor whose last edge is resolved is queued as an internal task.
 *
 * A future is *open* until one thread claims it, to run it or to discard it. A waiter or a cancel
 * can claim it while it is queued. The queued task is then stale, and only gives up its reference.
 *
 * A future has a reference for its handle; one for its unresolved edges, which passes to the queued
 * task; and one for each thread that has claimed it in another way, or is looking at it.
 */
#ifndef WP_PATTERNS_FUTURE_FUTURE_H
#define WP_PATTERNS_FUTURE_FUTURE_H

#include "pool/pool.h"

#include <workpool/future.h>

/* The parts of a future's state word. */
#define WP_OPEN (UINT64_C(1) << 0)
#define WP_DOOMED (UINT64_C(1) << 1)    /* a prerequisite did not succeed */
#define WP_INSPECTED (UINT64_C(1) << 2) /* a waiter is reading an edge, so none may be resolved */
#define WP_AWAITED (UINT64_C(1) << 3)   /* its end must signal the group's event */
#define WP_NEEDED (UINT64_C(1) << 4)    /* a waiting worker must be told when it is ready */
#define WP_PROMISE (UINT64_C(1) << 5)
#define WP_DISCARDED (UINT64_C(1) << 6)
#define WP_REFERENCE (UINT64_C(1) << 8)
#define WP_UNRESOLVED (UINT64_C(1) << 32)

/* Their count must fit the state word, and their size a size_t. */
#define WP_MOST_EDGES (SIZE_MAX > UINT32_MAX ? UINT32_MAX - 1 : SIZE_MAX / sizeof(struct wp_edge))

/* For a trace: where and when a future ended, and the longest chain of work that led there. */
struct wp_trail {
	uint64_t end; /* the time, times 2^16, plus the worker; 0 if it was not traced */
	uint64_t path;
};

struct wp_edge {
	_Atomic(wpool_future *) prerequisite; /* NULL once it is resolved */
	union {
		struct {
			struct wp_edge *next;
			wpool_future *successor;
		};
		struct wp_trail trail; /* the prerequisite's, once it is resolved */
	};
};

enum {
	WP_INLINE_EDGES = 2
};

struct wpool_future {
	struct wp_cell cell; /* its `next` is for whoever has claimed it */
	_Atomic uint64_t state;
	_Atomic(struct wp_edge *) successors; /* WP_ENDED once it has ended */
	wpool_group *group;
	union {
		struct {
			wpool_task_fn *fn;
			void *arg;
		};
		struct wp_trail trail; /* once it has ended */
	};
	int status;
	uint32_t edge_count;
	_Atomic(struct wp_worker *) worker; /* that runs it; only that worker relies on this */
	_Atomic uint64_t visit;             /* see needed.c */
	union {
		struct wp_edge few[WP_INLINE_EDGES];
		struct wp_edge *many;
		struct cds_list_head in_open_promises;
	};
};

_Static_assert(sizeof(wpool_future) <= WP_FUTURE_CELL, "a future must fit its cell");

#define WP_ENDED ((struct wp_edge *)1)

static inline struct wp_edge *wp_future_edges(wpool_future *future)
{
	return future->edge_count > WP_INLINE_EDGES ? future->many : future->few;
}

static inline uint64_t wp_future_state(wpool_future *future)
{
	/* A hint, unless a change of it follows. */
	return atomic_load_explicit(&future->state, memory_order_relaxed);
}

static inline bool wp_future_change(wpool_future *future, uint64_t *state, uint64_t changed)
{
	/* [state] Pairs with itself: each thread that changes the word sees the others' work. */
	return atomic_compare_exchange_weak_explicit(&future->state, state, changed,
						     memory_order_acq_rel, memory_order_relaxed);
}

/* The caller keeps it from being freed meanwhile, so this need order nothing. */
static inline void wp_future_reference(wpool_future *future)
{
	atomic_fetch_add_explicit(&future->state, WP_REFERENCE, memory_order_relaxed);
}

static inline bool wp_future_has_ended(wpool_future *future)
{
	/* Pairs with [end]: the result, and all that the task wrote, come with it. */
	if (atomic_load_explicit(&future->successors, memory_order_seq_cst) != WP_ENDED)
		return false;
	wp_tsan_acquire(&future->successors);
	return true;
}

/* In all of these, `worker` is the calling thread's worker in the future's pool, or NULL. */

/* cells.c */

/* NULL without memory. The state is not open, and the rest is uninitialised. */
wpool_future *wp_future_allocate(wpool_group *group, struct wp_worker *worker);
bool wp_future_allocate_edges(wpool_future *future, struct wp_worker *worker, size_t count);
void wp_future_free(wpool_future *future, struct wp_worker *worker);
void wp_future_unreference(wpool_future *future, struct wp_worker *worker);

/* The group's next open future after `after`, with a new reference; or NULL. */
wpool_future *wp_future_next_open(wpool_group *group, wpool_future *after);

/* end.c */

/* Claims it if it is open and has none of the bits in `unless`. The caller has a reference. */
bool wp_future_claim(wpool_future *future, uint64_t unless, uint64_t marks);

/*
 * Claims it if it is ready, for wp_future_run(). If its group has stopped, the same change marks it
 * discarded. So a cancel that loses to a claim knows whether the task runs.
 */
bool wp_future_claim_to_run(wpool_future *future);

/* Queues a future that is ready, and passes it a reference. False without memory. */
bool wp_future_queue(wpool_future *future, struct wp_worker *worker, uint64_t state);

/* For a future that the caller has claimed. None of them takes the caller's reference. */
void wp_future_run(wpool_future *future, struct wp_worker *worker);
void wp_future_discard(wpool_future *future, struct wp_worker *worker);
void wp_future_end(wpool_future *future, struct wp_worker *worker, int status);

/* If a task taken out of a run queue is that of a future which is no longer open, ends it. */
bool wp_future_end_if_stale(const struct wp_task *task);

/* promise.c */

void wp_promise_unlist(wpool_future *promise);

/* For wpool_destroy(): cancels the promises that are open now. Returns whether there was any. */
bool wp_promises_cancel_all(wpool *pool);

/* Whether every worker is parked, and no promise is left that could give one work. */
bool wp_pool_is_drained(wpool *pool);

/* create.c: the first steps of making a future or a promise. The first returns its error. */
int wp_future_begin(wpool_future **future, wpool_group *group, struct wp_worker *worker);
void wp_future_abandon(wpool_future *future, struct wp_worker *worker);

/* needed.c */

/* Tells the waiting workers that need it about a future that they should look at. */
void wp_future_offer(wpool_future *future);

/*
 * A worker's wait for a future or, if that is NULL, for a joinable group. It runs what that needs.
 * Returns 0, -ETIMEDOUT or -EDEADLK.
 */
int wp_wait_as_worker(struct wp_worker *worker, wpool_future *future, wpool_group *group,
		      int64_t deadline);

#endif
